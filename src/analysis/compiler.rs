//! For a compiler: build a body in memory with your own integer ids, and get typed results.
//!
//! ```
//! use ownlog::compiler::{Analyser, Block, Body, Effect, Place, RequiredCopy};
//!
//! let x = Place(7);
//! let mut body = Body::new();
//! let mut entry = body.block(Block(0));
//! entry.statement(&[Effect::Def(x)]);
//! let first = entry.statement(&[Effect::Consume(x)]);
//! entry.statement(&[Effect::Consume(x)]);
//!
//! let ownership = Analyser::new().analyse(&body)?;
//! assert_eq!(ownership.copies, [RequiredCopy { at: first, place: x, operand: 0 }]);
//! assert!(ownership.destroys.is_empty() && ownership.errors.is_empty());
//! # Ok::<(), ownlog::Error>(())
//! ```

mod body;
mod results;

pub use body::{Block, BlockBuilder, Body, Place, Statement};
pub use results::{Destroy, Fault, Moment, MoveOnlyKind, Ownership, RequiredCopy};
use rustc_hash::FxHashMap;

use super::RuleSet;
use crate::datalog::RelationId;
use crate::engine::Evaluation;
use crate::facts::{Database, Value};
pub use crate::front::ownership::{Effect, Property};
use crate::front::ownership::{Lowering, Tables};
use crate::text::{Error, Result};

const RESULTS: [&str; 7] = [
    "copy_required",
    "destroy_after_use",
    "destroy_after_def",
    "destroy_on_edge",
    "move_only_errors",
    "move_errors",
    "errors",
];

/// Analyses one body after another, and keeps its plans and buffers in between.
pub struct Analyser {
    rules: RuleSet,
    tables: Tables,
    results: [RelationId; RESULTS.len()],
    spare: Option<Database>,
    ids: Ids,
}

/// The caller's ids against the values of the current body. Its first values are the points.
#[derive(Default)]
struct Ids {
    statements: Vec<Statement>,
    first_points: FxHashMap<Block, Value>,
    values: FxHashMap<Place, Value>,
    places: FxHashMap<Value, Place>,
    /// Each loan's statement, by its Mid, and its reference.
    loans: FxHashMap<Value, (Value, Value)>,
}

impl Default for Analyser {
    fn default() -> Self {
        Self::new()
    }
}

impl Analyser {
    /// An analyser with the default rules.
    pub fn new() -> Self {
        RuleSet::builtin("default")
            .and_then(Self::with_rules)
            .expect("the default rules are valid")
    }

    /// An analyser with rules that derive the ownership outputs of the default ones.
    pub fn with_rules(rules: RuleSet) -> Result<Self> {
        let mut results = [RelationId::new(0); RESULTS.len()];
        for ((id, name), arity) in results.iter_mut().zip(RESULTS).zip([3, 2, 2, 3, 3, 2, 2]) {
            *id = rules.engine.program.require(name)?;
            if rules.engine.program[*id].arity() != arity {
                return Err(Error::at(
                    rules.engine.program[*id].location.clone(),
                    format!("`{name}` must have {arity} columns"),
                ));
            }
        }
        Ok(Self {
            tables: Tables::of(&rules.schema),
            rules,
            results,
            spare: None,
            ids: Ids::default(),
        })
    }

    /// The copies, destroys and errors of `body`. It fails if the body is malformed, or over the budget.
    pub fn analyse(&mut self, body: &Body) -> Result<Ownership> {
        let facts = self.lower(body)?;
        let mut evaluation = Evaluation::new(&self.rules.engine, facts, self.rules.budget);
        let ownership = self.ids.read(&mut evaluation, self.results);
        self.spare = Some(evaluation.into_facts());
        ownership
    }

