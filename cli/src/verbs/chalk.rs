//! The verbs, for a program in chalk's syntax.

use std::path::Path;

use anyhow::{Result, bail};

use super::request::Request;
use crate::status::Status;

pub fn run(_request: Request<'_>, _source: &Path) -> Result<Status> {
    bail!("reading chalk's syntax is not implemented")
}
