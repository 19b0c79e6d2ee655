pub struct Screen;
impl std::io::IsTerminal for Screen { fn is_terminal(&self) -> bool { true } } //~ error
