//! The verbs, for a program in chalk's syntax.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use lazuli::{
    Answer, CandidateNode, Cut, DefId, Env, FileId, GoalId, Options, Program, ProofTree, Solver,
    Span, with_stack,
};
use lazuli_chalk::text::{Question, Source};
use lazuli_chalk::{Proof, Solution};
use lazuli_hir::{Diagnostic, SourceMap};
use lazuli_typeck::explain::Step;
use rustc_hash::FxHashSet;

use super::request::{self, Request};
use crate::answer::{Answered, Verdict};
use crate::args::{Questions, Verb};
use crate::render::{Format, Printer};
use crate::status::Status;

pub fn run(request: Request<'_>, path: &Path) -> Result<Status> {
    let text = std::fs::read_to_string(path)
        .with_context(|| format!("cannot read `{}`", path.display()))?;
    let (sources, common) = (SourceMap::default(), &request.cli.common);
    let printer = Printer { format: common.message_format, sources: &sources };
    let (file, text) = add(&sources, path, text);
    let source = match Source::parse(file, text) {
        Ok(source) => source,
        Err(errors) => return report(printer, &errors),
    };
    let options = Options { strategy: common.normalize.into(), ..Options::default() };
    let chalk =
        Chalk { source: &source, solver: Solver::with_options(source.program(), options), printer };
    match &request.cli.verb {
        Verb::Check(_) => report(printer, &source.check(&chalk.solver)),
        Verb::Prove(questions) => chalk.answer_all(questions, |text| chalk.prove(text)),
        Verb::Normalize(questions) => chalk.answer_all(questions, |text| chalk.normalize(text)),
        Verb::Explain { questions, html: None, all } => chalk.explain(questions, *all),
        _ => bail!(
            "a program in chalk's syntax takes only `check`, `prove`, `normalize`, and `explain` without --html"
        ),
    }
}

/// Adds a file, and gives its text as spans index it.
fn add<'s>(sources: &'s SourceMap, path: &Path, text: String) -> (FileId, &'s str) {
    let file = sources.add(path, text);
    (file, sources.file(file).and_then(|it| it.text()).unwrap_or_default())
}

fn report(printer: Printer<'_>, diagnostics: &[Diagnostic]) -> Result<Status> {
    printer.check(diagnostics)?;
    Ok(Status::of(diagnostics))
}

fn texts(questions: &Questions) -> Result<Vec<String>> {
    ensure!(
        questions.within.is_none(),
        "chalk's syntax has no --in: write `forall<T> {{ if (..) {{ .. }} }}`"
    );
    request::texts(questions)
}

struct Chalk<'a> {
    source: &'a Source,
    solver: Solver<'a>,
    printer: Printer<'a>,
}

type Reply = Result<Answered, Box<Diagnostic>>;

impl<'a> Chalk<'a> {
    fn answer_all(&self, questions: &Questions, ask: impl Fn(&str) -> Reply) -> Result<Status> {
        let (texts, mut status) = (texts(questions)?, Status::Success);
        ensure!(
            !texts.is_empty() || questions.goals.is_some(),
            "nothing to answer: give a goal, or --goals FILE"
        );
        for text in &texts {
            let answered = ask(text).unwrap_or_else(|error| Answered::unreadable(text, *error));
            self.printer.answer(&answered)?;
            status = status.max(answered.verdict.status());
        }
        Ok(status)
    }

    fn add_goal(&self, text: &str) -> (FileId, &'a str) {
        add(self.printer.sources, Path::new("<goal>"), text.to_owned())
    }

    fn question(&self, text: &str) -> Result<Question, Box<Diagnostic>> {
        let (file, text) = self.add_goal(text);
        self.source.goal(file, text)
    }

    fn prove(&self, text: &str) -> Reply {
        let question = self.question(text)?;
        let solution = lazuli_chalk::solve(&self.solver, &question.goal);
        let proofs = match self.printer.format {
            Format::Human if !solution.answer.is_yes() => {
                lazuli_chalk::explain(&self.solver, &question.goal).1
            }
            _ => Vec::new(),
        };
        Ok(self.answered(text, &question, &solution, &proofs))
    }

