//! The syntax tree: tokens and nodes in flat arenas, and cheap handles to read them.

mod ast;
mod attr;
mod hygiene;
mod literal;
mod node;
mod token;

pub use ast::{Ast, NodeId, ScopeId};
pub(crate) use ast::{Context, Element};
pub use attr::Attr;
pub use hygiene::simplify_hygiene;
pub use literal::Literal;
pub use node::Node;
pub(crate) use token::{ContextId, Fragment, Text, Token, Tokens, parser_edition};
