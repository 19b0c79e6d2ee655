mod shapes {
    pub trait Area {
        fn area(&self) -> u32 { 0 }
    }
    impl Area for u8 {}

    pub struct Handle(pub Vec<u8>);
    impl Handle {
        fn len(&self) {}
        fn secret(&self) {}
    }
    impl std::ops::Deref for Handle {
        type Target = Vec<u8>;
        fn deref(&self) -> &Vec<u8> { &self.0 }
    }
}

pub trait Left { fn side(&self) {} }
pub trait Right { fn side(&self) {} }
impl Left for char {}
impl Right for char {}

pub trait Consume { fn consume(self) where Self: Sized {} }

pub fn private_methods_are_skipped(handle: shapes::Handle) -> usize {
    handle.len()
}

pub fn bounds_need_no_import<T: shapes::Area>(shape: T, object: &dyn shapes::Area) -> u32 {
    shape.area() + object.area()
}

pub fn mutable_through_overloads(rows: &std::cell::RefCell<Vec<Vec<u8>>>) {
    rows.borrow_mut()[0].push(1);
    [3, 1, 2].sort();
}

pub fn not_in_scope() { 1u8.area(); } //~ E0599
pub fn private(handle: shapes::Handle) { handle.secret(); } //~ E0624
pub fn ambiguous() { 'a'.side(); } //~ E0034
pub fn ambiguous_number() { 2.0.sqrt(); } //~ E0689
pub fn unknown_receiver() { let x = None.unwrap(); x.len(); } //~ E0282
pub fn too_many_types() { "1".parse::<u8, u8>(); } //~ E0107
pub fn too_many_values() { "1".len(1); } //~ E0061
pub fn no_implementing_type() { let _ = Default::default(); } //~ E0790
pub fn destructor(mut bytes: Vec<u8>) { bytes.drop(); } //~ E0040
pub fn not_a_field(text: &str) { text.len; } //~ E0615
