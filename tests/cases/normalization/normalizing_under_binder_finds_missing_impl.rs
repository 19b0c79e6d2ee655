//@ edition: 2021
// The ill-formed projection sits under a binder, and shows up as an error only
// because the signature is normalized there.
pub trait View<'v> { type Seen; }
impl<'v> View<'v> for u8 { type Seen = &'v u8; }

pub fn watch(f: for<'v> fn(<char as View<'v>>::Seen)) { //~ E0277
    let _g = f;
}
