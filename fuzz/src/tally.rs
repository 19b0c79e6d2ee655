//! Counts of what a run has seen, so that a generator of trivial cases shows at once.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

/// How many cases there were, and of what kinds.
#[derive(Default)]
pub struct Tally {
    /// The programs that were generated.
    pub programs: u64,
    /// The goals, or the pairs of impls, on which the property was checked.
    pub cases: u64,
    groups: BTreeMap<&'static str, BTreeMap<String, u64>>,
}

impl Tally {
    pub(crate) fn case(&mut self, outcome: &str) {
        self.cases += 1;
        self.count("outcomes", outcome);
    }

    pub(crate) fn count(&mut self, group: &'static str, what: &str) {
        let group = self.groups.entry(group).or_default();
        match group.get_mut(what) {
            Some(count) => *count += 1,
            None => drop(group.insert(what.to_owned(), 1)),
        }
    }

    /// How often `what` was seen in a group, such as `yes` in `outcomes`.
    pub fn get(&self, group: &str, what: &str) -> u64 {
        self.groups.get(group).and_then(|it| it.get(what)).copied().unwrap_or(0)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, group) in &self.groups {
            let counts = group.iter().map(|(what, count)| format!("{what} {count}"));
            writeln!(out, "{name}: {}", counts.format(", "))?;
        }
        write!(out, "{} cases in {} programs", self.cases, self.programs)
    }
}
