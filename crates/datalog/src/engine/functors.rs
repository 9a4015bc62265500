//! Arithmetic, with Soufflé's meaning. Numbers wrap at 32 bits.

use super::strings::{Fault, Strings};
use crate::data::Value;
use crate::language::Functor;

/// The result of any functor. Those that read or make text are left to `strings`.
pub fn apply(functor: Functor, arguments: &[Value], strings: &Strings<'_>) -> Result<Value, Fault> {
    let a = arguments[0] as i32;
    let b = arguments[arguments.len() - 1] as i32;
    let numbers = arguments.iter().map(|&argument| argument as i32);
    let number = match functor {
        Functor::Divide | Functor::Remainder if b == 0 => {
            return Err(Fault::Invalid("division by zero".to_owned()));
        }
        Functor::Add => a.wrapping_add(b),
        Functor::Subtract => a.wrapping_sub(b),
        Functor::Multiply => a.wrapping_mul(b),
        Functor::Divide => a.wrapping_div(b),
        Functor::Remainder => a.wrapping_rem(b),
        Functor::Power if b >= 0 || a.unsigned_abs() == 1 => a.wrapping_pow(b.unsigned_abs()),
        Functor::Power => 0,
        Functor::Negate => a.wrapping_neg(),
        Functor::BitAnd => a & b,
        Functor::BitOr => a | b,
        Functor::BitXor => a ^ b,
        Functor::BitNot => !a,
        Functor::ShiftLeft => a.wrapping_shl(b as u32),
        Functor::ShiftRight => a.wrapping_shr(b as u32),
        Functor::ShiftRightUnsigned => (a as u32).wrapping_shr(b as u32) as i32,
        Functor::And => i32::from(a != 0 && b != 0),
        Functor::Or => i32::from(a != 0 || b != 0),
        Functor::Xor => i32::from((a != 0) != (b != 0)),
        Functor::Not => i32::from(a == 0),
        Functor::Min => numbers.fold(a, i32::min),
        Functor::Max => numbers.fold(a, i32::max),
        Functor::Ord => a,
        _ => return strings.apply(functor, arguments),
    };
    Ok(number as Value)
}
