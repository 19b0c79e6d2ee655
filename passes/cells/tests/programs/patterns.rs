enum Shape {
    Dot,
    Square(u32),
    Rect { w: u32, h: u32 },
}

fn class(shape: &Shape) -> u32 {
    match *shape {
        Shape::Dot | Shape::Square(0) => 0,
        Shape::Square(side @ 1..=9) => side,
        Shape::Rect { w, h } if w == h => 100,
        Shape::Rect { w: n, h: 1 } | Shape::Rect { w: 1, h: n } => n,
        _ => 999,
    }
}

pub fn main() {
    assert!(class(&Shape::Dot) + class(&Shape::Square(4)) == 4);
    assert!(class(&Shape::Rect { w: 1, h: 1 }) == 100);
    assert!(class(&Shape::Rect { w: 1, h: 6 }) == 6);
    assert!(class(&Shape::Square(10)) == 10);
}
