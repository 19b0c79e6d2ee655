fn thrice(mut action: impl FnMut()) {
    action();
    action();
    action();
}

pub fn main() {
    let (mut shared, mut moved) = (0, 0);
    thrice(|| shared += 2);
    thrice(move || {
        moved += 1;
        assert!(moved <= 3);
    });
    assert!(shared == 6 && moved == 0);
}
