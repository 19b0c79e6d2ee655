//! Writing the annotations as a module in LLVM's text form.

use std::path::Path;

use itertools::Itertools;
use lazuli_hir::Location;
use rustc_hash::FxHashMap;

use crate::{Annotated, Target};

/// The metadata nodes, numbered in order. Equal nodes are one.
#[derive(Default)]
struct Metadata {
    numbers: FxHashMap<String, usize>,
    text: String,
}

impl Metadata {
    /// Adds a node and gives its name.
    fn add(&mut self, node: String) -> String {
        let next = self.numbers.len();
        let number = self.numbers.entry(node).or_insert_with_key(|node| {
            self.text += &format!("!{next} = {node}\n");
            next
        });
        format!("!{number}")
    }

    fn file(&mut self, path: &Path) -> String {
        self.add(format!("!DIFile(filename: {}, directory: \"\")", quoted(&path.to_string_lossy())))
    }

    /// A place in a function. Through a macro, it may be in another file than the function.
    fn location(&mut self, place: Location<'_>, function: &str) -> String {
        let file = self.file(place.path);
        let scope = self
            .add(format!("!DILexicalBlockFile(scope: {function}, file: {file}, discriminator: 0)"));
        self.add(format!("!DILocation(line: {}, scope: {scope})", place.line))
    }
}

/// A module with a function for each of `functions`, which holds nothing but its annotations.
/// It is empty if the target has no PDB debug info.
pub fn module(functions: &[Annotated<'_>], target: Target) -> String {
    let header = format!("target triple = {}\n", quoted(&target.llvm_triple()));
    let Some(first) = functions.first().filter(|_| target.has_pdb()) else { return header };
    let mut metadata = Metadata::default();
    let file = metadata.file(first.location.path);
    let unit = metadata.add(format!(
        "distinct !DICompileUnit(language: DW_LANG_Rust, file: {file}, producer: \"lazuli\", \
         emissionKind: FullDebug)"
    ));
    let flags = ["!{i32 2, !\"CodeView\", i32 1}", "!{i32 2, !\"Debug Info Version\", i32 3}"];
    let flags = flags.map(|flag| metadata.add(flag.to_owned())).join(", ");
    let code = functions.iter().map(|it| function(it, &unit, &mut metadata)).join("\n");
    format!(
        "{header}\n{code}\ndeclare void @llvm.codeview.annotation(metadata)\n\n\
         !llvm.dbg.cu = !{{{unit}}}\n!llvm.module.flags = !{{{flags}}}\n\n{}",
        metadata.text
    )
}

fn function(function: &Annotated<'_>, unit: &str, metadata: &mut Metadata) -> String {
    let (name, symbol) = (quoted(&function.name), quoted(&function.symbol));
    let (file, line) = (metadata.file(function.location.path), function.location.line);
    let ty = metadata.add("!DISubroutineType(types: !{null})".to_owned());
    let scope = metadata.add(format!(
        "distinct !DISubprogram(name: {name}, linkageName: {symbol}, scope: {file}, file: {file}, \
         line: {line}, type: {ty}, scopeLine: {line}, spFlags: DISPFlagDefinition, unit: {unit})"
    ));
    let (mut calls, mut place) = (String::new(), String::new());
    for annotation in &function.annotations {
        let strings = annotation.strings.iter().map(|text| format!("!{}", quoted(text)));
        let strings = metadata.add(format!("!{{{}}}", strings.format(", ")));
        place = format!(", !dbg {}", metadata.location(annotation.location, &scope));
        calls += &format!("  call void @llvm.codeview.annotation(metadata {strings}){place}\n");
    }
    // LLVM writes no symbols for a function in which no instruction has a line.
    format!("define void @{symbol}() !dbg {scope} {{\n{calls}  ret void{place}\n}}\n")
}

/// LLVM has one escape: a `\` and two hexadecimal digits for a byte.
fn quoted(text: &str) -> String {
    let bytes = text.bytes().format_with("", |byte, write| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => write(&char::from(byte)),
        _ => write(&format_args!("\\{byte:02X}")),
    });
    format!("\"{bytes}\"")
}
