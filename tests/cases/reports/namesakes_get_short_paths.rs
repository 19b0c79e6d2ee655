//@ snapshot
pub mod schema {
    pub mod users { pub struct Table; }
    pub mod posts { pub struct Table; pub struct Title; }
}
pub trait ColumnOf<T> {}
pub struct Select<T, C: ColumnOf<T>>(T, C);

pub struct Query(Select<schema::users::Table, schema::posts::Title>); //~ E0277
