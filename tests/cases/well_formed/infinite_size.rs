pub struct Boxed(Option<Box<Boxed>>);
pub struct Direct(Option<Direct>); //~ E0072
pub struct First((u8, Second)); //~ E0072
pub struct Second([First; 1]);
pub struct Holder<T>(T);
pub enum Through { Leaf, Node(Holder<Through>) } //~ E0072
pub struct Pointer<T>(*const T);
pub struct NotThrough(Pointer<NotThrough>);
