//! Seeded random modules: their variables and their control flow.

use super::profile::Profile;
use crate::builder::Builder;
use crate::dice::Dice;
use crate::module::{Function, Module, Signatures};
use crate::program::{Effect, Exit, Header, Place, Program};

const PARAMETERS: [&str; 3] = ["p", "ps", "o"];
const LOCALS: [&str; 4] = ["x", "g", "xs", "h"];
const FIELDS: [&str; 3] = ["a", "0", "ab"];
const VARIANTS: [&str; 3] = ["A", "B", "AB"];

/// A module with any number of ownership errors.
pub fn draft(profile: &Profile, dice: &mut Dice) -> Module {
    let mut module = Module::default();
    let bodies = 1 + dice
        .below(profile.functions)
        .max(dice.below(profile.functions));
    for index in 0..bodies + 2 {
        let body = signature(profile, dice, index >= bodies);
        let name = format!("f{index}");
        module.functions.push(Function { name, body });
    }
    let signatures = module.signatures(|_, _| false);
    for function in &mut module.functions[..bodies] {
        let writer = Writer {
            profile,
            dice,
            signatures: &signatures,
            program: function.body.clone(),
            builder: Builder::new(),
            places: Vec::new(),
            scoped: Vec::new(),
            defined: Vec::new(),
            known: Vec::new(),
            set_references: Vec::new(),
            holders: Vec::new(),
            jumps: Vec::new(),
        };
        function.body = writer.body();
    }
    dice.shuffle(&mut module.functions);
    module
}

fn signature(profile: &Profile, dice: &mut Dice, is_declaration: bool) -> Program {
    let count = dice
        .below(profile.parameters + 1)
        .max(dice.below(profile.parameters + 1));
    let mut program = Program::default();
    for &name in &PARAMETERS[..if is_declaration { count.max(2) } else { count }] {
        program.declare(Header::Params, name.into());
        if is_declaration || dice.chance(profile.written_modes) {
            let modes = [
                (Header::Owned, 3),
                (Header::Borrowed, 2),
                (Header::Inout, 4),
            ];
            program.declare(dice.weighted(&modes), name.into());
        }
    }
    program
}

/// Writes one body. What it remembers of the path so far only makes errors rarer.
pub struct Writer<'a> {
    pub profile: &'a Profile,
    pub dice: &'a mut Dice,
    pub signatures: &'a Signatures,
    pub program: Program,
    pub builder: Builder,
    /// The variables and all their parts.
    pub places: Vec<Place>,
    pub scoped: Vec<Place>,
    pub defined: Vec<Place>,
    pub known: Vec<Place>,
    pub set_references: Vec<Place>,
    pub holders: Vec<Place>,
    /// The blocks that a `break` or a `continue` goes to.
    jumps: Vec<usize>,
}

