// rustc rejects (E0382). The dump of the nested function is the one that is overwritten.
pub fn parse() {
    fn inner(s: String) -> String { drop(s); s }
}
pub mod parse {
    pub fn inner() {}
}
