//! Seeded random programs. They may have ownership errors, but never an input error.

use crate::dice::Dice;
use crate::program::{Block, Consumed, Effect, Exit, Header, Place, Program, Statement};

/// What kind of program to make. Counts are upper bounds and chances are percentages.
pub struct Profile {
    pub name: &'static str,
    blocks: usize,
    statements: usize,
    variables: usize,
    /// How deep fields nest.
    depth: usize,
    references: usize,
    /// The chance that an effect sets or reads a reference.
    reference_effect: u8,
    /// The chance that a place is declared move-only.
    move_only: u8,
    /// The chance that the entry block starts by setting a given local or reference.
    initialised: u8,
}

pub const WHOLE_VARIABLES: Profile = Profile {
    name: "whole variables",
    blocks: 7,
    statements: 4,
    variables: 3,
    depth: 0,
    references: 0,
    reference_effect: 0,
    move_only: 30,
    initialised: 70,
};

pub const FIELDS: Profile = Profile {
    name: "fields",
    variables: 2,
    depth: 3,
    move_only: 12,
    ..WHOLE_VARIABLES
};

pub const REFERENCES: Profile = Profile {
    name: "references",
    references: 3,
    reference_effect: 65,
    move_only: 15,
    initialised: 90,
    ..WHOLE_VARIABLES
};

pub const EVERYTHING: Profile = Profile {
    name: "everything",
    blocks: 9,
    statements: 4,
    variables: 4,
    depth: 2,
    references: 3,
    reference_effect: 35,
    move_only: 15,
    initialised: 75,
};

/// Most of these programs have no error, so the checker can run them.
pub const MOSTLY_VALID: Profile = Profile {
    name: "mostly valid",
    move_only: 1,
    initialised: 99,
    ..EVERYTHING
};

pub const PROFILES: [&Profile; 5] = [
    &WHOLE_VARIABLES,
    &FIELDS,
    &REFERENCES,
    &EVERYTHING,
    &MOSTLY_VALID,
];

// One name starts with another, so that a prefix of the text is not mistaken for a parent.
const VARIABLES: [&str; 4] = ["x", "y", "xs", "p"];
const FIELD_NAMES: [&str; 3] = ["a", "0", "ab"];
const REFERENCE_NAMES: [&str; 3] = ["r", "s", "t"];

pub fn generate(profile: &Profile, seed: u64) -> Program {
    let mut generator = Generator {
        profile,
        dice: Dice::new(seed),
        variables: Vec::new(),
        references: Vec::new(),
    };
    generator.declare();
    Program {
        headers: generator.headers(),
        blocks: generator.blocks(),
    }
}

struct Variable {
    /// The variable itself, then its parts.
    places: Vec<Place>,
    parameter: Option<Header>,
}

struct Generator<'a> {
    profile: &'a Profile,
    dice: Dice,
    variables: Vec<Variable>,
    references: Vec<Place>,
}

