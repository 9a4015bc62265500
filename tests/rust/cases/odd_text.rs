// rustc accepts
pub fn literals(s: String) {
    drop(("move _1 // scope 0 at x.rs:1:1: 1:2 \" -> bb9\n}\n", '"', b"\"_1", s));
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub fn assembly() {
    unsafe { std::arch::asm!("nop", "nop") }
}
