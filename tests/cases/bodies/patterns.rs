pub enum Shape { Dot, Line(u8, u8), Rect { width: u8, height: u8 } }

pub fn binding_modes(shape: &mut Shape, pairs: &[(u8, String)]) {
    match shape {
        Shape::Line(first, ..) | Shape::Rect { width: first, .. } => *first = 1,
        Shape::Dot => {}
    }
    if let [(1..=9, name), rest @ ..] = pairs {
        let _: (&String, &[(u8, String)]) = (name, rest);
    }
    let [_, tail @ ..] = [1u8; 3];
    let _: [u8; 2] = tail;
    let b"ab" = &tail[..] else { return };
}

pub fn arity(shape: Shape) { if let Shape::Line(_) = shape {} } //~ E0023
pub fn unknown_field(shape: Shape) { if let Shape::Rect { depth, .. } = shape {} } //~ E0026
pub fn missing_field(shape: Shape) { if let Shape::Rect { width } = shape {} } //~ E0027
pub fn length(bytes: [u8; 3]) { let [_, _] = bytes; } //~ E0527
pub fn not_a_slice(bytes: Vec<u8>) { let [..] = bytes; } //~ E0529
pub fn alternatives(either: Result<u8, char>) { let (Ok(x) | Err(x)) = either; } //~ E0308
pub fn text_range(text: &str) { if let "a"..="z" = text {} } //~ E0029
