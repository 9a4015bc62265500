//! The values of one program: few enough that joins succeed, and of any magnitude.

use fastrand::Rng;

use super::{Size, pick};
use crate::ast::{Type, Value};

pub struct Domain {
    numbers: Vec<Value>,
    symbols: Value,
}

impl Domain {
    /// Numbers come in runs, so that `x + 1` often names another. A run ends at or just past a
    /// power of two, where facts or arithmetic start to need another bit.
    pub fn random(rng: &mut Rng, size: Size) -> Domain {
        let count: Value = match size {
            Size::Small => rng.i32(2..=8),
            Size::Large => pick(rng, &[30, 64, 250, 1000, 3000]),
        };
        let bits = rng.u32(count.ilog2() + 1..=31);
        let limit = Value::MAX >> (31 - bits);
        let high = (limit - count + 1).wrapping_add(rng.i32(0..=1));
        let starts = match rng.u8(..10) {
            0..=2 => vec![0],
            3 | 4 => vec![high],
            5 | 6 => vec![0, high],
            7 => vec![-count / 2],
            8 => vec![-limit, 0, high],
            _ => vec![Value::MIN, -count / 2, Value::MAX - count + 1],
        };
        let number = |offset: Value| {
            let run = (offset * starts.len() as Value / count) as usize;
            starts[run].wrapping_add(offset)
        };
        Domain {
            numbers: (0..count).map(number).collect(),
            symbols: rng.i32(count.div_euclid(2)..=count),
        }
    }

    pub fn pick(&self, rng: &mut Rng, kind: Type) -> Value {
        match kind {
            Type::Number => pick(rng, &self.numbers),
            Type::Symbol => rng.i32(0..self.symbols),
        }
    }
}
