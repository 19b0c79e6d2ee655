//! The questions that the borrow checker puts to the solver.

use lazuli::{
    Cause, DefId, Flags, FnId, Fulfillment, Head, Infer, Interned, Lang, Predicate, Program, Sort,
    Term, Terms,
};
use lazuli_typeck::Cx;
use rustc_hash::FxHashMap;

/// A question about a shape, whose answer is the same wherever that shape occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// The shape is a predicate, and it holds.
    Holds,
    /// The shape's arguments meet the clauses of this item.
    Item(DefId),
    /// The shape's arguments are those of a call of this function. Gives its inputs and output.
    Call(FnId),
    /// Gives this term with the shape's arguments for its parameters.
    Instantiate(Term),
    /// Gives the shape with its aliases resolved.
    Normalize,
    /// The shape is this well-formed term, whose holes and elided lifetimes can be anything.
    Written(Term),
}

/// The goals of one rule. The tag of a cause is a position in `goals`.
pub struct Question<'a> {
    cx: Cx<'a>,
    pub infer: Infer<'a>,
    pub pending: Fulfillment,
    pub goals: Vec<Predicate>,
    pub outputs: Terms,
}

impl<'a> Question<'a> {
    /// `subject` is the shape with its slots numbered.
    pub fn new(cx: Cx<'a>, infer: Infer<'a>, rule: Rule, subject: Term) -> Question<'a> {
        let (pending, goals, outputs) = Default::default();
        let mut question = Question { cx, infer, pending, goals, outputs };
        let args = cx.program.args(subject);
        match rule {
            Rule::Holds => question.require(subject.as_predicate()),
            Rule::Item(def) => question.require_clauses(def, args),
            Rule::Call(id) => question.call(id, args),
            Rule::Instantiate(term) => question.give(cx.program.instantiate(term, args)),
            Rule::Normalize => question.give(subject),
            Rule::Written(written) => {
                let written = question.fill_holes(written, &mut FxHashMap::default());
                question.require(cx.program.mk_equate(written, subject));
                question.require(cx.program.mk_well_formed(written));
            }
        }
        question
    }

    fn cause(&mut self, goal: Predicate) -> Cause {
        self.goals.push(goal);
        Cause { tag: self.goals.len() as u32 - 1, ..Cause::default() }
    }

    fn require(&mut self, goal: Predicate) {
        let cause = self.cause(goal);
        self.pending.register(self.infer.obligation(cause, goal));
    }

    fn give(&mut self, mut term: Term) {
        if self.cx.program.has(term, Flags::UNTRIED) {
            let cause = self.cause(self.cx.program.mk_well_formed(term));
            let obligations;
            (term, obligations) = self.infer.normalize_deep(cause, term);
            self.pending.extend(obligations);
        }
        self.outputs.push(term);
    }

    fn require_clauses(&mut self, def: DefId, args: &[Term]) {
        let program = self.cx.program;
        for (_, clause) in self.cx.solver.clauses_of(def) {
            if can_constrain(program, clause.predicate) {
                self.require(program.instantiate(clause.predicate, args));
            }
        }
    }

    /// The caller must prove what the function takes for granted of its signature.
    fn call(&mut self, id: FnId, early: &[Term]) {
        let (program, mut args) = (self.cx.program, Terms::from(early));
        args.extend(
            (early.len()..program.param_count(id)).map(|_| self.infer.new_var(Sort::Region)),
        );
        self.require_clauses(id.0, &args);
        let assumed = self.cx.assumed_well_formed(id.0).into_iter();
        let conditions = assumed
            .filter(|&ty| !program.args(ty).is_empty() && program.has(ty, Flags::PARAM))
            .flat_map(|ty| self.cx.solver.well_formed_conditions(ty));
        for (condition, _) in conditions.filter(|it| program.head(it.0) == Head::Outlives) {
            self.require(program.instantiate(condition, &args));
        }
        for &ty in program[id].inputs.iter().chain([&program[id].output]) {
            self.give(program.instantiate(ty.term(), &args));
        }
    }

    fn fill_holes(&mut self, term: Term, holes: &mut FxHashMap<Term, Term>) -> Term {
        let (program, node) = (self.cx.program, self.cx.program.node(term));
        match node.head {
            _ if !node.flags.intersects(Flags::INFER | Flags::ERASED) => term,
            Head::Erased => self.infer.new_var(Sort::Region),
            Head::Infer(kind, _) => *holes.entry(term).or_insert_with(|| self.infer.new_var(kind)),
            _ => node.descend(|| program.map_args(term, |arg| self.fill_holes(arg, holes))),
        }
    }
}

/// Whether proving a clause again, with regions, could tell anything.
fn can_constrain(program: &Program, clause: impl Interned) -> bool {
    match program.head(clause) {
        Head::Trait(id) => !matches!(program.decl(id).lang, Some(Lang::Sized | Lang::Tuple)),
        head => head != Head::ConstHasType,
    }
}
