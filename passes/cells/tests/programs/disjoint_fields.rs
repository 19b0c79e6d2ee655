struct Queue {
    head: u8,
    tail: u8,
    untouched: u8,
}

fn ends(queue: &mut Queue) -> (&mut u8, &mut u8) {
    (&mut queue.head, &mut queue.tail)
}

pub fn main() {
    let mut queue = Queue { head: 0, tail: 0, untouched: 9 };
    let (head, tail) = ends(&mut queue);
    *tail = 2;
    *head = *tail + 1;
    let rest = Queue { tail: 0, ..queue };
    *ends(&mut queue).0 = 50;
    assert!(rest.head == 3 && rest.untouched == 9 && queue.tail == 2);
}
