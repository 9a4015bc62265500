// rustc rejects (E0382)
pub fn f(x: Option<String>) -> bool {
    if let Some(s) = x {}
    matches!(x, None)
}
