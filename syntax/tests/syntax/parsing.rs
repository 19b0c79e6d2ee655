use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Edition, Snippet};

use crate::{find, load, load_in};

#[test]
fn edition_2015_has_anonymous_parameters_and_fewer_keywords() {
    let text = "trait T { fn f(&self, Vec<(u8, u8)>, named: u8, ::T); } fn dyn(async: &(T + 'static)) { let try = 0; }";
    let loaded = load_in(Edition::E2015, text).valid();
    let patterns: Vec<_> = find(loaded.node("f"), PARAM)
        .iter()
        .map(|param| param.first_child().unwrap().kind())
        .collect();
    assert_eq!(patterns, [WILDCARD_PAT, IDENT_PAT, WILDCARD_PAT]);
    assert!(load(text).krate.has_syntax_errors());
}

#[test]
fn a_float_after_a_dot_is_two_fields() {
    let loaded = load("fn f() { pair.0.1; 0..1.5; }").valid();
    assert_eq!(find(loaded.node("f"), FIELD_EXPR).len(), 2);
    assert_eq!(find(loaded.node("f"), LITERAL).last().unwrap().text(), "1.5");
}

#[test]
fn a_syntax_error_names_the_token_and_keeps_the_other_items() {
    let loaded = load("struct A\nstruct B;");
    assert_eq!(loaded.errors(), ["expected `;`, `{`, or `(`, found `struct`"]);
    assert_eq!(loaded.sources.location(loaded.diagnostics[0].span()).unwrap().line, 2);
    assert_eq!(loaded.names(), ["A", "B"]);
    assert_eq!(load("fn f() { (] }").errors(), ["mismatched closing delimiter: `]`"]);
}

#[test]
fn a_span_leaves_out_attributes_and_counts_no_carriage_returns() {
    let loaded = load("\u{feff}#[inline]\r\n/// Docs.\r\npub fn größe() {}\r\n").valid();
    assert_eq!(loaded.sources.snippet(loaded.node("größe").span()), Some("pub fn größe() {}"));
}

#[test]
fn cfg_removes_items_fields_and_statements() {
    let loaded = load(
        "#[cfg(all(unix, not(test)))] struct Kept { #[cfg(any())] a: u8, b: u8 }
         #[cfg_attr(unix, cfg_attr(true, cfg(windows)))] struct Gone;
         #[test] fn test() {}
         fn f() -> u8 { #[cfg(unix)] { 1 } #[cfg(not(unix))] { 2 } }",
    )
    .valid();
    assert_eq!(loaded.names(), ["Kept", "f"]);
    assert_eq!(find(loaded.node("Kept"), RECORD_FIELD).len(), 1);
    let statements: Vec<_> =
        find(loaded.node("f"), STMT_LIST)[0].children().map(|child| child.kind()).collect();
    assert_eq!(statements, [BLOCK_EXPR]);
}

#[test]
fn goals_have_bounds_equalities_and_subtyping() {
    let loaded = load("macro_rules! pair { ($t:ty) => { ($t, $t) } }").valid();
    let read = |text: &str| {
        let file = loaded.sources.add("goal", text.to_owned());
        let ast = loaded.krate.parse_snippet(
            &loaded.sources,
            file,
            Snippet::Goal,
            loaded.krate.root_scope(),
        )?;
        Ok(ast
            .root()
            .children()
            .map(|goal| goal.elements().map(|part| part.kind()).collect())
            .collect())
    };
    let parts: lazuli_syntax::Result<Vec<Vec<_>>> =
        read("A<B, C>: D<E = F>, for<T: Tr> T::A == pair!(u8), for<'a> fn(&'a u8) <: fn()");
    let expected = [
        vec![PATH_TYPE, COLON, TYPE_BOUND_LIST],
        vec![FOR_BINDER, PATH_TYPE, EQ2, TUPLE_TYPE],
        vec![FOR_TYPE, LTEQ, FN_PTR_TYPE],
    ];
    assert_eq!(parts.unwrap(), expected);
    for faulty in [
        "",
        "u8",
        "u8 ==",
        "Vec<u8: Copy",
        "u8: Copy Clone",
        ",",
        "u8: Copy; struct S",
        "for<T> == u8",
    ] {
        assert!(read(faulty).is_err(), "{faulty}");
    }
}
