//! Turns blocks, places and effects into facts.

use std::fmt;

use itertools::Itertools;
use ownlog_datalog::data::{Database, Symbols};
use smallvec::SmallVec;

use super::effect::{Access, Effect, Function, Mode, Property, operands};
use super::layout::{BlockId, Layout, Statement};
use super::references::References;
use crate::facts::Nesting;
use crate::facts::schema::{
    self, BodyName, CfgEdge, ChildPath, ConsumeAt, CopyAt, DeadEnd, DefAt, DestroyAt, Entry, Loan,
    LoanOf, ParameterIndex, Place, Point, StartPoint, UseAt,
};

/// The facts of a body while they are being made. References are declared before all else.
///
/// It refuses only what the facts would not show. The rest is for [`validate`](super::validate()).
pub struct Builder {
    /// For symbols, and for the rows that only one front end has.
    pub facts: Database,
    layout: Layout,
    nesting: Nesting,
    references: References,
}

/// The facts of a body, and where its points stand.
pub struct Built {
    pub facts: Database,
    pub layout: Layout,
}

/// Why a place cannot be used as it is. Its text completes a sentence that starts with the place.
#[derive(Clone, Copy, Debug)]
pub enum Misuse {
    FieldOfReference,
    ReferenceAsField,
    PropertyOfReference,
    ReferenceAsValue,
    DefinedTwice,
}

/// What a misuse is said of.
#[derive(Clone, Copy, Debug)]
pub enum Culprit {
    Place(Place),
    Callee(Function),
}

/// A loan that a statement issues.
#[derive(Clone, Copy, Debug)]
pub struct NewLoan {
    /// The reference or the holder that gets it.
    pub receiver: Place,
    /// Which of the loans that the receiver gets in this statement it is, counted from 1.
    pub number: usize,
}

/// A misuse in one effect.
#[derive(Clone, Copy, Debug)]
pub struct MisusedEffect {
    /// The position of the effect in its statement.
    pub index: usize,
    pub culprit: Culprit,
    pub misuse: Misuse,
}

