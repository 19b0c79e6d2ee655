struct Node(u8, Option<Box<Node>>);

fn reverse(list: &mut Option<Box<Node>>) {
    let mut done = None;
    while let Some(mut node) = list.take() {
        *list = node.1.take();
        node.1 = done;
        done = Some(node);
    }
    *list = done;
}

pub fn main() {
    let mut list = Some(Box::new(Node(1, Some(Box::new(Node(2, None))))));
    reverse(&mut list);
    let head = list.unwrap();
    assert!(head.0 == 2);
    assert!(head.1.unwrap().0 == 2);
}
