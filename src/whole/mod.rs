//! Rules over a whole program.
//!
//! A [`Pass`] evaluates each body by itself, and keeps only the rows that the rules gather. A
//! [`Link`] puts those together and derives the program's relations from them. The next pass, or
//! the analysis of a body, is then handed the rows that it can use.

mod import;
mod link;
mod pass;

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ownlog_datalog::data::Database;
use ownlog_text::{Error, Result};
use rayon::prelude::*;

pub use link::Link;
pub use pass::{Contribution, Pass, name_in};

use crate::rules::RuleSet;

/// The name of a body that has no other.
pub const UNNAMED: &str = "main";

/// Fewer bodies than this are not worth waking other threads for.
const PARALLEL_BODIES: usize = 16;

/// What a pass makes of each body of a program, in an order that is always the same.
pub type Contributions = Vec<Result<Contribution>>;

type Reread = Box<dyn Fn(&Pass<'_>) -> Contributions + Send + Sync + RefUnwindSafe>;

/// What the bodies of one program share.
pub struct Whole {
    /// Whether any of them may have rows of [`ABOUT_CALLS`](crate::facts::schema::ABOUT_CALLS).
    has_calls: bool,
    /// What each rule set has gathered, by the id of its gathering.
    links: Mutex<Vec<(usize, Arc<Link>)>>,
    /// Goes over the bodies again, for rules that they were not read for.
    reread: Option<Reread>,
}

/// The place of a body in its program.
#[derive(Clone, Debug, Default)]
pub enum Standing {
    /// It is all of the program.
    #[default]
    Alone,
    /// It is one of several bodies.
    Member(Arc<Whole>),
    /// It has no facts, and stands for the program of several bodies.
    Program(Arc<Whole>),
}

impl Whole {
    /// A program from which nothing is gathered yet.
    pub fn new(has_calls: bool) -> Self {
        Self {
            has_calls,
            links: Mutex::default(),
            reread: None,
        }
    }

    /// Lets any rule set gather from it, when that first analyses one of its bodies.
    pub fn reread_by(
        mut self,
        reread: impl Fn(&Pass<'_>) -> Contributions + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.reread = Some(Box::new(reread));
        self
    }

    /// The program of `count` bodies that are made on demand. `facts` is called once for each stage
    /// and body, on all cores. It must give the same each time, with a row of `body_name`.
    pub fn link(
        rules: &RuleSet,
        count: usize,
        facts: impl Fn(usize) -> Result<Database> + Sync,
    ) -> Result<Arc<Self>> {
        let whole = Self::new(true);
        whole.gather(rules, |pass| {
            each_index(count, |index| {
                let facts = facts(index)?;
                let name = name_in(&facts).unwrap_or(UNNAMED).to_owned();
                pass.gather(facts, name)
            })
        })?;
        Ok(Arc::new(whole))
    }

    /// Gathers what `rules` ask for, if that can be anything. `each` is called once for each stage.
    pub fn gather(&self, rules: &RuleSet, each: impl Fn(&Pass<'_>) -> Contributions) -> Result<()> {
        if self.is_gathered_by(rules) {
            let link = Link::of_several(rules, each)?;
            self.links().push((rules.gathering.id, Arc::new(link)));
        }
        Ok(())
    }

    /// Whether `rules` can gather anything from it.
    pub fn is_gathered_by(&self, rules: &RuleSet) -> bool {
        rules.gathering.can_gather(self.has_calls)
    }

    /// What `rules` have gathered, unless that cannot be anything.
    pub fn link_for(&self, rules: &RuleSet) -> Result<Option<Arc<Link>>> {
        if !self.is_gathered_by(rules) {
            return Ok(None);
        }
        // No lock is held meanwhile, as a thread that waits in the engine may take up another body.
        if self.find(rules).is_none()
            && let Some(reread) = &self.reread
        {
            self.gather(rules, reread)?;
        }
        let link = self.find(rules).ok_or_else(|| {
            Error::new("these rules gather from the whole program, which was not read for them")
                .help("load the bodies with these rules, or call `RuleSet::link` on them")
        })?;
        Ok(Some(link))
    }

    fn find(&self, rules: &RuleSet) -> Option<Arc<Link>> {
        let links = self.links();
        let (_, link) = links.iter().find(|(id, _)| *id == rules.gathering.id)?;
        Some(Arc::clone(link))
    }

    fn links(&self) -> MutexGuard<'_, Vec<(usize, Arc<Link>)>> {
        self.links.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Whole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Whole").finish_non_exhaustive()
    }
}

/// What `gather` makes of each index below `count`, on all cores if there are many.
pub fn each_index(
    count: usize,
    gather: impl Fn(usize) -> Result<Contribution> + Sync,
) -> Contributions {
    if count < PARALLEL_BODIES {
        return (0..count).map(gather).collect();
    }
    (0..count).into_par_iter().map(&gather).collect()
}
