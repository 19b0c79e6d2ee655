#[derive(Clone, Copy)]
struct Point {
    x: i32,
    y: i32,
}

#[derive(Clone, Copy)]
struct Line(Point, Point);

pub fn main() {
    let origin = Point { x: 0, y: 0 };
    let mut line = Line(origin, origin);
    let before = line;
    let x = &mut line.0.x;
    *x = 4;
    line.1.y = 7;
    assert!(line.1.x == 0 && origin.x == 0);
    assert!(before.0.x == 0 && before.1.y == 0);
    assert!(line.0.x == before.0.x);
}