    fn normalize(&self, text: &str) -> Reply {
        let (file, written) = self.add_goal(text);
        Ok(match self.solver.normalize(Env::EMPTY, self.source.ty(file, written)?) {
            Ok(ty) => Answered {
                ty: Some(self.source.show(None, ty)),
                ..Answered::new(text, Verdict::Yes)
            },
            Err(answer) => Answered::new(text, verdict(answer, None)),
        })
    }

    fn explain(&self, questions: &Questions, unfold: bool) -> Result<Status> {
        let [text] = &texts(questions)?[..] else { bail!("`explain` takes one goal") };
        let (answered, steps) = match self.question(text) {
            Ok(question) => {
                let (solution, proofs) = lazuli_chalk::explain(&self.solver, &question.goal);
                let tell = |Proof { tree, .. }: &Proof| {
                    let (program, told) = (self.source.program(), FxHashSet::default());
                    Teller { program, scope: question.scope, tree, told }.goal(tree.root())
                };
                (
                    self.answered(text, &question, &solution, &proofs),
                    proofs.iter().map(tell).collect(),
                )
            }
            Err(error) => (Answered::unreadable(text, *error), Vec::new()),
        };
        self.printer.explanation(&answered, &steps, unfold)?;
        Ok(answered.verdict.status())
    }

    fn answered(
        &self,
        text: &str,
        question: &Question,
        solution: &Solution,
        proofs: &[Proof],
    ) -> Answered {
        let values = self.source.substitution(question, solution);
        Answered {
            solution: (!values.is_empty()).then(|| format!("{text} with {values}")),
            reasons: proofs
                .iter()
                .find_map(|proof| self.source.reason(question, solution, proof))
                .into_iter()
                .collect(),
            ..Answered::new(text, verdict(solution.answer, question.goal.unsupported()))
        }
    }
}

fn verdict(answer: Answer, unsupported: Option<&str>) -> Verdict {
    match (answer, unsupported) {
        (Answer::Yes, _) => Verdict::Yes,
        (Answer::No, _) => Verdict::No,
        (_, Some(what)) => Verdict::Maybe(format!("lazuli has no counterpart of {what}")),
        (Answer::Maybe(cause), _) => Verdict::Maybe(cause.to_string()),
    }
}

/// Puts a proof tree in words.
struct Teller<'a> {
    program: &'a Program,
    scope: DefId,
    tree: &'a ProofTree,
    told: FxHashSet<GoalId>,
}

impl Teller<'_> {
    fn goal(&mut self, id: GoalId) -> Step {
        let goal = &self.tree[id];
        let remark = match goal.cut {
            Some(Cut::Cycle(_)) => Some("a cycle"),
            Some(Cut::Limit) => Some("the solver's limit is reached here"),
            None => (!self.told.insert(id)).then_some("as above"),
        };
        let candidates = goal.candidates.iter().filter(|_| remark.is_none());
        Step {
            is_goal: true,
            text: self.program.show(goal.predicate).in_scope(self.scope).to_string(),
            answer: goal.answer,
            remark: remark.map(str::to_owned),
            span: Span::NONE,
            origin: None,
            steps: with_stack(|| candidates.map(|it| self.candidate(it)).collect()),
        }
    }

    fn describe(&self, source: lazuli::Source) -> String {
        let show = |predicate| self.program.show(predicate).in_scope(self.scope);
        match source {
            lazuli::Source::Impl(_) => "an impl".to_owned(),
            lazuli::Source::Assumption(clause) => format!("the hypothesis `{}`", show(clause)),
            lazuli::Source::AliasBound(bound) | lazuli::Source::Dyn(bound) => {
                format!("the bound `{}`", show(bound))
            }
            lazuli::Source::Builtin(_) => "a built-in rule".to_owned(),
            lazuli::Source::Unknowable => "an impl that another crate may add".to_owned(),
        }
    }

    fn candidate(&mut self, candidate: &CandidateNode) -> Step {
        let is_hidden = candidate.answer.is_yes() && !candidate.chosen;
        Step {
            is_goal: false,
            text: self.describe(candidate.source),
            answer: candidate.answer,
            remark: is_hidden.then(|| "another candidate is preferred".to_owned()),
            span: match candidate.source {
                lazuli::Source::Impl(id) => self.program.decl(id).span,
                _ => Span::NONE,
            },
            origin: None,
            steps: candidate.nested.iter().map(|&(id, _)| self.goal(id)).collect(),
        }
    }
}
