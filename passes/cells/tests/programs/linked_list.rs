struct Node {
    value: i32,
    next: Option<Box<Node>>,
}

fn append(mut link: &mut Option<Box<Node>>, value: i32) {
    while let Some(node) = link {
        link = &mut node.next;
    }
    *link = Some(Box::new(Node { value, next: None }));
}

fn digits(link: &Option<Box<Node>>) -> i32 {
    match link {
        Some(node) => node.value + 10 * digits(&node.next),
        None => 0,
    }
}

pub fn main() {
    let mut list = None;
    append(&mut list, 1);
    append(&mut list, 2);
    append(&mut list, 3);
    assert!(digits(&list) == 321);
}
