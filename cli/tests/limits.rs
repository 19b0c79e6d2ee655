//! The command ends on every input, in 2 GB of address space.

#![cfg(target_os = "linux")]

use std::process::Command;

const NEEDS_SEND: &str = "pub struct Needs<T: Send>(T);\n";

/// The exit status and the output of a verb on a crate.
fn lazuli(verb: &str, text: &str, goals: &[&str]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lib.rs"), text).unwrap();
    let output = Command::new("sh")
        .args(["-c", r#"ulimit -v 2000000 && exec "$@" 2>&1"#, "sh", env!("CARGO_BIN_EXE_lazuli")])
        .args([verb, "lib.rs"])
        .args(goals)
        .current_dir(&folder)
        .env("NO_COLOR", "1")
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
fn accepts(text: &str) {
    assert_eq!(lazuli("check", text, &[]), (Some(0), String::new()));
}

/// The check ends with this status, and with a short message that has these words.
#[track_caller]
fn ends(text: &str, status: i32, words: &str) {
    let (actual, output) = lazuli("check", text, &[]);
    assert!(output.len() < 10_000, "{} bytes of output", output.len());
    assert!(actual == Some(status) && output.contains(words), "status {actual:?}: {output}");
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

/// `A60` is a tuple of 2^60 leaves.
fn doubling(leaf: &str) -> String {
    format!("pub type A0 = {leaf};\n") + &lines(60, |a, b| format!("pub type A{b} = (A{a}, A{a});"))
}

/// The last of 10,000 structs holds the first, and `extra`.
fn ring(extra: &str) -> String {
    lines(9_999, |a, b| format!("pub struct S{a}(Option<Box<S{b}>>);"))
        + &format!("pub struct S9999(Box<S0>, {extra});\n{NEEDS_SEND}pub struct User(Needs<S0>);")
}

#[test]
fn aliases_that_double_are_checked() {
    let items = "pub struct User(Needs<A60>);
        pub trait Tr {} impl Tr for A59 {} impl Tr for A60 {}
        fn id<T: Copy>(it: T) -> T { it }
        pub fn first(pair: &A60) -> A59 { let (first, _) = id(*pair); first }";
    accepts(&(doubling("u8") + NEEDS_SEND + items));
}

#[test]
fn aliases_that_double_are_abbreviated_in_errors() {
    ends(&(doubling("*const u8") + NEEDS_SEND + "pub struct User(Needs<A60>);"), 1, "E0277");
    ends(&(doubling("u8") + "pub fn f(it: A60) -> A59 { it }"), 1, "E0308");
    let overlap = "pub trait Tr {} impl Tr for A60 {} impl Tr for (A59, A59) {}";
    ends(&(doubling("u8") + overlap), 1, "E0119");
}

#[test]
fn a_type_that_inference_doubles_is_abbreviated() {
    let doubled = "let x = (x, x);".repeat(60);
    ends(&format!("pub fn f(x: u8) -> u8 {{ {doubled} x }}"), 1, "E0308");
}

#[test]
fn an_impl_that_branches_forever_overflows() {
    let text = "pub trait Tr {} pub struct L<T>(T); pub struct R<T>(T);
        impl<T> Tr for T where L<T>: Tr, R<T>: Tr {}
        pub struct Needs<T: Tr>(T); pub struct User(Needs<u8>);";
    ends(text, 1, "E0275");
}

#[test]
fn a_search_that_grows_under_a_huge_recursion_limit_is_given_up() {
    let text = r#"#![recursion_limit = "1000000000"]
        pub trait Tr {} impl<T> Tr for T where Vec<T>: Tr {}
        pub struct Needs<T: Tr>(T); pub struct User(Needs<u8>);"#;
    ends(text, 2, "gave up");
}

#[test]
fn deep_types_are_checked_up_to_the_limit_and_then_refused() {
    let nested = |depth| {
        let ty = "Vec<".repeat(depth) + "u8" + &">".repeat(depth);
        format!("pub type A = {ty};\npub fn f(it: A) -> A {{ it }}")
    };
    accepts(&nested(9_000));
    ends(&nested(200_000), 2, "nested deeper than the limit");
}

#[test]
fn a_macro_that_doubles_forever_is_stopped() {
    ends("macro_rules! m { ($($t:tt)*) => { m! { $($t)* $($t)* } } } m! { x }", 2, "tokens");
    ends("macro_rules! m { () => { m! {} m! {} } } m! {}", 1, "recursion limit");
}

#[test]
fn a_long_ring_overflows_as_in_rustc_unless_the_limit_is_raised() {
    ends(&ring("u8"), 1, "E0275");
    accepts(&format!("#![recursion_limit = \"100000\"]\n{}", ring("u8")));
}

#[test]
fn structs_that_all_hold_each_other_are_send() {
    let fields = lines(25, |index, _| format!("Box<S{index}>,"));
    let structs = lines(25, |index, _| format!("pub struct S{index}({fields});"));
    accepts(&(structs + NEEDS_SEND + "pub struct User(Needs<S0>);"));
}

#[test]
fn a_goal_is_not_refuted_in_an_environment_that_was_cut_short() {
    let traits = lines(15, |a, b| format!("pub trait T{a}<X>: T{b}<(X,)> + T{b}<[X; 1]> {{}}"));
    let text = traits + "pub trait T15<X> {} pub fn f<T: T0<u8>>() {}";
    let last = format!("T: T15<{}u8{}>", "[".repeat(15), "; 1]".repeat(15));
    let (status, output) = lazuli("prove", &text, &["--in", "f", &last]);
    assert!(status == Some(3) && output.starts_with("maybe"), "status {status:?}: {output}");
}

#[test]
fn an_error_beside_an_endless_search_is_explained_in_bounded_space() {
    let text = "pub trait Pick<U> { type Out; } pub trait Needs<U> {}
        pub trait Left {} pub trait Right { type Out; }
        impl<T> Right for T where T: Left, <() as Pick<T>>::Out: Left { type Out = T; }
        impl<T> Left for T where
            Box<T>: Right, Box<<() as Pick<T>>::Out>: Right,
            T: Needs<<Box<<() as Pick<T>>::Out> as Right>::Out> {}";
    ends(text, 1, "E0277");
}

#[test]
fn a_search_through_ever_more_cycles_ends() {
    let text = "pub trait Pick<U> { type Out; } impl<T> Pick<T> for () { type Out = T; }
        pub trait Bar<U> {} pub trait Foo { type A<U>; } pub struct P<T, U>(T, U);
        impl<T, U> Foo for ((), P<u8, T>) where
            T: Foo<A<u8> = U>, P<T, T>: Bar<<() as Pick<T::A<u16>>>::Out> { type A<V> = T::A<u16>; }
        impl<T> Foo for T where T: Foo<A<T> = <((), P<u8, T>) as Foo>::A<T>> { type A<U> = P<T, U>; }";
    ends(text, 1, "E0119");
}
