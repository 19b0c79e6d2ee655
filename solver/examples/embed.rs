use lazuli::{BuildError, Builder, Env, Solver, Ty};

fn main() -> Result<(), BuildError> {
    let b = Builder::new();
    let t = b.param("T");
    let iterator = b.new_trait("Iterator", ());
    let item = b.new_assoc_type(iterator, "Item", ());
    let into_iterator = b.new_trait("IntoIterator", ());
    let into_iter = b.new_assoc_type(into_iterator, "IntoIter", ());
    let (vec, drain) = (b.new_struct("Vec", t), b.new_struct("Drain", t));

    // impl<T> Iterator for Drain<T> { type Item = T; }
    let imp = b.new_impl(t, b.implements(iterator, b.ty(drain, t)));
    b.add_value(imp, item, (), t);
    // impl<T> IntoIterator for Vec<T> { type IntoIter = Drain<T>; }
    let imp = b.new_impl(t, b.implements(into_iterator, b.ty(vec, t)));
    b.add_value(imp, into_iter, (), b.ty(drain, t));

    // <<Vec<u8> as IntoIterator>::IntoIter as Iterator>::Item
    let projection = b.ty(item, b.ty(into_iter, b.ty(vec, Ty::U8)));
    let program = b.finish()?;
    let normalized = Solver::new(&program).normalize(Env::EMPTY, projection);
    let normalized = normalized.expect("both impls apply");
    assert_eq!(normalized, Ty::U8);
    println!("{} is {}", program.show(projection), program.show(normalized));
    Ok(())
}
