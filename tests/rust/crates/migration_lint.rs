// rustc accepts, but crashes when it must also write facts.
#![warn(rust_2024_compatibility)]

pub struct Noisy(u8);
impl Drop for Noisy { fn drop(&mut self) {} }
impl Noisy { fn n(&self) -> u8 { self.0 } }
pub fn ok_tail() -> u8 {
    let first = Noisy(1);
    first.n() + Noisy(2).n()
}
