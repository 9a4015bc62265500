//! The options that commands share, and the loaders, rules and budgets that they make.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use ownlog::{Budget, CargoOptions, Error, Loader, Result, RulePair, RuleSet};

use crate::budget::spare_memory;
use crate::console::Console;

#[derive(Args)]
pub struct Reading {
    /// Treat every place as copyable, so that each use after a move asks for a copy instead
    #[arg(long)]
    pub assume_copyable: bool,
    /// The edition of a .rs file
    #[arg(long, value_name = "YEAR", default_value = "2021")]
    pub edition: String,
    #[command(flatten)]
    pub cargo: CargoOptions,
}

impl Reading {
    pub fn apply<'r>(&self, mut loader: Loader<'r>) -> Loader<'r> {
        loader.assume_copyable = self.assume_copyable;
        loader.edition.clone_from(&self.edition);
        loader.packages = true;
        loader.cargo = self.cargo.clone();
        loader.wrapper = std::env::current_exe().ok();
        loader
    }
}

#[derive(Args)]
pub struct Rules {
    /// A built-in rule set (see `ownlog rules`), or a rule file
    #[arg(long, value_name = "NAME|FILE.dl", default_value = "default")]
    pub rules: PathBuf,
    #[command(flatten)]
    pub limits: Limits,
}

impl Rules {
    pub fn load(&self, console: &mut Console) -> Result<RuleSet> {
        self.limits.load(&self.rules, console)
    }
}

#[derive(Args)]
pub struct Limits {
    /// Give a body up after this many seconds of work [default: 60; for `run`, no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Give a body up once it needs this many megabytes [default: 4096, if the machine can spare
    /// them; for `run`, all that it can]
    #[arg(long, value_name = "MB")]
    memory_limit: Option<u32>,
}

impl Limits {
    /// The budget of `run`, where a long job is normal.
    pub fn for_a_program(&self) -> Budget {
        self.apply_to(Budget {
            time: Duration::MAX,
            memory: usize::MAX,
        })
    }

    /// Unless the user has chosen a memory limit, the machine's holds too.
    fn apply_to(&self, mut budget: Budget) -> Budget {
        if let Some(time) = self.time_limit {
            budget.time = time;
        }
        match self.memory_limit {
            Some(megabytes) => budget.memory = (megabytes as usize).saturating_mul(1 << 20),
            None => ownlog::share_memory(spare_memory),
        }
        budget
    }

    pub fn load(&self, rules: &Path, console: &mut Console) -> Result<RuleSet> {
        let mut rules = RuleSet::load(rules)?;
        rules.budget = self.apply_to(Budget::default());
        console.warn_of_all(rules.warnings());
        Ok(rules)
    }

    pub fn load_pair(
        &self,
        names: &[PathBuf],
        relations: &[&str],
        console: &mut Console,
    ) -> Result<RulePair> {
        let [first, second] = names else {
            let cause = "give `--rules` twice: once for each of the two rule sets";
            return Err(Error::new(cause));
        };
        let first = self.load(first, console)?;
        let second = self.load(second, console)?;
        RulePair::new(first, second, relations)
    }
}

fn seconds(text: &str) -> Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
