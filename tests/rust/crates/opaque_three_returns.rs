// rustc rejects (E0597). The local escapes through the middle return.
pub fn f<'a>(k: u8, other: &'a str) -> impl std::fmt::Display + 'a {
    let s = k.to_string();
    if k == 1 { return other; }
    if k == 0 { return s.as_str(); }
    other
}