    fn lower(&mut self, body: &Body) -> Result<Database> {
        let (ids, tables) = (&mut self.ids, self.tables);
        let mut facts = self
            .spare
            .take()
            .unwrap_or_else(|| self.rules.facts().database);
        facts.clear();
        ids.clear();
        for block in &body.blocks {
            if ids
                .first_points
                .insert(block.id, facts.symbols.len() as Value)
                .is_some()
            {
                return Err(Error::new(format!("{:?} is defined twice", block.id)));
            }
            for index in 0..block.statements.len().max(1) {
                ids.statements.push(Statement {
                    block: block.id,
                    index,
                });
                facts.symbols.anonymous();
                facts.symbols.anonymous();
            }
        }
        if body.blocks.is_empty() {
            return Err(Error::new("a body needs at least one block"));
        }
        let mut value = |place: Place| {
            let value = *ids
                .values
                .entry(place)
                .or_insert_with(|| facts.symbols.anonymous());
            ids.places.insert(value, place);
            value
        };
        let effects: Vec<Effect<Value>> = body
            .effects
            .iter()
            .map(|effect| effect.map(&mut value))
            .collect();
        let fields: Vec<[Value; 2]> = body
            .fields
            .iter()
            .map(|pair| pair.map(&mut value))
            .collect();
        let properties: Vec<(Value, Property)> = body
            .properties
            .iter()
            .map(|&(place, property)| (value(place), property))
            .collect();

        let mut out = Lowering::new(facts, tables, 0);
        let misused =
            |place: Value, misuse: &str| Error::new(format!("{:?} {misuse}", ids.places[&place]));
        for effect in &effects {
            if let Effect::Borrow { reference, .. } = *effect {
                out.reference(reference);
            }
        }
        fields.into_iter().try_for_each(|[parent, field]| {
            out.field(parent, field)
                .map_err(|misuse| misused(field, &misuse))
        })?;
        properties.into_iter().try_for_each(|(place, property)| {
            out.property(place, property)
                .map_err(|misuse| misused(place, &misuse))
        })?;
        let mut start = 0;
        for block in &body.blocks {
            for index in 0..block.statements.len().max(1) {
                if index > 0 {
                    out.facts.push(tables.cfg_edge, &[start - 1, start]);
                }
                let effects = block
                    .statements
                    .get(index)
                    .map_or(&[][..], |range| &effects[range.clone()]);
                let new_loan = |facts: &mut Database, reference: Value| {
                    let loan = facts.symbols.anonymous();
                    ids.loans.insert(loan, (start + 1, reference));
                    loan
                };
                out.statement([start, start + 1], effects, new_loan)
                    .map_err(|(at, misuse)| misused(effects[at].subject(), &misuse))?;
                start += 2;
            }
            for target in &block.successors {
                let first = ids
                    .first_points
                    .get(target)
                    .ok_or_else(|| Error::new(format!("{target:?} is not defined")))?;
                out.facts.push(tables.cfg_edge, &[start - 1, *first]);
            }
            if block.is_dead_end {
                out.facts.push(tables.dead_end, &[start - 1]);
            }
        }
        Ok(out.finish())
    }
}

impl Ids {
    fn clear(&mut self) {
        self.statements.clear();
        self.first_points.clear();
        self.values.clear();
        self.places.clear();
        self.loans.clear();
    }

    fn read(
        &self,
        evaluation: &mut Evaluation<'_>,
        relations: [RelationId; RESULTS.len()],
    ) -> Result<Ownership> {
        let statement = |point: Value| self.statements.get(point as usize / 2).copied();
        let place = |value: Value| self.places.get(&value).copied();
        let mut ownership = Ownership::default();
        for (relation, name) in relations.into_iter().zip(RESULTS) {
            for row in evaluation.table(relation)?.rows() {
                let mut add = || {
                    let destroy = |moment: Moment| {
                        Some(Destroy {
                            moment,
                            place: place(*row.last()?)?,
                        })
                    };
                    match name {
                        "copy_required" => ownership.copies.push(RequiredCopy {
                            at: statement(row[0])?,
                            place: place(row[1])?,
                            operand: row[2] as usize,
                        }),
                        "destroy_after_use" => ownership
                            .destroys
                            .push(destroy(Moment::AfterUse(statement(row[0])?))?),
                        "destroy_after_def" => ownership
                            .destroys
                            .push(destroy(Moment::AfterDef(statement(row[0])?))?),
                        "destroy_on_edge" => {
                            let to = statement(row[1])?.block;
                            ownership.destroys.push(destroy(statement(row[0]).map_or(
                                Moment::OnEntry,
                                |from| Moment::OnEdge {
                                    from: from.block,
                                    to,
                                },
                            ))?);
                        }
                        "move_only_errors" => {
                            let kind =
                                MoveOnlyKind::named(evaluation.facts().symbols.name(row[2]))?;
                            ownership.errors.push(Fault::MoveOnly {
                                at: statement(row[0])?,
                                place: place(row[1])?,
                                kind,
                            });
                        }
                        "move_errors" => ownership.errors.push(Fault::NoValue {
                            at: statement(row[0])?,
                            leaf: place(row[1])?,
                        }),
                        _ => {
                            let &(issued, reference) = self.loans.get(&row[1])?;
                            ownership.errors.push(Fault::AssignedWhileBorrowed {
                                at: statement(row[0])?,
                                borrow: statement(issued)?,
                                reference: place(reference)?,
                            });
                        }
                    }
                    Some(())
                };
                add().ok_or_else(|| {
                    Error::new(format!(
                        "the rules gave a row of `{name}` that has no typed form"
                    ))
                })?;
            }
        }
        Ok(ownership)
    }
}
