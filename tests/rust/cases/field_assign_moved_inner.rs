// rustc rejects (E0382)
pub fn f(mut x: ((String, u8), u8)) {
    drop(x.0);
    x.0.0 = String::new();
}
