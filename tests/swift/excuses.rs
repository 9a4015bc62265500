pub fn excuse(_: &str, _: &str, _: &str) -> Option<&'static str> {
    None
}
pub fn copies(_: std::cmp::Ordering, _: &str) -> Option<&'static str> {
    None
}
