pub struct Pair { pub left: String, pub right: String }

pub fn disjoint_fields(pair: &mut Pair) {
    let (left, right) = (&mut pair.left, &mut pair.right);
    left.push_str(right);
}

pub fn two_phase(bytes: &mut Vec<usize>) {
    bytes.push(bytes.len());
}

pub fn not_two_phase(bytes: &mut Vec<usize>) {
    Vec::push(&mut *bytes, bytes.len()); //~ E0502
}

pub fn twice(pair: &mut Pair) {
    let first = &mut pair.left;
    let whole = &mut *pair; //~ E0499
    first.push_str(&whole.right);
}

pub fn assigned(mut count: u8) -> u8 {
    let view = &count;
    count = 1; //~ E0506
    *view + count
}

pub fn read_while_lent(mut count: u8) {
    let view = &mut count;
    *view += count; //~ E0503
}

pub fn moved_while_lent(text: String) -> usize {
    let view = &text;
    drop(text); //~ E0505
    view.len()
}

pub struct Node { pub next: Option<Box<Node>> }

pub fn reassigning_ends_a_reborrow(mut node: &mut Node) {
    while let Some(next) = &mut node.next {
        node = next;
    }
}

pub fn guard(mut value: Option<u8>) {
    match value {
        Some(_) if { value = None; false } => {} //~ E0510
        _ => {}
    }
}
