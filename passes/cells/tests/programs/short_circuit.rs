fn note(calls: &mut u8, answer: bool) -> bool {
    *calls += 1;
    answer
}

pub fn main() {
    let mut calls = 0;
    assert!(note(&mut calls, true) || note(&mut calls, true));
    assert!(!(note(&mut calls, false) && note(&mut calls, true)));
    assert!(note(&mut calls, true) | note(&mut calls, true));
    assert!(calls == 4);
}
