pub fn main() {
    let (mut i, mut sum) = (0, 0);
    let found = 'rows: loop {
        i += 1;
        for j in 0..10 {
            if j > i {
                continue 'rows;
            }
            if i * j == 12 {
                break 'rows (i, j);
            }
            sum += j;
        }
    };
    assert!(found == (4, 3));
    assert!(sum == 13);
}
