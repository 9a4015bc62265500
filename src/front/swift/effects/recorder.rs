//! Makes places for values, and records effects on them.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::effect::{Action, Effect, LentCopy, Moment};
use crate::front::swift::declarations::Declarations;
use crate::front::swift::places::{Keeper, PlaceId, Places, Storage};
use crate::front::swift::syntax::{ENTRY, Function, InstructionId, ValueId};
use crate::front::swift::values::Values;

pub struct Recorder<'f, 's> {
    pub function: &'f Function<'s>,
    pub values: &'f Values<'s>,
    pub declarations: &'f Declarations<'s>,
    pub places: Places<'s>,
    pub list: Vec<Effect>,
    pub lent: Vec<LentCopy>,
    /// What each value stands for. One that is trivial, or is not followed, has no place.
    pub place_of: IndexVec<ValueId, Option<PlaceId>>,
    /// What must have a value when the scope that a value opens is closed.
    pub due: FxHashMap<ValueId, SmallVec<[PlaceId; 2]>>,
    pub moment: Moment,
}

impl<'f, 's> Recorder<'f, 's> {
    pub fn new(
        function: &'f Function<'s>,
        values: &'f Values<'s>,
        declarations: &'f Declarations<'s>,
    ) -> Self {
        Self {
            function,
            values,
            declarations,
            places: Places::default(),
            list: Vec::new(),
            lent: Vec::new(),
            place_of: index_vec![None; function.values.len()],
            due: FxHashMap::default(),
            moment: Moment::Enter(ENTRY),
        }
    }

    pub fn push(&mut self, action: Action, place: PlaceId, value: ValueId) {
        self.list.push(Effect {
            moment: self.moment,
            action,
            place,
            value,
        });
    }

    /// Records an action on whatever `value` stands for.
    pub fn act(&mut self, action: Action, value: ValueId) {
        let Some(place) = self.place_of[value] else {
            return;
        };
        if self.places.is_kept(place) {
            // Another's value is always there, so only an attempt to take it is of interest.
            if matches!(action, Action::Consume | Action::End) {
                self.push(action, place, value);
            }
            for held in self.places.needed(place) {
                self.push(Action::Use, held, value);
            }
        } else if self.places[place].is_rest() && action != Action::Use {
            // The rest stands for many fields, and the action is on only one of them.
            self.push(Action::Modify, place, value);
        } else {
            self.push(action, place, value);
        }
    }

    /// Gives `value` a new place that lies in no other.
    pub fn root(&mut self, value: ValueId, storage: Storage) -> PlaceId {
        let place = self.places.root(value, storage);
        self.places[place].is_checked = self.values.fates[value].is_ended;
        self.place_of[value] = Some(place);
        place
    }

    /// Gives `value` a place with a new value in it.
    pub fn define(&mut self, value: ValueId) -> PlaceId {
        let place = self.root(value, Storage::Local);
        self.push(Action::Def, place, value);
        place
    }

    /// Makes `result` stand for what `source` does.
    pub fn alias(&mut self, source: ValueId, result: ValueId) {
        self.place_of[result] = self.place_of[source];
    }

    /// Makes `result` own what `source` stands for, under the same name.
    pub fn transfer(&mut self, action: Action, source: ValueId, result: ValueId) -> PlaceId {
        self.act(action, source);
        let name = self.path_of(source);
        let place = self.define(result);
        self.places[place].name = name.into();
        place
    }

    /// Gives `value` a place that `keeper` owns, and that needs `sources` alive.
    pub fn view(&mut self, value: ValueId, keeper: Keeper, sources: &[ValueId]) -> PlaceId {
        let sources: SmallVec<[PlaceId; 4]> =
            sources.iter().filter_map(|&it| self.place_of[it]).collect();
        let mut holds = SmallVec::<[PlaceId; 2]>::new();
        let mut is_volatile = false;
        for &source in &sources {
            holds.extend(self.places.needed(source));
            is_volatile |= self.places.root_of(source).is_volatile;
        }
        holds.sort_unstable();
        holds.dedup();

        let place = self.root(value, Storage::Kept(keeper));
        if let [source] = sources[..] {
            self.places[place].name = self.places.path(source).into();
        }
        let view = &mut self.places[place];
        view.holds = holds;
        view.is_volatile = is_volatile;
        view.is_move_only = self.values.origins[value].is_noncopyable;
        place
    }

    /// `consume` can end a borrowed binding that is not in memory. That needs a value of its own.
    pub fn own_if_ended(&mut self, value: ValueId) {
        if self.values.fates[value].is_ended
            && !self.values.origins[value].is_in_memory
            && self.place_of[value].is_some_and(|it| self.places.is_kept(it))
        {
            self.transfer(Action::Consume, value, value);
        }
    }

    /// What the program calls the place of `value`, or nothing.
    pub fn path_of(&self, value: ValueId) -> String {
        match self.place_of[value] {
            Some(place) => self.places.path(place),
            None => String::new(),
        }
    }

    /// Makes the place of `value` the variable that the instruction `id` declares.
    pub fn name(&mut self, value: ValueId, id: InstructionId) {
        let Some(place) = self.place_of[value] else {
            return;
        };
        // A parameter under `consume` has two places, one straight after the other.
        if place > 0 && self.places[place - 1].value == value {
            self.name_root(self.places[place - 1].root, id);
        }
        self.name_root(place, id);
    }

    /// A root keeps the first name that it is declared with.
    fn name_root(&mut self, place: PlaceId, id: InstructionId) {
        let name = self.function.instructions[id].subject;
        let place = &mut self.places[place];
        if !name.is_empty() && place.parent.is_none() && place.declaration.is_none() {
            place.name = name.into();
            place.declaration = Some(id);
        }
    }

    pub fn set_move_only(&mut self, place: PlaceId) {
        let root = self.places[place].root;
        self.places[place].is_move_only = true;
        self.places[root].is_checked = true;
    }
}
