// rustc accepts. A field of a union may be assigned once the union has had a value.
pub union U { a: std::mem::ManuallyDrop<String>, b: u64 }
pub unsafe fn f(mut u: U) -> u64 { let _moved = u; u.b = 1; u.b }