impl Builder {
    /// `layout` must have a block, and its points must be symbols of `facts`.
    pub fn new(mut facts: Database, layout: Layout) -> Self {
        facts.add(Entry {
            point: layout.first(BlockId::new(0)).start,
        });
        Self {
            facts,
            layout,
            nesting: Nesting::default(),
            references: References::default(),
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Makes `variable` a reference. The subject of each borrow must be one.
    pub fn reference(&mut self, variable: Place, _access: Access) {
        let entry = self.layout.first(BlockId::new(0)).start;
        self.references.declare(&mut self.facts, variable, entry);
    }

    /// Makes `child` a field of `parent`. Saying so again adds no row.
    pub fn field(&mut self, parent: Place, child: Place) -> Result<(), Misuse> {
        if self.nesting.parent(child) == Some(parent) {
            return Ok(());
        }
        if self.references.contains(parent) {
            return Err(Misuse::FieldOfReference);
        }
        if self.references.contains(child) {
            return Err(Misuse::ReferenceAsField);
        }
        self.nesting.add(child, parent);
        self.facts.add(ChildPath { child, parent });
        Ok(())
    }

    pub fn property(&mut self, place: Place, property: Property) -> Result<(), Misuse> {
        if self.references.contains(place) {
            return Err(Misuse::PropertyOfReference);
        }
        self.facts.push(property.table(), &[place.0]);
        Ok(())
    }

    /// Gives the body the name by which others call it.
    pub fn name(&mut self, function: schema::Function) {
        self.facts.add(BodyName { function });
    }

    /// Makes `root` the next parameter.
    pub fn parameter(&mut self, root: Place) -> Result<(), Misuse> {
        if self.references.contains(root) {
            return Err(Misuse::PropertyOfReference);
        }
        let index = self
            .facts
            .table(<ParameterIndex as ownlog_datalog::data::InputRow>::TABLE)
            .len() as i32;
        self.facts.add(ParameterIndex { root, index });
        Ok(())
    }

    /// Declares a function that the body calls, with the written mode of each of its parameters.
    pub fn callee(&mut self, _id: Function, _name: schema::Function, _modes: &[Option<Mode>]) {}

    /// Finds the holders among all the effects of the body.
    pub fn survey(&mut self, _effects: &[Effect<Place>]) {}

    /// Adds the edges through `block`, and from it to each of `targets`. Every block needs this
    /// once. With no targets it returns, unless it is a [`dead_end`](Self::dead_end).
    pub fn connect(&mut self, block: BlockId, targets: impl IntoIterator<Item = BlockId>) {
        let statements = self.layout.statements(block).iter();
        let points = statements.flat_map(|statement| [statement.start, statement.mid]);
        for (from, to) in points.dedup().tuple_windows() {
            self.facts.add(CfgEdge { from, to });
        }
        let from = self.layout.last(block).mid;
        for target in targets {
            let to = self.layout.first(target).start;
            self.facts.add(CfgEdge { from, to });
        }
    }

    /// Ends `block` without a return.
    pub fn dead_end(&mut self, block: BlockId) {
        let point = self.layout.last(block).mid;
        self.facts.add(DeadEnd { point });
    }

    /// Adds all the effects of a statement, numbered by [`operands`]. `new_loan` makes the loan
    /// that a reference gets here.
    pub fn statement(
        &mut self,
        at: Statement,
        effects: &[Effect<Place>],
        mut new_loan: impl FnMut(&mut Symbols, NewLoan) -> Loan,
    ) -> Result<(), MisusedEffect> {
        self.refuse_references_as_values(effects)?;
        refuse_second_definitions(effects)?;
        for &effect in effects {
            if let Effect::Borrow { reference, .. } = effect {
                self.references.will_set(reference, at);
            }
        }
        for &effect in effects {
            if let Effect::Borrow { reference, place } = effect {
                let new_loan = |symbols: &mut Symbols| {
                    new_loan(
                        symbols,
                        NewLoan {
                            receiver: reference,
                            number: 1,
                        },
                    )
                };
                self.references
                    .borrow(&mut self.facts, at, reference, place, new_loan);
            }
        }
        for (&effect, operand) in effects.iter().zip(operands(effects)) {
            match effect {
                Effect::Use(place) if self.references.contains(place) => {
                    self.references.read(&mut self.facts, at, place);
                }
                _ => self.effect_on_value(at.mid, effect, operand.unwrap_or_default()),
            }
        }
        Ok(())
    }

    /// Adds one effect, for a front end that has no references and numbers operands in its own way.
    pub fn effect_on_value(&mut self, point: Point, effect: Effect<Place>, operand: i32) {
        match effect {
            Effect::Def(place) => self.facts.add(DefAt { place, point }),
            Effect::Use(place) => self.facts.add(UseAt { place, point }),
            Effect::Copy(place) => self.facts.add(CopyAt { place, point }),
            Effect::Consume(place) => self.facts.add(ConsumeAt {
                place,
                point,
                operand,
            }),
            Effect::Destroy(place) => self.facts.add(DestroyAt {
                place,
                point,
                operand,
            }),
            _ => {}
        }
    }

    fn refuse_references_as_values(&self, effects: &[Effect<Place>]) -> Result<(), MisusedEffect> {
        for (index, effect) in effects.iter().enumerate() {
            let needs_a_value = !matches!(effect, Effect::Use(_) | Effect::Borrow { .. });
            if let Some(place) = effect.subject()
                && needs_a_value
                && self.references.contains(place)
            {
                let culprit = Culprit::Place(place);
                let misuse = Misuse::ReferenceAsValue;
                return Err(MisusedEffect {
                    index,
                    culprit,
                    misuse,
                });
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Built {
        // Only the uses that loans imply can fall on a Start.
        if self.facts.has::<LoanOf>() {
            for statement in self.layout.all_statements() {
                let point = statement.start;
                self.facts.add(StartPoint { point });
            }
        }
        Built {
            facts: self.facts,
            layout: self.layout,
        }
    }
}

/// In the facts, a second definition would only be a repeated row.
fn refuse_second_definitions(effects: &[Effect<Place>]) -> Result<(), MisusedEffect> {
    let mut definitions: SmallVec<[usize; 8]> = SmallVec::new();
    for (index, effect) in effects.iter().enumerate() {
        if matches!(effect, Effect::Def(_) | Effect::Borrow { .. }) {
            definitions.push(index);
        }
    }
    definitions.sort_unstable_by_key(|&index| (effects[index].subject(), index));
    for (&earlier, &index) in definitions.iter().tuple_windows() {
        if let Some(place) = effects[index].subject()
            && effects[earlier].subject() == Some(place)
        {
            let culprit = Culprit::Place(place);
            let misuse = Misuse::DefinedTwice;
            return Err(MisusedEffect {
                index,
                culprit,
                misuse,
            });
        }
    }
    Ok(())
}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FieldOfReference => "is a field of a reference, which has none",
            Self::ReferenceAsField => "is a field, but a reference must be a whole variable",
            Self::PropertyOfReference => {
                "is a reference, which is not owned: it cannot be a parameter, move-only or have \
                 a deinit"
            }
            Self::ReferenceAsValue => {
                "is a reference, which is not owned: only `borrow` sets it, and only `use` and \
                 `borrow` read it"
            }
            Self::DefinedTwice => "is defined twice in one statement",
        })
    }
}
