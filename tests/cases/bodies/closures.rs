fn call_fn(_: impl Fn()) {}
fn send(_: impl Send) {}
fn with_text(_: impl for<'a> Fn(&'a str) -> &'a str) {}

pub struct Pair { pub text: String, pub shared: std::rc::Rc<u8> }

pub fn expected_signatures(words: &[String]) -> Vec<usize> {
    with_text(|text| text.trim());
    let _: Box<dyn Fn(&str) -> usize> = Box::new(|text| text.len());
    words.iter().map(|word| word.len()).filter(|len| len.is_power_of_two()).collect()
}

pub fn returned() -> impl Fn(u8) -> u32 {
    |byte| byte.count_ones()
}

pub fn captures_one_field(pair: Pair) {
    send(move || drop(pair.text));
}

pub fn captures_the_other(pair: Pair) {
    send(move || drop(pair.shared)); //~ E0277
}

pub fn consumes(text: String) {
    let once = || drop(text); //~ E0525
    call_fn(once);
}

pub fn mutates(mut count: u8) {
    let bump = || count += 1; //~ E0525
    call_fn(bump);
}

pub fn wrong_count() { call_fn(|_| ()); } //~ E0593
pub fn wrong_parameter() { with_text(|_: u8| ""); } //~ E0631
pub fn wrong_call() { (|a: u8| a)(1, 2); } //~ E0057
pub fn unknown_parameter() { let _ = |x| x; } //~ E0282
