pub fn main() {
    let mut slot = Some((1, true));
    let saved = slot;
    if let Some((n, flag)) = &mut slot {
        *n += 1;
        *flag = false;
    }
    assert!(saved == Some((1, true)));
    assert!(slot == Some((2, false)));
}
