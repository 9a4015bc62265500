//! Collects lookups and tests into the stages of a plan.

use crate::data::Kind;
use crate::engine::plan::{Code, Lookup, Plan, Proposer, Stage, Target, Test};
use crate::language::Comparison;

#[derive(Default)]
pub struct Stages {
    /// It has the stages that are closed.
    pub plan: Plan,
    pub current: Stage,
    /// The columns in the binding and the proposal of the current stage.
    pub columns: usize,
}

impl Stages {
    pub fn require_width(&mut self, columns: usize) {
        self.plan.width = self.plan.width.max(columns);
    }

    /// Adds a test: before the proposals if there are none yet, and else after them.
    pub fn test(&mut self, test: Test) {
        if self.current.proposers.is_empty() {
            self.current.guards.push(test);
        } else {
            self.current.checks.push(test);
        }
    }

    pub fn compare(&mut self, comparison: Comparison, kind: Kind, left: Code, right: Code) {
        // Equal symbols have equal numbers; only their order needs the text.
        let kind = match comparison {
            Comparison::Equal | Comparison::NotEqual => Kind::Number,
            _ => kind,
        };
        self.test(Test::Compare {
            comparison,
            kind,
            left,
            right,
        });
    }

    pub fn require_equal(&mut self, left: Code, right: Code) {
        self.compare(Comparison::Equal, Kind::Number, left, right);
    }

    /// Adds a lookup, and gives its index.
    pub fn lookup(&mut self, target: Target, key: Vec<Code>) -> usize {
        if let Target::Relation { search, .. } = &target {
            self.plan.searches.push(search.clone());
        }
        let key = key.into_iter().collect();
        self.current.lookups.push(Lookup { target, key });
        self.current.lookups.len() - 1
    }

    /// Adds a lookup whose rows have `proposed` columns after the key, as a proposer.
    pub fn proposer(&mut self, target: Target, key: Vec<Code>, proposed: usize) {
        let proposal = (0..proposed).map(Code::Proposal);
        let whole = key.iter().cloned().chain(proposal).collect();
        let lookup = self.lookup(target, key);
        self.current.proposers.push(Proposer { lookup, whole });
    }

    /// Ends the current stage with these columns, which are the binding of the next.
    pub fn close(&mut self, output: Vec<Code>) {
        let mut stage = std::mem::take(&mut self.current);
        let is_copy = |code: &&Code| matches!(code, Code::Binding(_) | Code::Proposal(_));
        stage.projects = output.iter().filter(is_copy).count() < self.columns;
        stage.one_is_enough = !output.iter().any(Code::reads_proposal);
        stage.repeats = stage.proposers.len() == 1
            && stage.bounds.is_empty()
            && stage
                .checks
                .iter()
                .all(|check| reads_only_the_proposal(check, &stage));
        self.columns = output.len();
        self.require_width(output.len());
        stage.output = output.into_iter().collect();
        self.plan.stages.push(stage);
    }
}

fn reads_only_the_proposal(check: &Test, stage: &Stage) -> bool {
    let Test::Lookup { lookup, .. } = check else {
        return false;
    };
    let key = &stage.lookups[*lookup].key;
    key.from_binding.is_empty() && key.computed.is_empty()
}
