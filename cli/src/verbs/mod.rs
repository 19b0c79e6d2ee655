//! What each verb does.

mod ask;
mod compare;
mod instances;
mod request;

use anyhow::Result;

use crate::analysis::Depth;
use crate::args::{Cli, Verb};
use crate::status::Status;
use request::Request;

pub fn run(cli: &Cli) -> Result<Status> {
    let request = Request { cli };
    let depth = |no_bodies| if no_bodies { Depth::Items } else { Depth::Bodies };
    match &cli.verb {
        Verb::Check { source, no_bodies } => {
            let analysis = request.analyse(source.as_deref(), depth(*no_bodies))?;
            let diagnostics = analysis.check(depth(*no_bodies));
            request.printer(analysis.session).check(&diagnostics)?;
            Ok(Status::of(&diagnostics))
        }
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
        Verb::Compare { questions, no_bodies } => {
            compare::run(request, questions, depth(*no_bodies))
        }
    }
}
