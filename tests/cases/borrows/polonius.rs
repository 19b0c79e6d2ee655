//@ rustc: differs, Polonius knows that the borrow is returned on one path only
pub fn first_or_new(texts: &mut Vec<String>) -> &String {
    if let Some(first) = texts.first() {
        return first;
    }
    texts.push(String::new()); //~ warning
    &texts[0]
}
