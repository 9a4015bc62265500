//! Chooses the type of a row at run time, and moves to a wider one when a rule needs it.

use super::budget::Overrun;
use super::meter::Meter;
use super::row::{Layout, Row, Wide};
use super::store::Store;
use crate::language::Program;

pub enum AnyStore {
    Narrow(Store<u64>),
    Medium(Store<u128>),
    Wide(Store<Wide>),
}

/// Evaluates `$body` with `$store` as the store inside `$any`, whatever its type of row.
macro_rules! with_store {
    ($any:expr, $store:ident => $body:expr) => {
        match $any {
            AnyStore::Narrow($store) => $body,
            AnyStore::Medium($store) => $body,
            AnyStore::Wide($store) => $body,
        }
    };
}
pub(super) use with_store;

impl AnyStore {
    /// An empty store, with the narrowest rows that have room for `columns`.
    pub fn new(program: &Program, columns: usize, layout: Layout) -> Self {
        if columns <= u64::capacity(layout) {
            Self::Narrow(Store::new(program, layout))
        } else if columns <= u128::capacity(layout) {
            Self::Medium(Store::new(program, layout))
        } else {
            Self::Wide(Store::new(program, layout))
        }
    }

    /// Repacks the relations into rows of at least `columns` columns of at least `bits` bits.
    /// If they do not fit in the budget, they stay as they are.
    pub fn widen(
        &mut self,
        program: &Program,
        columns: usize,
        bits: u32,
        meter: &Meter,
    ) -> Result<(), Overrun> {
        *self = with_store!(self, old => {
            old.drop_indexes();
            let columns = columns.max(old.widest(program));
            let mut wider = Self::new(program, columns, old.layout.at_least(bits));
            with_store!(&mut wider, new => new.copy_from(old, program, meter))?;
            wider
        });
        Ok(())
    }
}
