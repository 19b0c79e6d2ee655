//! Higher-ranked region errors that are plain without a region pass.
//!
//! `for<'a> &'a T: Tr` must hold for every `'a`, so an impl that needs `'a: 'static` does not apply.
//! This is the only way in which regions rule a candidate out.

use lazuli_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::constraints::ConstraintKind;
use super::context::Infer;

impl Infer<'_> {
    /// Whether no placeholder made since `outer` has to outlive another placeholder, or a region
    /// that cannot name it.
    pub fn leak_check(&self, outer: Universe) -> bool {
        self.leak_check_from(outer, 0, &[ConstraintKind::Direct, ConstraintKind::Indirect])
    }

    /// The same for the constraints that relating has made since the `start`th.
    #[inline]
    pub(crate) fn direct_leak_check(&self, outer: Universe, start: usize) -> bool {
        self.leak_check_from(outer, start, &[ConstraintKind::Direct])
    }

    pub(crate) fn constraint_count(&self) -> usize {
        self.constraints.len()
    }

    fn leak_check_from(&self, outer: Universe, start: usize, kinds: &[ConstraintKind]) -> bool {
        if self.universe() == outer {
            return true;
        }
        let mut outlived = FxHashMap::<Term, Terms>::default();
        for constraint in self.constraints[start..].iter().filter(|it| kinds.contains(&it.kind)) {
            outlived
                .entry(self.resolve_head(constraint.left))
                .or_default()
                .push(self.resolve_head(constraint.right));
        }
        outlived.keys().all(|&region| match self.program.head(region) {
            Head::Placeholder(Sort::Region, universe, _) if universe > outer => {
                !self.leaks(region, &outlived)
            }
            _ => true,
        })
    }

    fn leaks(&self, placeholder: Term, outlived: &FxHashMap<Term, Terms>) -> bool {
        let (mut todo, mut seen) = (vec![placeholder], FxHashSet::from_iter([placeholder]));
        while let Some(region) = todo.pop() {
            for &shorter in
                outlived.get(&region).into_iter().flatten().filter(|&&it| seen.insert(it))
            {
                let is_var = matches!(self.program.head(shorter), Head::Infer(..));
                if !is_var || self.universe_of(shorter) < self.universe_of(placeholder) {
                    return true;
                }
                todo.push(shorter);
            }
        }
        false
    }
}
