// The alias is outside the binder, so no value of it has the bound lifetime.
pub trait Source { type Item; }

//? for<'a> fn(&'a u8) == fn(<_ as Source>::Item) => no
