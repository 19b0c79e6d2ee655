//! Conversions both ways between `chalk_ir`'s types and goals and lazuli's.

mod context;
mod export;
mod export_goal;
mod import;
mod import_goal;
mod public;
mod tables;

pub use context::{Converter, Unsupported};
pub(crate) use context::{Dictionary, Item};
pub(crate) use export::Exporter;
pub(crate) use import::{Free, Importer};
pub(crate) use tables::{
    CLOSURE_KINDS, CLOSURE_MARKS, ROLES, SCALARS, VARIANCES, backward, bound_arg, chalk_var_kind,
    forward, mutability, usize_ty, var_kind,
};
