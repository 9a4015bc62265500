// rustc accepts. A bracket in a character is no bracket of the place.
pub struct Tagged<const C: char>(String);
pub struct Two { a: Tagged<')'>, b: Tagged<'('>, n: u8 }
pub fn f(t: Two) -> u8 { drop(t.a); let r = &t.b.0; r.len() as u8 + t.n }
