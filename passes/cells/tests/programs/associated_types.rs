trait Lens {
    type Part;
    const STEP: i32;
    fn part(&mut self) -> &mut Self::Part;
}

struct Account {
    balance: i32,
}

impl Lens for Account {
    type Part = i32;
    const STEP: i32 = 25;
    fn part(&mut self) -> &mut i32 {
        &mut self.balance
    }
}

fn set<L: Lens>(whole: &mut L, part: L::Part) {
    *whole.part() = part;
}

pub fn main() {
    let mut account = Account { balance: 0 };
    set(&mut account, Account::STEP);
    assert!(account.balance == 25);
}
