struct MutRef {
    val: i32,
    def: i32,
}

fn object(var: &mut MutRef) -> i32 {
    var.val += var.def;
    var.val
}

pub fn main() {
    let größe = 1;
    let mut class = MutRef { val: größe, def: 2 };
    let größe = object(&mut class);
    assert!(größe == 3, "\"quoted\" \\u0022 ${{x}}");
    println!("\"{}\" \\u0022 ${{x}}", größe);
}
