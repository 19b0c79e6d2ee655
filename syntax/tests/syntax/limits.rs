use lazuli_hir::Level;
use lazuli_syntax::limits::MAX_NESTING;

use crate::load;

fn levels(text: &str) -> Vec<Level> {
    load(text).diagnostics.iter().map(|diagnostic| diagnostic.level).collect()
}

#[test]
fn deep_nesting_is_refused_whatever_it_is_made_of() {
    let depth = MAX_NESTING + 1;
    let shapes = [("S<u8, ", ">"), ("(", ")"), ("&", ""), ("fn() -> ", ""), ("[", "; 1]")];
    for (open, close) in shapes {
        assert_eq!(
            levels(&format!("type T = {}u8{};", open.repeat(depth), close.repeat(depth))),
            [Level::Limit],
            "{open}"
        );
    }
    for prefix in ["!", "|a, b| ", "1 + ", "x = ", "if a {} else ", "return "] {
        assert_eq!(
            levels(&format!("fn f() {{ {} {{}} }}", prefix.repeat(depth))),
            [Level::Limit],
            "{prefix}"
        );
    }
}

#[test]
fn a_thousand_levels_need_no_large_stack() {
    assert_eq!(levels(&format!("type T = {}u8{};", "S<".repeat(1000), ">".repeat(1000))), []);
}

#[test]
fn long_lists_are_not_nesting() {
    let len = MAX_NESTING + 1;
    assert_eq!(levels(&format!("const C: T = [{}];", "-1 | 2, ".repeat(len))), []);
    assert_eq!(
        levels(&format!(
            "fn f() {{ {} match x {{ {} }} }}",
            "if a < b {} ".repeat(len),
            "(_) => {} ".repeat(len)
        )),
        []
    );
}

#[test]
fn a_macro_that_doubles_forever_is_refused() {
    assert_eq!(levels("macro_rules! m { ($t:tt) => { m!(($t $t)); } } m!(a);"), [Level::Limit]);
}
