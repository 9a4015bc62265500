//! String functions, with Soufflé's meaning.
//!
//! One call can make or read any amount of text, so these answer to the budget by the byte.

use std::cmp::Ordering;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ownlog_text::{Error, Location};
use regex_lite::Regex;
use rustc_hash::FxHashMap;

use super::budget::Overrun;
use super::halt::Halt;
use super::meter::{Charge, Meter};
use super::tuning::TEXT_BETWEEN_CHECKS;
use crate::data::{Symbols, Value};
use crate::language::Functor;
use crate::limits;

/// What the interner takes for a symbol besides its text, while its hash table grows.
const SYMBOL_OVERHEAD_BYTES: usize = 24;
/// Compiled patterns do not tell their size, so they are not charged. This many are kept.
const KEPT_PATTERNS: usize = 1 << 12;

/// Why a functor has no result.
pub enum Fault {
    /// The arguments are wrong, for this cause.
    Invalid(String),
    OverBudget(Box<Overrun>),
}

impl Fault {
    pub fn at(self, rule: &Location) -> Halt {
        match self {
            Self::Invalid(cause) => Halt::Failed(Error::at(rule.clone(), cause)),
            Self::OverBudget(overrun) => Halt::OverBudget(*overrun),
        }
    }
}

impl From<Overrun> for Fault {
    fn from(overrun: Overrun) -> Self {
        Self::OverBudget(Box::new(overrun))
    }
}

/// The symbols of an evaluation, lent to the threads that run its rules.
pub struct Strings<'a>(Mutex<Texts<'a>>);

struct Texts<'a> {
    symbols: &'a mut Symbols,
    /// For the symbols.
    charge: &'a mut Charge,
    meter: &'a Meter,
    patterns: FxHashMap<Value, Regex>,
    /// The bytes that were read since the time was last checked.
    work: usize,
}

impl<'a> Strings<'a> {
    /// Brings `charge` up to date with `symbols`, and keeps it so.
    pub fn new(
        symbols: &'a mut Symbols,
        charge: &'a mut Charge,
        meter: &'a Meter,
    ) -> Result<Self, Overrun> {
        let mut texts = Texts {
            symbols,
            charge,
            meter,
            patterns: FxHashMap::default(),
            work: 0,
        };
        texts.charge_with(0)?;
        Ok(Self(Mutex::new(texts)))
    }

    pub fn compare(&self, left: Value, right: Value) -> Result<Ordering, Overrun> {
        let mut texts = self.lock();
        texts.count_as_read(&[left])?;
        Ok(texts.symbols.bytes(left).cmp(texts.symbols.bytes(right)))
    }

    pub fn apply(&self, functor: Functor, arguments: &[Value]) -> Result<Value, Fault> {
        let mut texts = self.lock();
        match (functor, arguments) {
            (Functor::Cat, _) => texts.cat(arguments),
            (Functor::Substr, &[text, start, len]) => texts.substr(text, start, len),
            (Functor::ToString, &[number]) => texts.make_from_number(number as i32),
            (Functor::ToNumber, &[text]) => texts.read_number(text),
            (Functor::Strlen, &[text]) => Ok(texts.symbols.bytes(text).len() as Value),
            (Functor::Match, &[pattern, text]) => texts.is_match(pattern, text).map(Value::from),
            (Functor::Contains, &[part, text]) => {
                texts.count_as_read(arguments)?;
                Ok(texts.name(text).contains(texts.name(part)).into())
            }
            (Functor::First | Functor::Last, _) => {
                texts.count_as_read(arguments)?;
                let values = arguments.iter().copied();
                let chosen = match functor {
                    Functor::First => values.min_by_key(|&value| texts.name(value)),
                    _ => values.max_by_key(|&value| texts.name(value)),
                };
                Ok(chosen.unwrap_or_default())
            }
            _ => unreachable!("the checker has seen to the arguments of each functor"),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Texts<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Texts<'_> {
    fn name(&self, symbol: Value) -> &str {
        self.symbols.name(symbol)
    }

    fn cat(&mut self, parts: &[Value]) -> Result<Value, Fault> {
        let len = self.count_as_read(parts)?;
        self.make(len, |symbols| {
            let mut whole = String::with_capacity(len);
            for &part in parts {
                whole.push_str(symbols.name(part));
            }
            whole
        })
    }

    /// Positions count bytes. A negative one is past the end, as it is for Soufflé.
    fn substr(&mut self, text: Value, start: Value, len: Value) -> Result<Value, Fault> {
        let whole = self.symbols.bytes(text).len();
        let start = whole.min(start as usize);
        let len = (whole - start).min(len as usize);
        self.spend(len)?;
        self.make(len, |symbols| {
            String::from_utf8_lossy(&symbols.bytes(text)[start..start + len]).into_owned()
        })
    }

    fn make_from_number(&mut self, number: i32) -> Result<Value, Fault> {
        let text = number.to_string();
        self.make(text.len(), |_| text)
    }

    fn read_number(&mut self, text: Value) -> Result<Value, Fault> {
        self.count_as_read(&[text])?;
        let text = self.name(text);
        match text.trim().parse::<i32>() {
            Ok(number) => Ok(number as Value),
            Err(_) => Err(Fault::Invalid(format!("`{text}` is not a 32-bit number"))),
        }
    }

    fn is_match(&mut self, pattern: Value, text: Value) -> Result<bool, Fault> {
        self.count_as_read(&[pattern, text])?;
        if !self.patterns.contains_key(&pattern) {
            let source = self.name(pattern);
            // In the brackets that anchor it, `a)|(b` would pass for a pattern.
            let compiled = Regex::new(source)
                .and_then(|_| Regex::new(&format!("^(?:{source})$")))
                .map_err(|error| Fault::Invalid(format!("bad pattern `{source}`: {error}")))?;
            if self.patterns.len() == KEPT_PATTERNS {
                return Ok(compiled.is_match(self.name(text)));
            }
            self.patterns.insert(pattern, compiled);
        }
        Ok(self.patterns[&pattern].is_match(self.name(text)))
    }

    /// Makes room for a string of `len` bytes, and only then builds and interns it.
    fn make(&mut self, len: usize, build: impl FnOnce(&Symbols) -> String) -> Result<Value, Fault> {
        if !self.symbols.has_room_for(len) {
            return Err(Fault::Invalid(format!(
                "the strings that the rules make are over the limit of {} bytes",
                limits::SYMBOL_BYTES
            )));
        }
        // For a moment there is both the string and the interner's copy of it.
        self.charge_with(2 * len)?;
        let symbol = self.symbols.intern(&build(self.symbols));
        self.charge_with(0)?;
        Ok(symbol)
    }

    /// Sets the charge to the size of the symbols and `more` bytes.
    fn charge_with(&mut self, more: usize) -> Result<(), Overrun> {
        let bytes = self.symbols.size() + self.symbols.len() * SYMBOL_OVERHEAD_BYTES;
        self.charge.set(self.meter, bytes + more)
    }

    /// Spends the bytes of `symbols`, and gives their number.
    fn count_as_read(&mut self, symbols: &[Value]) -> Result<usize, Overrun> {
        let bytes = symbols
            .iter()
            .map(|&symbol| self.symbols.bytes(symbol).len())
            .sum();
        self.spend(bytes)?;
        Ok(bytes)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Overrun> {
        self.work += bytes;
        if self.work > TEXT_BETWEEN_CHECKS {
            self.work = 0;
            self.meter.check_time()?;
        }
        Ok(())
    }
}
