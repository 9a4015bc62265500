//! Turns blocks, places and effects into facts.

use itertools::Itertools;
use ownlog_datalog::data::{Database, Symbols};
use smallvec::SmallVec;

use super::effect::{Access, Effect, Function, Mode, Property, operands};
use super::holders::Holders;
use super::known::Known;
use super::layout::{BlockId, Layout, Statement};
use super::lending::{self, NewLoan};
use super::misuse::{self, Misuse, MisusedEffect};
use crate::facts::schema::{
    self, ArgumentAt, BodyName, CallAt, CaseAt, CfgEdge, ChildPath, ConsumeAt, CopyAt, DeadEnd,
    DefAt, DestroyAt, DestroyIfHeldAt, EndAt, Entry, Loan, LoanOf, ParameterIndex, Place, Point,
    StartPoint, UseAt,
};

/// The facts of a body while they are being made. References are declared first, then all else that
/// is true of the whole body, then comes the [`survey`](Self::survey), and then the statements.
///
/// It refuses only what the facts would not show. The rest is for [`validate`](super::validate()).
pub struct Builder {
    /// For symbols, and for the rows that only one front end has.
    pub facts: Database,
    layout: Layout,
    known: Known,
    parameters: i32,
}

/// The facts of a body, and where its points stand.
pub struct Built {
    pub facts: Database,
    pub layout: Layout,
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
            known: Known::default(),
            parameters: 0,
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The place that `place` is a direct field of.
    pub fn parent(&self, place: Place) -> Option<Place> {
        self.known.nesting.parent(place)
    }

    /// Makes `variable` a reference. The subject of each borrow must be one.
    pub fn reference(&mut self, variable: Place, access: Access) {
        let entry = self.layout.first(BlockId::new(0)).start;
        self.known
            .flows
            .add_reference(&mut self.facts, variable, access, entry);
    }

    /// Makes `child` a field of `parent`. Saying so again adds no row.
    pub fn field(&mut self, parent: Place, child: Place) -> Result<(), Misuse> {
        if self.known.nesting.parent(child) == Some(parent) {
            return Ok(());
        }
        if self.known.flows.is_reference(parent) {
            return Err(Misuse::FieldOfReference);
        }
        if self.known.flows.is_reference(child) {
            return Err(Misuse::ReferenceAsField);
        }
        self.known.nesting.add(child, parent);
        self.facts.add(ChildPath { child, parent });
        Ok(())
    }

    pub fn property(&mut self, place: Place, property: Property) -> Result<(), Misuse> {
        if self.known.flows.is_reference(place) {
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
        if self.known.flows.is_reference(root) {
            return Err(Misuse::PropertyOfReference);
        }
        let index = self.parameters;
        self.parameters += 1;
        self.facts.add(ParameterIndex { root, index });
        Ok(())
    }

    /// Declares a function that the body calls, with the written mode of each of its parameters.
    pub fn callee(&mut self, id: Function, name: schema::Function, modes: &[Option<Mode>]) {
        self.known.callees.add(&mut self.facts, id, name, modes);
    }

    /// Finds the holders among all the effects of the body.
    pub fn survey(&mut self, effects: &[Effect<Place>]) {
        let Known {
            nesting,
            flows,
            holders,
            callees,
        } = &mut self.known;
        *holders = Holders::of(effects, nesting, flows, callees);
        for &holder in &holders.found {
            flows.add_holder(&mut self.facts, holder);
        }
    }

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

    /// Adds all the effects of a statement, numbered by [`operands`]. `new_loan` makes each loan
    /// that a reference or a holder gets here.
    pub fn statement(
        &mut self,
        at: Statement,
        effects: &[Effect<Place>],
        mut new_loan: impl FnMut(&mut Symbols, NewLoan) -> Loan,
    ) -> Result<(), MisusedEffect> {
        misuse::check(effects, &self.known)?;
        if !self.known.flows.is_empty() {
            lending::add(&mut self.facts, &mut self.known, at, effects, &mut new_loan);
        }
        let is_shared = |known: &Known, place| known.flows.access(place) == Some(Access::Shared);
        let mut has_calls = false;
        for (order, (&effect, operand)) in (0..).zip(effects.iter().zip(operands(effects))) {
            match effect {
                Effect::Use(place) if is_shared(&self.known, place) => {}
                Effect::End(_) => self.effect_on_value(at.mid, effect, order),
                Effect::Call(_) => has_calls = true,
                _ => self.effect_on_value(at.mid, effect, operand.unwrap_or_default()),
            }
        }
        if has_calls {
            self.calls(at.mid, effects);
        }
        Ok(())
    }

    /// Adds one effect, for a front end that has no loans or calls, and numbers operands and ends in
    /// its own way.
    pub fn effect_on_value(&mut self, point: Point, effect: Effect<Place>, operand: i32) {
        match effect {
            Effect::Def(place) => self.facts.add(DefAt { place, point }),
            Effect::Use(place) => self.facts.add(UseAt { place, point }),
            Effect::Copy(place) | Effect::CopiedArgument(place) => {
                self.facts.add(CopyAt { place, point })
            }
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
            Effect::End(root) => self.facts.add(EndAt {
                root,
                point,
                order: operand,
            }),
            Effect::DestroyIfHeld(place) => self.facts.add(DestroyIfHeldAt { place, point }),
            Effect::Case(variant) => self.facts.add(CaseAt { variant, point }),
            Effect::Borrow { .. }
            | Effect::BorrowMut { .. }
            | Effect::Holds { .. }
            | Effect::Call(_)
            | Effect::Argument(_) => {}
        }
    }

    /// A written copy is a value of its own, so no mode makes a difference to its place.
    fn calls(&mut self, point: Point, effects: &[Effect<Place>]) {
        let operands: SmallVec<[Option<i32>; 8]> = operands(effects).collect();
        for call in self.known.callees.calls_in(effects) {
            let callee = call.callee.name;
            self.facts.add(CallAt { callee, point });
            for argument in call.arguments().filter(|argument| !argument.is_copy) {
                self.known
                    .flows
                    .list_reference(&mut self.facts, argument.place);
                self.facts.add(ArgumentAt {
                    place: argument.place,
                    point,
                    operand: operands[call.position_of(argument)].unwrap_or_default(),
                    callee,
                    index: argument.index as i32,
                });
            }
        }
    }

    pub fn finish(mut self) -> Built {
        // Only the uses that loans and holders imply can fall on a Start.
        if self.facts.has::<LoanOf>() || !self.known.holders.found.is_empty() {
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
