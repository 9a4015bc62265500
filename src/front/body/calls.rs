//! The functions that a body calls, and its calls with their arguments.

use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use super::effect::{Effect, Function, Mode};
use crate::facts::schema::{self, DeclaredMode, Place};

#[derive(Default)]
pub struct Callees {
    by_id: FxHashMap<Function, Callee>,
}

pub struct Callee {
    pub name: schema::Function,
    /// The written mode of each parameter.
    pub modes: Vec<Option<Mode>>,
}

/// A call of a function that is declared.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The position of its `Call` among the effects.
    pub position: usize,
    pub id: Function,
    pub callee: &'a Callee,
    /// The effects that are its arguments.
    pub written: &'a [Effect<Place>],
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub place: Place,
    /// Which parameter it is for.
    pub index: usize,
    /// The written mode of that.
    pub mode: Option<Mode>,
    pub is_copy: bool,
}

impl Callees {
    /// Declaring a function again adds no row.
    pub fn add(
        &mut self,
        facts: &mut Database,
        id: Function,
        name: schema::Function,
        modes: &[Option<Mode>],
    ) {
        if self.contains(id) {
            return;
        }
        for (index, mode) in (0..).zip(modes) {
            if let Some(mode) = mode {
                let mode = schema::Mode(facts.symbols.intern(mode.name()));
                facts.add(DeclaredMode {
                    callee: name,
                    index,
                    mode,
                });
            }
        }
        let modes = modes.to_vec();
        self.by_id.insert(id, Callee { name, modes });
    }

    pub fn contains(&self, id: Function) -> bool {
        self.by_id.contains_key(&id)
    }

    pub fn calls_in<'a>(&'a self, effects: &'a [Effect<Place>]) -> impl Iterator<Item = Call<'a>> {
        effects.iter().enumerate().filter_map(|(position, effect)| {
            let Effect::Call(id) = *effect else {
                return None;
            };
            let rest = &effects[position + 1..];
            let count = rest.iter().take_while(|next| next.is_argument()).count();
            Some(Call {
                position,
                id,
                callee: self.by_id.get(&id)?,
                written: &rest[..count],
            })
        })
    }
}

impl<'a> Call<'a> {
    /// Those that have a parameter.
    pub fn arguments(self) -> impl Iterator<Item = Argument> + 'a {
        let pairs = self.written.iter().zip(&self.callee.modes).enumerate();
        pairs.filter_map(|(index, (&effect, &mode))| {
            Some(Argument {
                place: effect.subject()?,
                index,
                mode,
                is_copy: matches!(effect, Effect::CopiedArgument(_)),
            })
        })
    }

    /// The arguments that it changes in place.
    pub fn changed(self) -> impl Iterator<Item = Argument> + 'a {
        let is_inout = |argument: &Argument| argument.mode == Some(Mode::Inout);
        self.arguments().filter(is_inout)
    }

    /// The position of an argument among the effects.
    pub fn position_of(self, argument: Argument) -> usize {
        self.position + 1 + argument.index
    }
}
