// rustc rejects (E0502), rightly: a destructor reads a cleared string. NLL's facts miss it.
pub struct Guard<'a>(&'a str);
impl Drop for Guard<'_> {
    fn drop(&mut self) {
        println!("{}", self.0);
    }
}
pub fn f(keep: bool, text: &mut String) -> Option<Guard<'_>> {
    let guard = Guard(text);
    if keep {
        return Some(guard);
    }
    text.clear();
    None
}