impl Writer<'_> {
    fn body(mut self) -> Program {
        self.defined = self.program.declared(Header::Params).cloned().collect();
        let locals = &LOCALS[..self.profile.locals - self.dice.below(2)];
        let mut variables = self.defined.clone();
        variables.extend(locals.iter().map(|&name| Place::from(name)));
        for variable in &variables {
            self.grow(variable.clone(), self.profile.depth);
            let is_callers =
                self.is_in(Header::Borrowed, variable) || self.is_in(Header::Inout, variable);
            if !is_callers && self.dice.chance(self.profile.scoped) {
                self.scoped.push(variable.clone());
            }
        }
        for &local in locals {
            if self.defined.is_empty() || self.dice.chance(70) {
                self.define(local.into());
            }
        }
        self.sequence(self.profile.length);
        self.end_scopes(0);
        if self.dice.chance(40) {
            self.statement();
        }
        self.program.blocks = self.builder.blocks;
        if self.dice.chance(20) {
            self.dice.shuffle(&mut self.program.blocks[1..]);
        }
        self.program
    }

    pub fn is_in(&self, header: Header, place: &Place) -> bool {
        self.program
            .declared(header)
            .any(|outer| outer.contains(place))
    }

    fn grow(&mut self, place: Place, depth: usize) {
        let is_variable = place.parent().is_none();
        self.places.push(place.clone());
        if self.dice.chance(self.profile.move_only) {
            self.program.declare(Header::MoveOnly, place.clone());
        }
        if depth == 0 || !self.dice.chance(if is_variable { 55 } else { 35 }) {
            if !is_variable {
                self.program.declare(Header::Fields, place);
            }
            return;
        }
        if self.dice.chance(12) {
            self.program.declare(Header::HasDeinit, place.clone());
        }
        let mut names = FIELDS;
        if self.dice.chance(self.profile.enums) {
            self.program.declare(Header::Enum, place.clone());
            names = VARIANTS;
        }
        for name in &names[..self.dice.weighted(&[(1, 1), (2, 8), (3, 1)])] {
            self.grow(place.field(name), depth - 1);
        }
    }

    fn define(&mut self, variable: Place) {
        self.builder.push(vec![Effect::Def(vec![variable.clone()])]);
        self.defined.push(variable);
    }

    /// Ends the scoped variables from the `first` that was defined, mostly in reverse.
    fn end_scopes(&mut self, first: usize) {
        let mut ended = self.defined.split_off(first);
        ended.retain(|variable| self.scoped.contains(variable));
        ended.reverse();
        if self.dice.chance(25) {
            self.dice.shuffle(&mut ended);
        }
        while !ended.is_empty() {
            let count = 1 + self.dice.below(ended.len());
            self.builder
                .push(vec![Effect::End(ended.drain(..count).collect())]);
        }
    }

    fn sequence(&mut self, length: usize) {
        let mut left = 1 + self.dice.below(length + 1).max(self.dice.below(length + 1));
        while left > 0 {
            let size = if self.dice.chance(35) {
                1 + self.dice.below(left)
            } else {
                1
            };
            left -= size;
            if size == 1 {
                self.statement();
            } else if self.matches(size) {
                continue;
            } else if self.dice.chance(30) {
                self.repeat(size);
            } else if self.dice.chance(25) {
                self.scope(size);
            } else {
                self.branch(vec![None, None], size);
            }
        }
    }

    fn scope(&mut self, size: usize) {
        let first = self.defined.len();
        for variable in self.places.clone() {
            if variable.parent().is_none()
                && !self.defined.contains(&variable)
                && self.dice.chance(60)
            {
                self.define(variable);
            }
        }
        self.sequence(size - 1);
        self.end_scopes(first);
    }

    /// Writes a match, if it finds an enum.
    fn matches(&mut self, size: usize) -> bool {
        let mut enums = Vec::from_iter(self.program.declared(Header::Enum).cloned());
        enums.retain(|of| self.is_within_reach(of));
        let Some(of) = self.dice.pick(&enums).filter(|_| self.dice.chance(70)) else {
            return false;
        };
        let variants = self
            .places
            .iter()
            .filter(|place| place.parent().as_ref() == Some(&of));
        let mut arms = Vec::from_iter(variants.cloned().map(Some));
        // A default arm.
        if self.dice.chance(20) {
            arms[0] = None;
        }
        self.branch(arms, size + 2);
        true
    }

    /// Each arm starts with a `case` of its variant, if it has one.
    fn branch(&mut self, variants: Vec<Option<Place>>, size: usize) {
        let arms = self.builder.fork(variants.len());
        let join = self.builder.block();
        let falls_through = self.dice.below(arms.len());
        let known = self.known.clone();
        for (index, variant) in variants.into_iter().enumerate() {
            self.builder.current = arms[index];
            if let Some(variant) = variant {
                self.case(variant);
            }
            if self.dice.chance(85) {
                self.scope(size.div_ceil(arms.len()));
            }
            if index == falls_through || self.dice.chance(65) {
                self.builder.goto(&[join]);
            } else {
                self.leave();
            }
            self.known.clone_from(&known);
        }
        self.builder.current = join;
    }

    /// Returns, stops, or jumps out of a loop or to any block at all.
    fn leave(&mut self) {
        let anywhere = self.dice.below(self.builder.blocks.len());
        match self.dice.pick(&self.jumps) {
            Some(to) if self.dice.chance(60) => self.builder.goto(&[to]),
            _ if self.dice.chance(15) => self.builder.goto(&[anywhere]),
            _ if self.dice.chance(20) => {
                self.builder.blocks[self.builder.current].exit = Exit::Unreachable;
            }
            _ => {}
        }
    }

    fn repeat(&mut self, size: usize) {
        let (head, exit) = (self.builder.block(), self.builder.block());
        if self.dice.chance(50) {
            self.builder.goto(&[head]);
        } else {
            self.builder.goto(&[head, exit]);
        }
        self.builder.current = head;
        self.jumps.extend([head, exit]);
        self.scope(size);
        self.jumps.truncate(self.jumps.len() - 2);
        self.builder.goto(&[head, exit]);
        self.builder.current = exit;
    }
}
