//@ snapshot
use std::collections::HashMap;
use std::rc::Rc;

pub struct Shared<T: Send>(T);
pub struct Fine(Shared<Vec<u8>>, [u8]);
pub struct Deep(
    Option<
        Shared<HashMap<String, Rc<u8>>>, //~ E0277
    >,
);
pub struct UnsizedFirst(str, u8); //~ E0277
pub enum UnsizedVariant { Only(str) } //~ E0277
