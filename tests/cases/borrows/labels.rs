//@ snapshot
pub fn loan(mut names: Vec<String>) -> usize {
    let first = &names[0];
    names.clear(); //~ E0502
    first.len()
}

pub fn moved(name: String, is_late: bool) -> String {
    if is_late {
        drop(name);
    } else {
        std::mem::forget(name);
    }
    name //~ E0382
}

pub fn subset<'short, 'long>(slot: &mut &'long str, text: &'short str) {
    *slot = text; //~ error
}
