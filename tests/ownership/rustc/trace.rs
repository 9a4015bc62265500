//! Follows one path through an annotated function, and lists what Rust would print on it.

use std::collections::BTreeSet;
use std::str::Chars;

use super::generate::Variable;
use super::types::{Shape, Type};
use crate::program::{Block, Effect, Header, Place, Program};

pub struct Trace {
    pub events: Vec<String>,
    /// The names of those on the path.
    pub blocks: Vec<String>,
}

/// `script` has a digit for each choice, and any further one is 0.
pub fn follow(program: &Program, variables: &[Variable], script: &str) -> Trace {
    let mut run = Run {
        variables,
        script: script.chars(),
        variants: BTreeSet::new(),
        defined: BTreeSet::new(),
        events: Vec::new(),
    };
    for parameter in program.declared(Header::Params) {
        run.define(parameter);
    }
    let mut blocks = Vec::new();
    let mut block = &program.blocks[0];
    loop {
        blocks.push(block.name.clone());
        for statement in &block.statements {
            run.statement(statement);
        }
        let find = |name: &String| &program.blocks[program.block_index(name).expect("a block")];
        match run.next(&Vec::from_iter(block.targets().iter().map(find))) {
            Some(next) => block = next,
            None => {
                return Trace {
                    events: run.events,
                    blocks,
                };
            }
        }
    }
}

struct Run<'a> {
    variables: &'a [Variable],
    script: Chars<'a>,
    /// Those that hold.
    variants: BTreeSet<Place>,
    /// The leaves that have a value.
    defined: BTreeSet<Place>,
    events: Vec<String>,
}

impl Run<'_> {
    fn choose(&mut self) -> usize {
        let digit = self.script.next().and_then(|digit| digit.to_digit(10));
        digit.unwrap_or(0) as usize
    }

    fn next<'b>(&mut self, targets: &[&'b Block]) -> Option<&'b Block> {
        let tested = |block: &'b Block| {
            block
                .statements
                .iter()
                .map_while(|statement| match &statement[..] {
                    [Effect::Case { variant, .. }] => Some(variant),
                    _ => None,
                })
        };
        match targets {
            [] => None,
            [only] => Some(only),
            [first, ..] if tested(first).next().is_none() => Some(targets[self.choose()]),
            arms => {
                let fits =
                    |arm: &&&'b Block| tested(arm).all(|variant| self.variants.contains(variant));
                Some(arms.iter().find(fits).expect("an arm that fits"))
            }
        }
    }

    fn statement(&mut self, effects: &[Effect]) {
        for effect in effects {
            for place in effect.places() {
                match effect {
                    Effect::Use(_) => self.events.push("use".to_owned()),
                    Effect::Consume(_) => {
                        self.events.push("consume".to_owned());
                        self.lower_flags(place);
                    }
                    Effect::Destroy(_) => self.destroy(place),
                    Effect::DestroyIfHeld(_) if self.is_held(place) => self.destroy(place),
                    Effect::Def(_) => self.define(place),
                    _ => {}
                }
            }
        }
    }

    fn type_of(&self, place: &Place) -> &'static Type {
        let variable = self
            .variables
            .iter()
            .find(|variable| variable.place.contains(place));
        let mut of = variable.expect("a variable").of;
        for field in place.0.split('.').skip(1) {
            of = of
                .parts
                .iter()
                .find(|(name, _)| *name == field)
                .expect("a field")
                .1;
        }
        of
    }

    fn is_held(&self, place: &Place) -> bool {
        self.defined.iter().any(|leaf| place.contains(leaf))
    }

    fn lower_flags(&mut self, place: &Place) {
        self.defined.retain(|other| !place.contains(other));
    }

    fn define(&mut self, place: &Place) {
        let of = self.type_of(place);
        // Defining part of a place with a deinit releases the old part, with no row.
        if place
            .parent()
            .is_some_and(|parent| self.type_of(&parent).shape == Shape::Printing)
        {
            self.destroy(place);
        }
        self.lower_flags(place);
        self.variants
            .retain(|variant| !place.strictly_contains(variant));

        self.create(place, of);
    }

    fn create(&mut self, place: &Place, of: &Type) {
        self.defined
            .extend(of.parts.is_empty().then(|| place.clone()));
        let mut parts = of.parts;
        if of.shape == Shape::Enum {
            let chosen = self.choose();
            parts = &parts[chosen..=chosen];
            self.variants.insert(place.field(parts[0].0));
        }
        for (name, part) in parts {
            self.create(&place.field(name), part);
        }
    }

    /// As the drop glue of its type does. It looks at no flag, so a double destroy is printed.
    fn destroy(&mut self, place: &Place) {
        let of = self.type_of(place);
        if of.shape == Shape::Printing {
            self.events.push(place.0.clone());
        }
        for (name, _) in of.parts {
            if of.shape != Shape::Enum || self.variants.contains(&place.field(name)) {
                self.destroy(&place.field(name));
            }
        }
        self.lower_flags(place);
    }
}
