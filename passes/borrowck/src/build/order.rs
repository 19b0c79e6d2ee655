//! Drops the unreachable points and numbers the rest in reverse postorder, unwinding last.

use oxc_index::{IndexVec, index_vec};

use crate::bir::{Bir, Point, Points, StatementKind};

pub fn sort(mut bir: Bir, resume: Point) -> Bir {
    let mut order = postorder(&bir);
    let mut unwinds = index_vec![false; bir.statements.len()];
    for &point in &order {
        let statement = &bir.statements[point];
        let is_cleanup = matches!(statement.kind, StatementKind::Drop(_))
            && matches!(statement.successors[..], [next] if unwinds[next]);
        unwinds[point] = point == resume || is_cleanup;
    }
    order.reverse();
    order.sort_by_key(|&point| unwinds[point]);

    let mut renamed = index_vec![Point::START; bir.statements.len()];
    for (position, &point) in order.iter().enumerate() {
        renamed[point] = Point::new(position);
    }
    let mut old: IndexVec<Point, _> = bir.statements.into_iter().map(Some).collect();
    bir.statements = order.iter().filter_map(|&point| old[point].take()).collect();
    bir.predecessors = index_vec![Points::new(); order.len()];
    for (point, statement) in bir.statements.iter_mut_enumerated() {
        for next in &mut statement.successors {
            *next = renamed[*next];
            bir.predecessors[*next].push(point);
        }
    }
    bir
}

/// A jump is linked before the path that goes on, and is visited first so that it ends up later.
fn postorder(bir: &Bir) -> Vec<Point> {
    let mut seen = index_vec![false; bir.statements.len()];
    let (mut order, mut stack) = (Vec::new(), vec![(Point::START, false)]);
    while let Some((point, is_done)) = stack.pop() {
        if is_done {
            order.push(point);
        } else if !std::mem::replace(&mut seen[point], true) {
            stack.push((point, true));
            let successors = bir.statements[point].successors.iter().rev();
            stack.extend(successors.map(|&next| (next, false)));
        }
    }
    order
}
