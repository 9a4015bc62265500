//! One body after another, or all those of a module, from the caller's ids to typed results.

use ownlog_datalog::data::Database;
use ownlog_text::Result;
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::body::Body;
use super::ids::{Ids, Names};
use super::locations::source_map;
use super::lower::lower;
use super::module::{Caller, Module, ModuleOwnership};
use super::raise;
use super::results::Ownership;
use crate::diagnose::faults::ErrorRelations;
use crate::facts::Facts;
use crate::front;
use crate::query::Results;
use crate::query::ownership::Placements;
use crate::rules::RuleSet;

/// Analyses one body or module after another, and keeps its plans and buffers in between.
pub struct Analyser {
    judge: Judge,
    scratch: Scratch,
}

/// What all threads share.
struct Judge {
    rules: RuleSet,
    errors: ErrorRelations,
}

/// What one thread keeps from body to body.
#[derive(Default)]
struct Scratch {
    /// The facts of the last body, for their memory.
    spare: Option<Database>,
    ids: Ids,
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

    /// An analyser with rules that derive the ownership outputs of the default ones. Each row of
    /// any other relation that they mark as an error is a [`Fault::Other`](super::Fault::Other).
    pub fn with_rules(rules: RuleSet) -> Result<Self> {
        Placements::require(rules.datalog())?;
        let errors = ErrorRelations::of(&rules)?;
        Ok(Self {
            judge: Judge { rules, errors },
            scratch: Scratch::default(),
        })
    }

    /// The copies, destroys and errors of a body that makes no `Call`. It fails if the body is
    /// malformed, or over the budget.
    pub fn analyse(&mut self, body: &Body) -> Result<Ownership> {
        self.judge.analyse(body, None, &mut self.scratch)
    }

    /// The results for each body of a [`Module`], which are analysed side by side on the current
    /// rayon pool. It fails for the first that is malformed, or over the budget.
    pub fn analyse_module(&self, module: &Module) -> Result<ModuleOwnership> {
        module.refuse_repeats()?;
        let bodies = module.bodies.par_iter();
        let results = bodies.map_init(Scratch::default, |scratch, &(function, ref body)| {
            let caller = Caller { module, function };
            let ownership = self.judge.analyse(body, Some(caller), scratch);
            Ok((function, ownership.map_err(|error| caller.blame(error))?))
        });
        let results: Vec<Result<_>> = results.collect();
        let functions = results.into_iter().collect::<Result<_>>()?;
        Ok(ModuleOwnership::new(functions, Ownership::default()))
    }
}

impl Judge {
    fn analyse(
        &self,
        body: &Body,
        caller: Option<Caller<'_>>,
        scratch: &mut Scratch,
    ) -> Result<Ownership> {
        let spare = scratch.spare.take();
        let mut empty = spare.unwrap_or_else(|| Database::new(&self.rules.schema));
        empty.clear();
        let database = lower(body, caller, empty, &mut scratch.ids)?;
        let ids = &scratch.ids;
        let mut lowered = front::Body::from(Facts { database });
        lowered.map = source_map(body, ids)?;

        let mut results = Results::new(&self.rules, lowered)?;
        let names = Names { ids, body, caller };
        let mut ownership = raise::placements(&mut results, ids)?;
        ownership.modes = raise::modes(&mut results, names)?;
        raise::add_faults(&mut ownership, &mut results, &self.errors, names)?;
        scratch.spare = Some(results.into_body().facts.database);
        Ok(ownership)
    }
}
