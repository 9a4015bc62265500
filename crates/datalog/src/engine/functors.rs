//! Arithmetic and string functions, with Soufflé's meaning. Numbers wrap at 32 bits.

use std::cmp::Ordering;
use std::collections::hash_map::Entry;
use std::sync::{Mutex, MutexGuard, PoisonError};

use regex_lite::Regex;
use rustc_hash::FxHashMap;

use crate::data::{Symbols, Value};
use crate::language::Functor;
use crate::limits;

/// The symbols, and the patterns that have been compiled from them.
type Texts = (Symbols, FxHashMap<Value, Regex>);

/// Holds the symbols for the threads that evaluate a rule, and puts them back when it is dropped.
pub struct Strings<'a> {
    texts: Mutex<Texts>,
    home: &'a mut Symbols,
}

impl Drop for Strings<'_> {
    fn drop(&mut self) {
        std::mem::swap(
            self.home,
            &mut self
                .texts
                .get_mut()
                .unwrap_or_else(PoisonError::into_inner)
                .0,
        );
    }
}

impl<'a> Strings<'a> {
    pub fn new(home: &'a mut Symbols) -> Self {
        Self {
            texts: Mutex::new((std::mem::take(home), FxHashMap::default())),
            home,
        }
    }

    fn lock(&self) -> MutexGuard<'_, Texts> {
        self.texts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn compare(&self, left: Value, right: Value) -> Ordering {
        let (symbols, _) = &*self.lock();
        symbols.name(left).cmp(symbols.name(right))
    }

    /// The result, or the cause of the failure.
    pub fn apply(&self, functor: Functor, arguments: &[Value]) -> Result<Value, String> {
        let (a, b) = (arguments[0] as i32, arguments[arguments.len() - 1] as i32);
        let numbers = arguments.iter().map(|&argument| argument as i32);
        let number = match functor {
            Functor::Divide | Functor::Remainder if b == 0 => {
                return Err("division by zero".to_owned());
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
            _ => return self.apply_to_text(functor, arguments),
        };
        Ok(number as Value)
    }

    fn apply_to_text(&self, functor: Functor, arguments: &[Value]) -> Result<Value, String> {
        let (symbols, patterns) = &mut *self.lock();
        let text = |index: usize| symbols.name(arguments[index]);
        let by_name = |argument: &Value| symbols.name(*argument);
        let made: String = match functor {
            Functor::Cat
                if arguments
                    .iter()
                    .map(|argument| by_name(argument).len())
                    .sum::<usize>()
                    > limits::SYMBOL_BYTES =>
            {
                return Err(too_much_text());
            }
            Functor::Cat => arguments.iter().map(by_name).collect(),
            Functor::ToString => (arguments[0] as i32).to_string(),
            // Positions count bytes. A negative one is past the end, as it is for Soufflé.
            Functor::Substr => {
                let rest = text(0)
                    .as_bytes()
                    .get(arguments[1] as usize..)
                    .unwrap_or_default();
                String::from_utf8_lossy(&rest[..rest.len().min(arguments[2] as usize)]).into_owned()
            }
            Functor::First => {
                return Ok(arguments
                    .iter()
                    .copied()
                    .min_by_key(by_name)
                    .unwrap_or_default());
            }
            Functor::Last => {
                return Ok(arguments
                    .iter()
                    .copied()
                    .max_by_key(by_name)
                    .unwrap_or_default());
            }
            Functor::Strlen => return Ok(text(0).len() as Value),
            Functor::Contains => return Ok(text(1).contains(text(0)).into()),
            Functor::ToNumber => {
                return text(0)
                    .trim()
                    .parse::<i32>()
                    .map(|number| number as Value)
                    .map_err(|_| format!("`{}` is not a 32-bit number", text(0)));
            }
            Functor::Match => {
                if let Entry::Vacant(entry) = patterns.entry(arguments[0]) {
                    let pattern = Regex::new(&format!("^(?:{})$", text(0)))
                        .map_err(|error| format!("bad pattern `{}`: {error}", text(0)))?;
                    entry.insert(pattern);
                }
                return Ok(patterns[&arguments[0]].is_match(text(1)).into());
            }
            _ => unreachable!("`apply` handles numbers"),
        };
        if symbols.size() + made.len() > limits::SYMBOL_BYTES {
            return Err(too_much_text());
        }
        Ok(symbols.intern(&made))
    }
}

fn too_much_text() -> String {
    format!(
        "the strings that the rules make are over the limit of {} bytes",
        limits::SYMBOL_BYTES
    )
}
