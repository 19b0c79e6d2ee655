//! What each verb does.

mod ask;
mod chalk;
pub mod check;
mod compare;
pub mod emit;
mod instances;
mod repl;
mod request;

use anyhow::Result;

use crate::analysis::Depth;
use crate::args::{Cli, Verb};
use crate::status::Status;
use request::Request;

pub fn run(cli: &Cli) -> Result<Status> {
    let request = Request { cli };
    if let Some(source) = cli
        .verb
        .source()
        .filter(|source| source.extension().is_some_and(|it| it.eq_ignore_ascii_case("chalk")))
    {
        return chalk::run(request, source);
    }
    let depth = |no_bodies| if no_bodies { Depth::Items } else { Depth::Bodies };
    match &cli.verb {
        Verb::Check(options) => check::run(request, options),
        Verb::Emit(output) => emit::run(request, output),
        Verb::Prove(questions) => {
            ask::answer_all(request, questions, |analysis, text, place| analysis.prove(text, place))
        }
        Verb::Normalize(questions) => {
            ask::answer_all(request, questions, |analysis, text, place| {
                analysis.normalize(text, place)
            })
        }
        Verb::Explain { questions, html, all } => {
            ask::explain(request, questions, html.as_deref(), *all)
        }
        Verb::Instances { source } => instances::run(request, source.as_deref()),
        Verb::Repl { source } => repl::run(request, source.as_deref()),
        Verb::Compare { questions, no_bodies } => {
            compare::run(request, questions, depth(*no_bodies))
        }
    }
}
