//! Printing a [`Module`] as Scala.

mod code;
mod declarations;
mod names;
mod prelude;

use std::collections::BTreeSet;

use crate::Dialect;
use crate::tree::Module;
use declarations::Declarations;
pub use prelude::is_integer_method;

/// Code that is nested deeper is not indented further.
const MAX_INDENT: usize = 32;

pub fn print(module: &Module, dialect: Dialect) -> String {
    let (declarations, mut helpers) = (Declarations::new(module), BTreeSet::new());
    let functions: Vec<String> = module
        .functions
        .indices()
        .map(|id| code::function(&declarations, id, &mut helpers))
        .collect();

    let mut parts = vec![prelude::CELL.to_owned()];
    parts.extend(helpers.into_iter().map(|helper| helper.definition().to_owned()));
    for (&scalar, methods) in &module.integers {
        parts.push(prelude::integer_class(scalar, methods, module.pointer_bits));
    }
    let header = match dialect {
        Dialect::Stainless => "import stainless.annotation._\n\nobject Program",
        Dialect::Standalone => {
            parts = parts.iter().map(|part| prelude::without_annotations(part)).collect();
            "object Main"
        }
    };
    parts.extend(module.classes.indices().filter_map(|id| declarations.class(id)));
    parts.extend(functions);
    parts.extend(
        module.main.map(|id| prelude::LAUNCHER.replace("$MAIN", &declarations.functions[id])),
    );
    indented(&format!("{header} {{\n{}\n}}", parts.join("\n\n")))
}

/// Indents by the braces at the ends of lines.
fn indented(text: &str) -> String {
    let (mut result, mut depth) = (String::new(), 0);
    for line in text.lines() {
        depth -= usize::from(line.starts_with('}'));
        result.extend(std::iter::repeat_n(
            "  ",
            if line.is_empty() { 0 } else { MAX_INDENT.min(depth) },
        ));
        result.extend([line, "\n"]);
        depth += usize::from(line.ends_with('{'));
    }
    result
}
