use lazuli_syntax::{Edition, Expected};

use crate::{load, load_in};

#[test]
fn items_and_named_imports_shadow_globs() {
    let loaded = load("mod a { pub struct X; pub struct Y; pub struct Z; } mod b { pub struct Y; } use a::*; use b::Y; struct X;").valid();
    assert_eq!(
        ["X", "Y", "Z"].map(|name| loaded.resolve(name, Expected::Type)),
        ["X", "b::Y", "a::Z"]
    );
}

#[test]
fn globs_may_form_cycles_and_pass_only_what_is_visible() {
    let loaded = load(
        "mod a { pub use crate::b::*; pub struct A; struct Private; use crate::c::*; }
         mod b { pub use crate::a::*; pub struct B; }
         mod c { pub struct C; }
         use a::*;",
    )
    .valid();
    let found = ["A", "B", "b::A", "Private", "C"].map(|name| loaded.resolve(name, Expected::Type));
    assert_eq!(found, ["a::A", "b::B", "a::A", "E0425", "E0425"]);
}

#[test]
fn two_globs_clash_only_where_they_differ_and_are_used() {
    let loaded = load("mod a { pub struct X; pub struct Y; } mod b { pub struct X; pub use crate::a::Y; } use a::*; use b::*;").valid();
    assert_eq!(["X", "Y"].map(|name| loaded.resolve(name, Expected::Type)), ["E0659", "a::Y"]);
}

#[test]
fn imports_start_at_the_root_in_2015_only() {
    let text = "mod a { pub struct X; } mod b { pub use a::X; }";
    assert_eq!(load_in(Edition::E2015, text).valid().resolve("b::X", Expected::Type), "a::X");
    assert_eq!(load(text).errors(), ["E0432"]);
}

#[test]
fn each_place_expects_its_kind_of_item() {
    let loaded = load("mod m { pub struct T(u8); struct P; } enum E { V, R {} } trait Tr {} fn f() {} use E::{self as F, *};").valid();
    let cases = [
        ("F::V", Expected::Value, "E::V"),
        ("R", Expected::Struct, "E::R"),
        ("E::new", Expected::Value, "E"),
        ("u8", Expected::Type, "Primitive(U8)"),
        ("m", Expected::Type, "E0573"),
        ("E", Expected::Trait, "E0404"),
        ("Missing", Expected::Trait, "E0405"),
        ("Tr", Expected::Value, "E0423"),
        ("f", Expected::TupleStruct, "E0532"),
        ("missing::X", Expected::Type, "E0433"),
        ("m::P", Expected::Type, "E0603"),
        ("m::T", Expected::Value, "E0603"),
    ];
    for (path, expected, outcome) in cases {
        assert_eq!(loaded.resolve(path, expected), outcome, "{path}");
    }
}

#[test]
fn faulty_declarations_have_rustcs_codes() {
    let cases = [
        ("struct A; enum A {}", "E0428"),
        ("mod m { pub struct A; } use m::A; struct A {}", "E0255"),
        ("mod m { pub struct A; pub struct B; } use m::{A, B as A};", "E0252"),
        ("mod m {} use m::A; use A as B;", "E0432"),
        ("use a as b; use b as a;", "E0432"),
        ("mod m { struct A; } use m::A;", "E0603"),
        ("fn f() {} pub use f as g;", "E0364"),
        ("extern crate missing;", "E0463"),
    ];
    for (text, code) in cases {
        assert_eq!(load(text).errors()[0], code, "{text}");
    }
}

#[test]
fn traits_are_in_scope_through_globs_and_underscores() {
    let loaded = load("mod m { pub trait A {} pub trait B {} pub trait C {} pub mod n { pub use super::B as _; } } use m::{A, n::*};").valid();
    let traits = loaded.krate.traits_in_scope(loaded.krate.root_scope());
    let names: Vec<_> =
        traits.iter().map(|&def| loaded.krate.item(def).unwrap().name.as_str()).collect();
    assert_eq!(names, ["A", "B"]);
}
