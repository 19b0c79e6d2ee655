//! Matching a value against a pattern.

use lazuli::{Mutability, Op, Span, with_stack};

use super::expr::Frame;
use super::machine::{Flow, UNKNOWN};
use super::value::{Pointer, Value};
use crate::typed::{ExprId, PatId, PatKind};

impl Frame<'_, '_> {
    fn compare(&mut self, op: Op, place: &Pointer, other: ExprId) -> Flow<bool> {
        let operands =
            [self.machine.read(place)?.scalar().ok_or(UNKNOWN)?.term(), self.scalar(other)?];
        let result = self.apply(op, &operands, Span::NONE)?.scalar().ok_or(UNKNOWN)?;
        Ok(self.bits(result.term())? != 0)
    }

    /// Whether the value in `place` matches. The pattern's variables are bound on the way.
    pub fn matches(&mut self, id: PatId, place: Pointer) -> Flow<bool> {
        let parts: Vec<(PatId, Pointer)> = match self.body.pats[id].kind {
            PatKind::Wild => Vec::new(),
            PatKind::Binding { local, by_ref, sub } => {
                let value = if by_ref.is_some() {
                    Value::Reference(place.clone())
                } else {
                    self.machine.read(&place)?
                };
                let variable = self.variable(local);
                self.machine.write(&variable, value)?;
                Vec::from_iter(sub.map(|sub| (sub, place)))
            }
            PatKind::Value(value) => return self.compare(Op::Eq, &place, value),
            PatKind::Range { start, end, is_inclusive } => {
                let below = if is_inclusive { Op::Le } else { Op::Lt };
                return Ok(start.map_or(Ok(true), |start| self.compare(Op::Ge, &place, start))?
                    && end.map_or(Ok(true), |end| self.compare(below, &place, end))?);
            }
            PatKind::Fields { variant, ref fields, .. } => match self.machine.memory.get(&place) {
                Some(Value::Parts(actual, _)) if *actual != variant => return Ok(false),
                None | Some(Value::Opaque(_)) => return Err(UNKNOWN),
                _ => fields
                    .iter()
                    .map(|&(index, part)| (part, place.clone().part(index.index())))
                    .collect(),
            },
            PatKind::Deref(inner) => vec![(inner, self.machine.follow(&place)?)],
            PatKind::Or(ref alternatives) => {
                let mut results =
                    alternatives.iter().map(|&one| with_stack(|| self.matches(one, place.clone())));
                return results.find(|result| !matches!(result, Ok(false))).unwrap_or(Ok(false));
            }
            PatKind::Slice { ref before, middle, ref after } => {
                let Some(skipped) =
                    self.machine.len(&place)?.checked_sub(before.len() + after.len())
                else {
                    return Ok(false);
                };
                let rest = before.len()..before.len() + skipped;
                let indices = (0..rest.start).chain(rest.end..);
                let mut parts: Vec<_> = before
                    .iter()
                    .chain(after)
                    .zip(indices)
                    .map(|(&part, index)| (part, place.clone().part(index)))
                    .collect();
                match middle {
                    None if skipped != 0 => return Ok(false),
                    None => {}
                    Some(middle) => match self.body.pats[middle].kind {
                        PatKind::Wild => {}
                        // The rest is a copy, so it must not be written through.
                        PatKind::Binding { by_ref: Some(Mutability::Mut), .. } => {
                            return Err(UNKNOWN);
                        }
                        _ => parts.push((middle, self.machine.copy_range(&place, rest)?)),
                    },
                }
                parts
            }
        };
        let mut results =
            parts.into_iter().map(|(part, place)| with_stack(|| self.matches(part, place)));
        results.find(|result| !matches!(result, Ok(true))).unwrap_or(Ok(true))
    }
}
