//! A fault, written as a case file for the test suite.

use std::fmt::{self, Write};

use lazuli::{Answer, Solver, Strategy};

use crate::ask::{ask, quick};
use crate::lower::{Lowered, Order};
use crate::model::{Crate, Model};
use crate::print;
use crate::property::{Fault, catch};

/// A property that does not hold, with the smallest program found that shows it.
#[derive(Debug)]
pub struct Finding {
    /// The part of the property that does not hold.
    pub claim: &'static str,
    /// A file for `tests/cases/`. Each goal has the answer that the solver gives it now.
    pub source: String,
}

impl Finding {
    pub(crate) fn new(fault: &Fault, program: &str) -> Finding {
        let mut source = format!("// Expected: {}.\n", fault.claim);
        source.extend(fault.detail.lines().map(|line| format!("// {line}\n")));
        Finding { claim: fault.claim, source: source + program }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.source)
    }
}

impl std::error::Error for Finding {}

/// A program with its goals, in the format of the test suite.
pub(crate) fn case_file(model: &Model) -> String {
    let features = (!model.opaques.is_empty()).then(|| print::FEATURES.to_owned());
    let downstream =
        print::items(model, Crate::Downstream).into_iter().map(|it| format!("// downstream: {it}"));
    let items = features.into_iter().chain(print::items(model, Crate::Local)).chain(downstream);
    let mut text: String = items.map(|line| line + "\n").collect();
    let mut answers = catch(|| Ok(answers(model))).unwrap_or_default().into_iter();
    for (index, function) in model.functions.iter().enumerate() {
        let name = format!("f{index}");
        let _ = writeln!(
            text,
            "{}\n//@ in: {name}",
            print::function(model, &name, &function.generics, "")
        );
        for goal in &function.goals {
            let _ = writeln!(
                text,
                "//? {} => {}",
                print::term(model, goal),
                answers.next().unwrap_or("maybe")
            );
        }
    }
    text
}

fn answers(model: &Model) -> Vec<&'static str> {
    let lowered = Lowered::new(model, Crate::Local, Order::Written);
    let solver = Solver::with_options(&lowered.program, quick(Strategy::Lazy));
    let word = |goal| match ask(&solver, goal) {
        reply if reply.holds() => "yes",
        reply if matches!(reply.answer, Answer::Maybe(_)) => "maybe",
        _ => "no",
    };
    lowered.goals().into_iter().map(word).collect()
}
