// rustc accepts. The result captures the borrow, but its bound shows that it holds none.
fn length<T: AsRef<str>>(text: T) -> impl Copy + 'static {
    text.as_ref().len()
}
pub fn f(mut text: String) -> impl Copy {
    let before = length(&text);
    text.clear();
    let _kept = before;
}
