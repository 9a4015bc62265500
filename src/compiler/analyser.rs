//! One body after another, or all those of a module, from the caller's ids to typed results.

use std::sync::Arc;

use ownlog_datalog::data::Database;
use ownlog_text::Result;
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::body::Body;
use super::ids::{Ids, Names};
use super::locations::source_map;
use super::lower::lower;
use super::module::{Caller, Module, ModuleOwnership};
use super::raise;
use super::raise_faults::{add_faults, faults_of_module};
use super::results::Ownership;
use crate::diagnose::faults::ErrorRelations;
use crate::facts::Facts;
use crate::front;
use crate::query::Results;
use crate::query::ownership::Placements;
use crate::rules::RuleSet;
use crate::whole::Whole;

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
        let judge = &self.judge;
        let whole = judge.link(module)?;
        let bodies = module.bodies.par_iter();
        let results = bodies.map_init(Scratch::default, |scratch, &(function, ref body)| {
            let caller = Caller { module, function };
            let ownership = judge.analyse(body, Some((caller, &whole)), scratch);
            Ok((function, ownership.map_err(|error| caller.blame(error))?))
        });
        // Which error comes first must not depend on the threads.
        let results: Vec<Result<_>> = results.collect();
        let functions = results.into_iter().collect::<Result<_>>()?;
        Ok(ModuleOwnership::new(
            functions,
            judge.errors_of_module(module, &whole)?,
        ))
    }
}

impl Judge {
    fn analyse(
        &self,
        body: &Body,
        within: Option<(Caller<'_>, &Arc<Whole>)>,
        scratch: &mut Scratch,
    ) -> Result<Ownership> {
        let caller = within.map(|(caller, _)| caller);
        let spare = scratch.spare.take();
        let mut empty = spare.unwrap_or_else(|| Database::new(&self.rules.schema));
        empty.clear();
        let database = lower(&self.rules, body, caller, empty, &mut scratch.ids)?;
        let ids = &scratch.ids;
        let mut lowered = front::Body::from(Facts { database });
        lowered.map = source_map(body, ids)?;
        if let Some((_, whole)) = within {
            lowered = lowered.within(whole);
        }

        let mut results = Results::new(&self.rules, lowered)?;
        let names = Names { ids, body, caller };
        let mut ownership = raise::placements(&mut results, ids)?;
        ownership.modes = raise::modes(&mut results, names)?;
        add_faults(&mut ownership, &mut results, &self.errors, names)?;
        scratch.spare = Some(results.into_body().facts.database);
        Ok(ownership)
    }

    /// Gathers what the rules ask for. The facts of a body are made anew for each pass, so that
    /// those of all the bodies are never held at once.
    fn link(&self, module: &Module) -> Result<Arc<Whole>> {
        let facts = |index: usize| {
            let (function, ref body) = module.bodies[index];
            let caller = Caller { module, function };
            let empty = Database::new(&self.rules.schema);
            lower(&self.rules, body, Some(caller), empty, &mut Ids::default())
                .map_err(|error| caller.blame(error))
        };
        let count = module.bodies.len();
        let first_malformed = || (0..count).find_map(|index| facts(index).err());
        Whole::link(&self.rules, count, facts).map_err(|all| first_malformed().unwrap_or(all))
    }

    fn errors_of_module(&self, module: &Module, whole: &Arc<Whole>) -> Result<Ownership> {
        let mut results = Results::new(&self.rules, front::Body::of_program(whole, &self.rules))?;
        faults_of_module(&mut results, &self.errors, module)
    }
}