impl Generator<'_> {
    fn declare(&mut self) {
        for name in &VARIABLES[..=self.dice.below(self.profile.variables)] {
            let mut places = Vec::new();
            self.grow(Place::from(*name), self.profile.depth, &mut places);
            let kinds = [
                Header::Owned,
                Header::Owned,
                Header::Borrowed,
                Header::Inout,
            ];
            let parameter = kinds.get(self.dice.below(8)).copied();
            self.variables.push(Variable { places, parameter });
        }
        let names = &REFERENCE_NAMES[..self.dice.below(self.profile.references + 1)];
        self.references = names.iter().map(|&name| name.into()).collect();
    }

    fn grow(&mut self, place: Place, depth: usize, places: &mut Vec<Place>) {
        let has_fields = if places.is_empty() { 70 } else { 35 };
        places.push(place.clone());
        if depth > 0 && self.dice.chance(has_fields) {
            for field in &FIELD_NAMES[..[1, 2, 2, 3][self.dice.below(4)]] {
                self.grow(Place(format!("{place}.{field}")), depth - 1, places);
            }
        }
    }

    fn headers(&mut self) -> Vec<(Header, Vec<Place>)> {
        let mut headers = Vec::from(Header::PLAIN.map(|header| (header, self.header(header))));
        headers.retain(|(_, places)| !places.is_empty());
        self.dice.shuffle(&mut headers);
        headers
    }

    fn header(&mut self, header: Header) -> Vec<Place> {
        let variables = self.variables.iter();
        let mut places: Vec<Place> = variables.clone().flat_map(|v| v.places.clone()).collect();
        match header {
            Header::Owned | Header::Borrowed | Header::Inout => {
                let parameters = variables.filter(|v| v.parameter == Some(header));
                places = parameters.map(|v| v.places[0].clone()).collect();
            }
            Header::Enum | Header::Params => places.clear(),
            Header::MoveOnly => places.retain(|_| self.dice.chance(self.profile.move_only)),
            Header::Fields => places.retain(|place| place.0.contains('.') && self.dice.chance(25)),
            Header::HasDeinit => {
                let all = places.clone();
                places.retain(|place| {
                    let has_fields = all.iter().any(|other| place.strictly_contains(other));
                    self.dice.chance(if has_fields { 25 } else { 3 })
                });
            }
        }
        places
    }

    fn blocks(&mut self) -> Vec<Block> {
        let count = 1 + self.dice.below(self.profile.blocks);
        let mut blocks = Vec::new();
        for index in 0..count {
            let mut statements = if index == 0 {
                self.prologue()
            } else {
                Vec::new()
            };
            for _ in 0..self.dice.below(self.profile.statements + 1) {
                statements.push(self.statement());
            }
            let (name, exit) = (format!("B{index}"), self.exit(index, count));
            blocks.push(Block {
                name,
                statements,
                exit,
            });
        }
        // Only the entry's position has a meaning.
        if self.dice.chance(25) {
            self.dice.shuffle(&mut blocks[1..]);
        }
        blocks
    }

    fn prologue(&mut self) -> Vec<Statement> {
        let locals = self.variables.iter().filter(|v| v.parameter.is_none());
        let locals: Vec<Place> = locals.map(|v| v.places[0].clone()).collect();
        let mut effects: Vec<Effect> = locals.into_iter().map(|v| Effect::Def(vec![v])).collect();
        for reference in self.references.clone() {
            let target = self.place();
            effects.push(Effect::Borrow { reference, target });
        }
        effects.retain(|_| self.dice.chance(self.profile.initialised));
        effects.into_iter().map(|effect| vec![effect]).collect()
    }

    /// Mostly forwards, so that most blocks are reached and most bodies can return.
    fn exit(&mut self, index: usize, count: usize) -> Exit {
        let later = count - index - 1;
        if self.dice.chance(if later == 0 { 80 } else { 10 }) {
            return if self.dice.chance(20) {
                Exit::Unreachable
            } else {
                Exit::Return
            };
        }
        let mut targets = Vec::new();
        for nth in 0..[1, 1, 2, 2, 2, 3][self.dice.below(6)] {
            let target = if later == 0 || self.dice.chance(if nth == 0 { 8 } else { 35 }) {
                self.dice.below(count)
            } else if nth == 0 && self.dice.chance(70) {
                index + 1
            } else {
                index + 1 + self.dice.below(later)
            };
            targets.push(format!("B{target}"));
        }
        Exit::Goto(targets)
    }

    fn statement(&mut self) -> Statement {
        let mut statement = Vec::new();
        if self.dice.chance(4) {
            return statement;
        }
        if self.references.len() > 1 && self.dice.chance(4) {
            let (first, second) = (&self.references[0], &self.references[1]);
            for (reference, target) in [(first, second), (second, first)] {
                let (reference, target) = (reference.clone(), target.clone());
                statement.push(Effect::Borrow { reference, target });
            }
        }
        for _ in 0..self.dice.few() {
            let effect =
                if !self.references.is_empty() && self.dice.chance(self.profile.reference_effect) {
                    self.reference_effect(&statement)
                } else {
                    self.value_effect(&statement)
                };
            statement.extend(effect);
        }
        statement
    }

    fn value_effect(&mut self, statement: &Statement) -> Option<Effect> {
        let places: Vec<Place> = (0..self.dice.few()).map(|_| self.place()).collect();
        match self.dice.below(10) {
            0..3 => self.def(places, statement),
            3..6 => Some(Effect::Use(places)),
            _ => Some(Effect::Consume(
                places.into_iter().map(Consumed::from).collect(),
            )),
        }
    }

    /// Defines those of `places` that it is no input error to define.
    fn def(&self, places: Vec<Place>, statement: &Statement) -> Option<Effect> {
        let borrowed = self
            .variables
            .iter()
            .filter(|v| v.parameter == Some(Header::Borrowed));
        let defs = statement
            .iter()
            .filter(|effect| matches!(effect, Effect::Def(_)));
        let mut barred: Vec<&Place> = defs.flat_map(Effect::places).collect();
        barred.extend(borrowed.map(|v| &v.places[0]));
        let mut defined = Vec::new();
        for place in &places {
            if !barred.iter().any(|other| other.overlaps(place)) {
                barred.push(place);
                defined.push(place.clone());
            }
        }
        (!defined.is_empty()).then_some(Effect::Def(defined))
    }

    /// A statement sets a reference at most once.
    fn reference_effect(&mut self, statement: &Statement) -> Option<Effect> {
        let reference = self.reference();
        let target = match self.dice.below(10) {
            0..4 => return Some(Effect::Use(vec![reference])),
            4 => return Some(Effect::Use(vec![reference, self.place()])),
            5 | 6 => self.reference(),
            _ => self.place(),
        };
        let sets = |effect: &Effect| match effect {
            Effect::Borrow { reference: set, .. } => *set == reference,
            _ => false,
        };
        (!statement.iter().any(sets)).then_some(Effect::Borrow { reference, target })
    }

    fn place(&mut self) -> Place {
        let variable = self.dice.below(self.variables.len());
        let parts = self.variables[variable].places.len();
        let part = if self.dice.chance(25) {
            0
        } else {
            self.dice.below(parts)
        };
        self.variables[variable].places[part].clone()
    }

    fn reference(&mut self) -> Place {
        let index = self.dice.below(self.references.len());
        self.references[index].clone()
    }
}
