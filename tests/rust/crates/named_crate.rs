// rustc rejects (E0382). The crate has a name of its own.
#![crate_name = "other"]
pub fn f(s: String) -> String { drop(s); s }
