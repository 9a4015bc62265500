//! The statements of a random module. None of them is an input error.

use super::generate::Writer;
use super::profile::Action;
use crate::program::{Consumed, Effect, Header, Place, Statement};

const SHARED: [&str; 2] = ["s", "t"];
const EXCLUSIVE: [&str; 2] = ["r", "q"];

fn is_shared(reference: &Place) -> bool {
    SHARED.contains(&reference.root())
}

impl Writer<'_> {
    pub fn statement(&mut self) {
        let mut statement = Vec::new();
        match self.dice.weighted(self.profile.actions) {
            Action::End => {
                let ended = self.dice.pick(&self.scoped);
                statement.extend(ended.map(|variable| Effect::End(vec![variable])));
            }
            Action::Destroy => statement.push(Effect::Destroy(vec![self.place()])),
            action => {
                self.effect(action, &mut statement);
                self.more_effects(&mut statement);
            }
        }
        self.builder.push(statement);
    }

    pub fn case(&mut self, variant: Place) {
        self.known
            .retain(|other| other.parent() != variant.parent());
        self.known.push(variant.clone());
        let mut statement = vec![Effect::case(variant)];
        self.more_effects(&mut statement);
        self.builder.push(statement);
    }

    fn more_effects(&mut self, statement: &mut Statement) {
        while self.dice.chance(22) {
            let action = self.dice.weighted(self.profile.actions);
            self.effect(action, statement);
        }
    }

    fn effect(&mut self, action: Action, statement: &mut Statement) {
        match action {
            Action::End | Action::Destroy => {}
            Action::Use => statement.push(Effect::Use(vec![self.place()])),
            Action::Consume => statement.push(Effect::Consume(vec![self.place().into()])),
            Action::Def => {
                let place = self.place();
                self.def(&place, statement);
            }
            Action::Borrow => drop(self.borrow(statement)),
            Action::UseReference => match self.dice.pick(&self.set_references) {
                Some(reference) => statement.push(Effect::Use(vec![reference])),
                None => drop(self.borrow(statement)),
            },
            Action::Hold => self.hold(statement),
            Action::Call => self.call(statement),
        }
    }

    /// Defines the place, unless that is an input error.
    fn def(&mut self, place: &Place, statement: &mut Statement) -> bool {
        let overlaps = |effect: &Effect| match effect {
            Effect::Def(places) => places.iter().any(|other| other.overlaps(place)),
            _ => false,
        };
        let can = !self.is_in(Header::Borrowed, place) && !statement.iter().any(overlaps);
        statement.extend(can.then(|| Effect::Def(vec![place.clone()])));
        can
    }

    /// Returns the reference that it sets.
    fn borrow(&mut self, statement: &mut Statement) -> Place {
        let target = match self.dice.pick(&self.set_references) {
            Some(reference) if self.dice.chance(30) => reference,
            _ => self.place(),
        };
        let is_exclusive = self.can_change(&target) && self.dice.chance(50);
        let names = if is_exclusive { EXCLUSIVE } else { SHARED };
        let set = Place::from(names[self.dice.below(names.len())]);
        let reference = set.clone();
        statement.push(match is_exclusive {
            true => Effect::BorrowMut { reference, target },
            false => Effect::Borrow { reference, target },
        });
        self.set_references.push(set.clone());
        set
    }

    fn hold(&mut self, statement: &mut Statement) {
        let source = match (
            self.dice.pick(&self.holders),
            self.dice.pick(&self.set_references),
        ) {
            (Some(holder), _) if self.dice.chance(25) => {
                let consume = Effect::Consume(vec![holder.clone().into()]);
                statement.extend(self.dice.chance(75).then_some(consume));
                holder
            }
            (_, Some(reference)) if self.dice.chance(35) => reference,
            _ => {
                let mut before = Vec::new();
                let reference = self.borrow(&mut before);
                self.builder.push(before);
                reference
            }
        };
        let mut holder = self.place();
        if self.dice.chance(70) {
            holder = holder.root().into();
        }
        if self.def(&holder, statement) {
            self.holders.push(holder.root().into());
            statement.push(Effect::Holds { holder, source });
        }
    }

    fn call(&mut self, statement: &mut Statement) {
        let index = self.dice.below(self.signatures.len());
        let (callee, parameters) = self.signatures.iter().nth(index).expect("a function");
        let mut arguments: Vec<Consumed> = Vec::new();
        for parameter in parameters {
            let mut place = self.place();
            for _ in 0..3 {
                let is_taken = arguments.iter().any(|other| other.place.overlaps(&place));
                if is_taken || (parameter.mode == Header::Inout && !self.can_change(&place)) {
                    place = self.place();
                }
            }
            if parameter.mode != Header::Owned && self.dice.chance(20) {
                place = self.dice.pick(&self.set_references).unwrap_or(place);
            }
            if parameter.mode == Header::Inout && !self.can_change(&place) {
                return;
            }
            arguments.push(place.into());
        }
        let changed = parameters
            .iter()
            .position(|parameter| parameter.mode == Header::Inout);
        let changed = changed.map(|index| Place::from(arguments[index].place.root()));
        let callee = callee.clone();
        statement.push(Effect::Call { callee, arguments });
        // A result that borrows from what the callee has changed.
        if let Some(source) = changed.filter(|_| self.dice.chance(20)) {
            let holder = Place::from(self.place().root());
            if self.def(&holder, statement) {
                self.holders.push(holder.clone());
                statement.push(Effect::Holds { holder, source });
            }
        }
    }

    fn can_change(&self, place: &Place) -> bool {
        !is_shared(place) && !self.is_in(Header::Borrowed, place)
    }

    /// Whether its variable is defined, and each variant around it known.
    pub fn is_within_reach(&self, place: &Place) -> bool {
        let is_open = |outer: Place| {
            let is_enum = |of: Place| self.program.declared(Header::Enum).any(|e| *e == of);
            self.known.contains(&outer) || !outer.parent().is_some_and(is_enum)
        };
        self.defined.iter().any(|variable| variable.contains(place))
            && place.prefixes().all(is_open)
    }

    /// Mostly one within reach. Those in a known variant and holders are favoured.
    fn place(&mut self) -> Place {
        let favoured = match self.dice.below(10) {
            0..4 => self.known.last().cloned(),
            4..6 => self.dice.pick(&self.holders),
            _ => None,
        };
        let outer = favoured.or_else(|| self.dice.pick(&self.defined));
        let mut places = self.places.clone();
        if let Some(outer) = outer.filter(|_| self.dice.chance(97)) {
            if self.dice.chance(25) {
                return outer;
            }
            places.retain(|place| {
                *place == outer || (outer.contains(place) && self.is_within_reach(place))
            });
        }
        self.dice.pick(&places).expect("a body has a variable")
    }
}
