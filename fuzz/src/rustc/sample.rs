//! Programs for a compiler to judge: valid ones with goals, and slightly broken ones.

use itertools::Itertools;

use crate::admit::admit;
use crate::dice::Dice;
use crate::generate::generate;
use crate::model::*;
use crate::{print, shrink};

/// How many of a function's goals are kept.
const GOALS: usize = 3;
/// How many broken programs are made from each valid one.
const BROKEN: usize = 2;

/// A program whose goals are written as Rust that compiles only if they hold.
#[derive(Clone)]
pub(super) struct Sample {
    pub model: Model,
    /// A goal that can be put either way goes in a body, rather than in an impl.
    pub prefers_bodies: bool,
}

/// What gets a verdict of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Items,
    /// By its position among the goals of all functions.
    Goal(usize),
}

impl Sample {
    /// A valid program, and then broken ones.
    pub(super) fn family(dice: &mut Dice<'_>) -> Vec<Sample> {
        let mut model = generate(dice, Crate::Local);
        let written = model.clone();
        admit(&mut model);
        model.functions.iter_mut().for_each(|it| it.goals.truncate(GOALS));
        let valid = Sample { model, prefers_bodies: dice.percent(50) };
        let broken = (0..BROKEN).map(|_| valid.only(Part::Items).broken(&written, dice));
        let broken = broken.filter(|it| it.model != valid.only(Part::Items).model).collect_vec();
        [valid].into_iter().chain(broken).collect()
    }

    /// Takes something away, or puts back something of `written` that was not admitted.
    fn broken(mut self, written: &Model, dice: &mut Dice<'_>) -> Sample {
        let model = &mut self.model;
        let lost_impl = dice.pick(written.impls.iter().filter(|it| !model.impls.contains(it)));
        let is_lost =
            |it: &&Function| model.functions.iter().all(|own| own.generics != it.generics);
        let lost_function = dice.pick(written.functions.iter().filter(is_lost));
        match (dice.below(8), lost_impl, lost_function) {
            (0..=2, Some(item), _) => model.impls.push(item.clone()),
            (3 | 4, _, Some(Function { generics, .. })) => {
                model.functions.push(Function { generics: generics.clone(), goals: Vec::new() });
            }
            _ => shrink::take_any_step(model, dice),
        }
        self
    }

    /// The same items, with no goal but this part.
    pub(super) fn only(&self, part: Part) -> Sample {
        let (mut sample, mut parts) = (self.clone(), (0..).map(Part::Goal));
        for function in &mut sample.model.functions {
            function.goals.retain(|_| parts.next() == Some(part));
        }
        sample
    }

    /// Its source, with the part that each line belongs to.
    pub(super) fn lines(&self) -> Vec<(Part, String)> {
        let model = &self.model;
        let signatures = model.functions.iter().enumerate();
        let signatures = signatures
            .map(|(index, it)| print::function(model, &format!("f{index}"), &it.generics, ""));
        let items = print::items(model, Crate::Local).into_iter().chain(signatures);
        let goals =
            model.functions.iter().flat_map(|it| it.goals.iter().map(move |goal| (it, goal)));
        let goals = goals.enumerate().map(|(index, (function, goal))| {
            (Part::Goal(index), self.goal(index, &function.generics, goal))
        });
        items.map(|line| (Part::Items, line)).chain(goals).collect()
    }

    fn goal(&self, index: usize, generics: &Generics, goal: &Term) -> String {
        let needs_body =
            goal.mentions(&|con| matches!(con, Con::Unknown | Con::Equal | Con::Subtype));
        let has_binder = goal.mentions(&|con| matches!(con, Con::Bound(_)));
        if needs_body || (self.prefers_bodies && !has_binder) {
            print::function(&self.model, &format!("goal{index}"), generics, &self.body(goal))
        } else {
            print::demanding_impl(&self.model, &format!("Goal{index}"), generics, goal)
        }
    }

    fn body(&self, goal: &Term) -> String {
        let args = goal.args.iter().map(|it| print::term(&self.model, it)).collect_vec();
        let relate = |wrapper: &str| {
            let marker = |ty| format!("std::marker::PhantomData::<{wrapper}({ty})>");
            format!(" let _: {} = {}; ", marker(&args[1]), marker(&args[0]))
        };
        let kinds = match goal.con {
            Con::Implements(id) | Con::Binds(id) => {
                let own = self.model.assoc(id).and_then(|it| it.param);
                let params = self.model.traits[id.0].generics.params.iter().copied();
                params.chain(own).chain([Kind::MaybeSized]).take(args.len()).collect()
            }
            Con::Outlives => vec![Kind::MaybeSized, Kind::Lifetime],
            Con::Equal => return relate("*mut "),
            _ => return relate(""),
        };
        // The function that is called has a parameter for each of the goal's arguments.
        let order = (0..args.len()).sorted_by_key(|&it| kinds[it] != Kind::Lifetime).collect_vec();
        let mut generics = Generics::new(order.iter().map(|&it| kinds[it]));
        let params = order.iter().zip(generics.identity()).sorted_by_key(|it| it.0);
        generics.clauses.push(goal.con.of(params.map(|it| it.1)));
        let callee = print::function(&self.model, "need", &generics, "");
        format!(" {callee} need::<{}>() ", order.iter().map(|&it| &args[it]).join(", "))
    }
}
