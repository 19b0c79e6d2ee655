//! `lazuli instances`: what `main` reaches.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use lazuli_typeck::Cx;
use lazuli_typeck::mono::{self, Callee, Reach, Use};
use serde_json::{Value, json};

use super::request::Request;
use crate::analysis::Depth;
use crate::render::Format;
use crate::status::Status;

pub fn run(request: Request<'_>, source: Option<&Path>) -> Result<Status> {
    let analysis = request.analyse(source, Depth::Bodies)?;
    let (cx, printer) = (analysis.cx(), request.printer(analysis.session));
    let mut diagnostics = analysis.check(Depth::Bodies);
    if Status::of(&diagnostics) == Status::Success {
        let main = cx.hir.local.main.context("the crate has no `main` function")?;
        let reached = mono::collect(cx, &analysis.checker.bodies, [main]);
        if reached.diagnostics.is_empty() {
            let mut out = io::BufWriter::new(io::stdout().lock());
            reached.items.iter().try_for_each(|item| print(cx, item, printer.format, &mut out))?;
            out.flush()?;
        }
        diagnostics.extend(reached.diagnostics);
    }
    printer.check(&diagnostics)?;
    Ok(Status::of(&diagnostics))
}

fn print(cx: Cx<'_>, item: &Reach, format: Format, out: &mut impl Write) -> io::Result<()> {
    let (name, symbol) = (item.instance.show(cx), item.instance.symbol(cx));
    let uses = item.uses.iter().unique_by(|used| &used.callee);
    match format {
        Format::Short => writeln!(out, "{name}"),
        Format::Json => {
            let uses: Vec<Value> = item.uses.iter().map(|used| use_as_json(cx, used)).collect();
            writeln!(out, "{}", json!({ "instance": name, "symbol": symbol, "uses": uses }))
        }
        Format::Human => {
            writeln!(out, "{name}  [{symbol}]")?;
            uses.into_iter().try_for_each(|used| {
                writeln!(
                    out,
                    "    {}  ({})",
                    used.callee.instance().show(cx),
                    origin(cx, &used.callee)
                )
            })
        }
    }
}

fn use_as_json(cx: Cx<'_>, used: &Use) -> Value {
    let instance = used.callee.instance();
    json!({
        "instance": instance.show(cx),
        "symbol": instance.symbol(cx),
        "origin": origin(cx, &used.callee),
        "line": cx.hir.sources.location(used.span).map(|place| place.line),
    })
}

/// Where the code that runs comes from.
fn origin(cx: Cx<'_>, callee: &Callee) -> String {
    match callee {
        Callee::Virtual(_) => "through a vtable".to_owned(),
        Callee::Builtin(_) => "built in".to_owned(),
        Callee::Item(instance) => match cx.hir.sources.location(cx.span(instance.def)) {
            Some(place) => place.to_string(),
            None => "library".to_owned(),
        },
    }
}
