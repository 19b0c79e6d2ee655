//@ edition: 2021
// Two supertraits bind the same associated type, to types that differ after
// normalization.
pub trait Source { type Unit; }
pub trait Alphabet { type Letter; }
pub struct Binary;
impl Alphabet for Binary { type Letter = bool; }

pub trait Left: Source<Unit = char> {}
pub trait Right: Source<Unit = <Binary as Alphabet>::Letter> {}
pub trait Both: Left + Right {} //~ E0284

pub struct Lexer<S: ?Sized + Source<Unit = char>>(Box<S>);
pub struct Front(Lexer<dyn Both>); //~ E0271
