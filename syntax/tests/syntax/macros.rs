use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Edition, Expected};

use crate::{find, load, load_in};

#[test]
fn repetitions_nest_and_take_separators() {
    let loaded = load(
        "macro_rules! m { ($($module:ident: $($name:ident)|+);* $(;)?) => { $(mod $module { $(struct $name;)+ })* } }
         m!(a: A | B; c: C;);",
    );
    assert_eq!(loaded.valid().names(), ["a", "A", "B", "c", "C"]);
}

#[test]
fn every_fragment_kind_matches() {
    let loaded = load(
        "macro_rules! m {
             (#[$meta:meta] $vis:vis $name:ident $life:lifetime $lit:literal $block:block $item:item
              $ty:ty, $path:path, $pat:pat, $expr:expr, $stmt:stmt; $op:tt) => {
                 $item
                 #[$meta] $vis fn $name<$life>(x: &$life $ty) { $stmt; let $pat = $path($expr $op $lit); $block }
             }
         }
         m!(#[inline(always)] pub(crate) f 'a -1 { 0 } struct S<T>(T);
            dyn A<u8, Vec<u8>> + B, S<u8>, a | a, |x, y| x < y, let z = 1; >>);",
    )
    .valid();
    assert_eq!(loaded.names(), ["S", "f"]);
    assert_eq!(loaded.node("f").attr("inline").unwrap().words().collect::<Vec<_>>(), ["always"]);
    assert_eq!(find(loaded.node("f"), LET_STMT).len(), 2);
}

#[test]
fn an_expression_argument_keeps_its_precedence() {
    let loaded =
        load("macro_rules! double { ($e:expr) => { $e * 2 } } const C: u8 = double!(1 + 2);")
            .valid();
    let operators = find(loaded.node("C"), BIN_EXPR);
    assert!(operators[0].has(STAR) && operators[1].has(PLUS));
}

#[test]
fn a_forwarded_fragment_is_opaque_but_an_ident_is_not() {
    let loaded = load(
        "macro_rules! inner { ($n:ident x) => { struct Token; }; ($n:ident $e:expr) => { struct $n; } }
         macro_rules! outer { ($e:expr, $i:ident) => { inner!(Opaque $e); inner!(Unused $i); } }
         outer!(x, x);",
    );
    assert_eq!(loaded.valid().names(), ["Opaque", "Token"]);
}

#[test]
fn a_macro_sees_the_locals_of_its_definition_only() {
    let loaded = load(
        "fn f() { let x = 1; macro_rules! m { ($e:expr) => {{ (x, { let x = 3; ($e, x) }) }} } let x = 2; m!(x); }",
    )
    .valid();
    let bindings = find(loaded.node("f"), IDENT_PAT);
    let sees = |used| {
        bindings
            .iter()
            .map(|binding| lazuli_syntax::Node::can_see(used, binding.child(NAME).unwrap()))
            .collect()
    };
    let seen: Vec<Vec<bool>> = find(loaded.node("f"), NAME_REF).into_iter().map(sees).collect();
    assert_eq!(seen, [[true, false, true], [true, true, false], [true, false, true]]);
}

#[test]
fn macros_have_textual_and_path_scopes() {
    let loaded = load(
        "crate::exported!(Early);
         by_use!(Imported);
         use inner::local as by_use;
         #[macro_use] mod inner {
             macro_rules! local { ($n:ident) => { struct $n; } }
             pub(crate) use local;
             #[macro_export] macro_rules! exported { ($n:ident) => { struct $n; macro_rules! made { () => { struct Made; } } } }
         }
         local!(Textual);
         made!();",
    );
    assert_eq!(loaded.valid().names(), ["inner", "Textual", "Early", "Imported", "Made"]);
    assert_eq!(
        load("m!(); macro_rules! m { () => {} }").errors(),
        ["cannot find macro `m` in this scope"]
    );
}

#[test]
fn another_crates_macro_keeps_its_crate_and_edition() {
    let up = load_in(
        Edition::E2015,
        "pub struct S; #[macro_export] macro_rules! m { () => { use $crate::S as T; fn async() {} } }",
    );
    let down = up.valid().downstream("\nup::m!();").valid();
    assert_eq!(down.names(), ["async"]);
    assert_eq!(
        down.sources.location(down.node("async").span()).unwrap().to_string(),
        "down.rs:2:1"
    );
    assert_eq!(down.resolve("T", Expected::Trait), "E0404");
}

#[test]
fn a_statement_macro_declares_in_the_block_and_gives_its_value() {
    let loaded =
        load("macro_rules! m { () => { struct S; S } } fn f() { m!() } fn g() { m!(); }").valid();
    let kinds = |name| {
        find(loaded.node(name), STMT_LIST)[0]
            .children()
            .map(|child| child.kind())
            .collect::<Vec<_>>()
    };
    assert_eq!(kinds("f"), [STRUCT, PATH_EXPR]);
    assert_eq!(kinds("g"), [STRUCT, EXPR_STMT]);
    assert_eq!(loaded.resolve("S", Expected::Type), "E0425");
}

#[test]
fn faulty_calls_are_errors() {
    assert_eq!(
        load("macro_rules! m { (a) => {} } m!(a b);").errors(),
        ["no rules of `m!` expected `b`"]
    );
    assert_eq!(
        load("macro_rules! m { () => { m!(); } } m!();").errors(),
        ["recursion limit reached while expanding `m!`"]
    );
    let uneven = load("macro_rules! m { ($($a:tt)*, $($b:ident)*) => { $($a $b)* } } m!();");
    assert_eq!(uneven.errors(), ["unexpected end of the call of `m!`"]);
}

#[test]
fn derives_bound_parameters_and_their_projections() {
    let loaded = load(
        "#[derive(Clone)] struct S<'a, T: Tr = u8, const N: usize = 1>(&'a [T::A; N]) where T: 'a;",
    )
    .valid();
    let header = loaded.node("").source();
    let header = header[header.find("impl").unwrap()..header.find('{').unwrap()]
        .replace(' ', "")
        .replace("$core::clone::", "");
    assert_eq!(header, "impl<'a:,T:Clone+Tr,constN:usize,>CloneforS<'a,T,N,>whereT:'a,T::A:Clone,");
}

#[test]
fn all_derives_parse_for_all_shapes() {
    let derives = "#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]";
    let shapes = [
        "struct A;",
        "#[repr(packed)] struct B<T>(T, u8);",
        "enum C {}",
        "enum D<T> { U, T(T), R { r#in: u8 } }",
    ];
    let loaded = load(&shapes.map(|shape| format!("{derives} {shape}")).concat()).valid();
    assert_eq!(loaded.names().iter().filter(|name| name.is_empty()).count(), 4 * 9);
}

#[test]
fn a_doc_comment_in_a_call_is_an_attribute() {
    let loaded = load(
        "macro_rules! m { (#[doc = $text:literal] $n:ident) => { struct $n; } } m!(/** Docs. */ S);",
    );
    assert_eq!(loaded.valid().names(), ["S"]);
}

#[test]
fn a_block_like_argument_is_a_statement_by_itself() {
    let loaded =
        load("macro_rules! m { ($e:expr) => { $e x += 1; } } fn f() { m!(if a {}); }").valid();
    assert_eq!(find(loaded.node("f"), EXPR_STMT).len(), 2);
}
