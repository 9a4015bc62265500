//! Which relations belong to the whole program, and when the rules can gather anything.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use index_vec::{IndexVec, index_vec};
use ownlog_datalog::engine::Engine;
use ownlog_datalog::language::{Program, RelationId};
use ownlog_text::{Error, Result};

use super::stages::Stages;
use super::users_inputs::UsersInput;
use crate::facts::schema::ABOUT_CALLS;

/// What the `//@ gather` lines of a rule set come to.
#[derive(Debug)]
pub struct Gathering {
    /// It tells what one rule set has gathered from what another has.
    pub id: usize,
    origins: IndexVec<RelationId, Origin>,
    gathers: bool,
    /// Whether a body that has no calls can give a row, where others have.
    gives_without_calls: bool,
    /// Whether one can where no body has calls.
    gathers_without_calls: bool,
    stages: OnceLock<Stages>,
}

/// What the rows of a relation depend on. It is the greatest of those of all that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Constants,
    /// A gathered relation, and no input but through that.
    Program,
    /// An input.
    Body,
}

impl Gathering {
    pub fn of(engine: &Engine, users_inputs: &[UsersInput]) -> Result<Self> {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        let program = &engine.program;
        let origins = origins(program);
        refuse_mixed_wording(program, &origins)?;
        // With a `filename`, any file may hold the rows of an input.
        let needs_calls =
            |table| ABOUT_CALLS.contains(&table) && users_inputs.iter().all(|it| it.table != table);
        let is_filled = |id| engine.input(id).is_some_and(|table| !needs_calls(table));
        let is_gathered = |id: RelationId| program[id].gathered_from.is_some();
        let gathers = program.relations.indices().any(is_gathered);
        let gives_without_calls =
            gathers && has_source(program, |id| is_filled(id) || is_gathered(id));
        Ok(Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            origins,
            gathers,
            gives_without_calls,
            gathers_without_calls: gives_without_calls && has_source(program, is_filled),
            stages: OnceLock::new(),
        })
    }

    /// Whether a relation has the same rows for every body, because it depends on them all.
    pub fn belongs_to_program(&self, relation: RelationId) -> bool {
        self.origins[relation] == Origin::Program
    }

    /// Whether anything can be gathered from bodies that have rows of [`ABOUT_CALLS`], or have none.
    pub fn can_gather(&self, has_calls: bool) -> bool {
        self.gathers_without_calls || (has_calls && self.gathers)
    }

    /// Whether one body can give a row, whatever the others of its program have given.
    pub fn can_give(&self, has_calls: bool) -> bool {
        self.gives_without_calls || (has_calls && self.gathers)
    }

    /// Most runs gather nothing, so these are worked out when they are first needed.
    pub fn stages(&self, engine: &Engine) -> &Stages {
        self.stages.get_or_init(|| Stages::of(engine, self))
    }
}

/// Whether the source of any gathering can have rows, if only these relations start with any.
fn has_source(program: &Program, is_filled: impl Fn(RelationId) -> bool) -> bool {
    let can_have_rows = program.can_have_rows(is_filled);
    let mut sources = program.relations.iter().filter_map(|it| it.gathered_from);
    sources.any(|source| can_have_rows[source])
}

fn origins(program: &Program) -> IndexVec<RelationId, Origin> {
    let mut origins = index_vec![Origin::Constants; program.relations.len()];
    for stratum in &program.strata {
        let mut origin = Origin::Constants;
        for &id in &stratum.relations {
            if !program[id].inputs.is_empty() {
                origin = Origin::Body;
            } else if program[id].gathered_from.is_some() {
                origin = Origin::Program;
            }
            for read in program.dependencies(id) {
                origin = origin.max(origins[read]);
            }
        }
        for &id in &stratum.relations {
            origins[id] = origin;
        }
    }
    origins
}

/// A row of the program is worded once, with no body at hand.
fn refuse_mixed_wording(program: &Program, origins: &IndexVec<RelationId, Origin>) -> Result<()> {
    for template in &program.templates {
        if origins[template.subject] != Origin::Program {
            continue;
        }
        let mut reads = program.dependencies(template.rows).chain(template.reads());
        if let Some(read) = reads.find(|&read| origins[read] == Origin::Body) {
            let message = format!(
                "`{}` belongs to the whole program, so its wording cannot read a body's `{}`",
                program[template.subject].name(),
                program[read].name()
            );
            let help = "to report it in a body, join the two in a rule, and word that relation";
            return Err(Error::at(program[template.rows].location.clone(), message).help(help));
        }
    }
    Ok(())
}
