// `Sync` holds whatever the unknown is, but the projection is ill-formed for most types.
pub trait Lend<U> { type Item; }

//? (for<'a> fn(<_ as Lend<&'a u8>>::Item)): Sync => maybe: for<'a> fn(<_ as Lend<&'a u8>>::Item): Sync
//? (for<'a> fn(<u8 as Lend<&'a u8>>::Item)): Sync => no
