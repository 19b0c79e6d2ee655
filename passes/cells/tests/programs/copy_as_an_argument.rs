#[derive(Clone, Copy)]
struct Cell {
    n: i64,
}

fn spoil(mut cell: Cell) -> i64 {
    let n = &mut cell.n;
    *n = -1;
    cell.n
}

pub fn main() {
    let cell = Cell { n: 8 };
    assert!(spoil(cell) == -1);
    assert!(cell.n == 8);
}
