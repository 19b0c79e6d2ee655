//! Name resolution: modules, blocks, imports and preludes. Locals and generics are not its job.

mod errors;
mod expected;
mod globs;
mod imports;
mod path;
mod query;
mod res;
mod scopes;

pub(crate) use errors::{duplicate, unresolved_prefix};
pub(crate) use expected::Privacy;
pub use expected::{Expected, Resolved};
pub(crate) use path::{Path, Segment, SegmentKind};
pub(crate) use query::PathUse;
pub use res::{Export, ItemKind, MacroSource, Namespace, Primitive, Res, Upstream, Visibility};
pub(crate) use scopes::{Definition, Import, Scopes};
