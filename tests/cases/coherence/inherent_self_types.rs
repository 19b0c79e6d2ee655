pub struct Local;
impl Vec<Local> {} //~ E0116
impl u8 {} //~ E0390
impl &Local {} //~ E0390
impl<T> T {} //~ E0118
impl dyn Send {} //~ E0785
impl dyn std::fmt::Debug {} //~ E0116
