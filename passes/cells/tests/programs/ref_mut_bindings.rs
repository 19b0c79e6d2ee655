enum State {
    Idle,
    Busy { left: u8 },
}

fn tick(state: &mut State) {
    match *state {
        State::Busy { left: 0 } => *state = State::Idle,
        State::Busy { ref mut left } => *left -= 1,
        State::Idle => {}
    }
}

pub fn main() {
    let (mut state, mut ticks) = (State::Busy { left: 2 }, 0);
    while !matches!(state, State::Idle) {
        tick(&mut state);
        ticks += 1;
    }
    assert!(ticks == 3);
}
