#[derive(Clone, Default, PartialEq, PartialOrd)]
struct Stats {
    best: Option<Box<u32>>,
    runs: u32,
}

pub fn main() {
    let mut stats = Stats::default();
    stats.best = Some(Box::new(4));
    let old = stats.clone();
    if let Some(best) = stats.best.as_mut() {
        **best += 1;
    }
    assert!(old < stats && old.runs == 0);
    assert!(old == stats);
}
