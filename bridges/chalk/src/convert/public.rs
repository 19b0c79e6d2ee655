//! The conversions that hosts call.

use chalk_ir as ir;
use chalk_ir::interner::Interner;
use lazuli::{Head, Term, Ty};

use super::context::{Converter, Unsupported};
use super::export::Exporter;
use super::import::{Free, Importer};
use super::tables::{bound_arg, chalk_var_kind};
use crate::goal::Goal;

impl<I: Interner> Converter<'_, I> {
    /// chalk's type as lazuli's. The variable `^0.n` becomes the `n`th generic parameter, and both
    /// of chalk's forms of an alias become one untried alias.
    pub fn import_ty(&self, ty: &ir::Ty<I>) -> Result<Ty, Unsupported> {
        let mut importer = Importer::new(*self);
        let ty = importer.ty(ty);
        let param = |(free, &sort)| match free {
            &Free::Outer(index) => Ok(self.program.mk_param(sort, index)),
            _ => Err(Unsupported("a placeholder outside a canonical goal")),
        };
        let params: Vec<_> = importer.free.iter().map(param).collect::<Result<_, _>>()?;
        importer.unsupported.map_or(Ok(self.program.instantiate(ty, &params)), Err)
    }

    /// Undoes [`Converter::import_ty`]. A rigid alias takes chalk's placeholder form.
    pub fn export_ty(&self, ty: Ty) -> Result<ir::Ty<I>, Unsupported> {
        let mut param = |term: Term| {
            let Head::Param(sort, index) = self.program.head(term) else { return None };
            let var = ir::BoundVar::new(ir::DebruijnIndex::INNERMOST, index.index());
            Some(bound_arg(self.interner, &chalk_var_kind(self.interner, sort.into()), var))
        };
        let mut exporter = Exporter::new(*self, Some(&mut param));
        let ty = exporter.ty(ty);
        exporter.unsupported.map_or(Ok(ty), Err)
    }

    /// chalk's goal, which must be closed, as lazuli's. A part without a counterpart becomes
    /// [`Goal::Unsupported`].
    pub fn import_goal(&self, goal: &ir::Goal<I>) -> Result<Goal, Unsupported> {
        let mut importer = Importer::new(*self);
        let goal = importer.goal(goal);
        if importer.free.keys().any(|free| !matches!(free, Free::Quantified(_))) {
            return Err(Unsupported("a goal with free variables"));
        }
        importer.unsupported.map_or(Ok(goal), Err)
    }

    /// Undoes [`Converter::import_goal`].
    pub fn export_goal(&self, goal: &Goal) -> Result<ir::Goal<I>, Unsupported> {
        let mut exporter = Exporter::new(*self, None);
        let goal = exporter.goal(goal);
        exporter.unsupported.map_or(goal.ok_or(Unsupported("the goal")), Err)
    }
}
