//! The facts that only the MIR has. `rules/schema.dl` says what each means.

use ownlog_datalog::data::Database;
use rustc_hash::{FxHashMap, FxHashSet};

use super::breach::Breach;
use super::mir::{Access, Local, Mention, Mir, Place, Regions, Statement, StatementKind};
use super::paths::MovePaths;
use super::points::{Points, Step};
use crate::facts::schema::{
    AbstractType, Action, ActionAt, DropOfVarDerefsOrigin, GuardLoan, HasAllDrops, HasMir,
    HigherRanked, InvariantOrigin, IsClosure, IsConstant, Loan, LoanInvalidatedAt, LoanIssuedAt,
    Origin, PathAccessedAtBase, PathOnlyMentionedAt, PathPartlyAccessedAt, PathSlicedAt,
    PathWrittenIntoAt, Place as Path, RequiredOfParent, ResumePoint, SharedLoan, StaticOrigin,
    TemporaryBorrowAt, UseOfVarDerefsOrigin, Variable,
};
use crate::front::rustc_names;

/// A body's MIR, matched with its facts.
pub struct Matched<'m, 't> {
    pub mir: &'m Mir<'t>,
    pub points: Points<'m, 't>,
    pub paths: MovePaths<'t>,
}

impl<'m, 't> Matched<'m, 't> {
    /// Nothing if the two are not of one body.
    pub fn new(mir: &'m Mir<'t>, facts: &Database) -> Option<Self> {
        let points = Points::new(mir, facts)?;
        let paths = MovePaths::new(&points, facts);
        Some(Self { mir, points, paths })
    }

    pub fn add_facts(&self, facts: &mut Database) {
        facts.add(HasMir {});
        if self.mir.is_constant {
            facts.add(IsConstant {});
        }
        for access in facts.rows().collect::<Vec<PathAccessedAtBase>>() {
            self.add_extent_of_access(access, facts);
        }
        let variables = self.mir.variables.iter().map(|variable| &variable.place);
        let whole = variables.filter(|place| place.is_whole_local());
        let named: FxHashSet<Local> = whole.map(|place| place.local).collect();
        for step in self.points.steps() {
            self.add_writes(step, facts);
            add_temporary_borrow(step, &named, facts);
            if step.statement.kind == StatementKind::Yield
                && let Some(resume) = self.points.after(step.statement)
            {
                facts.add(ResumePoint {
                    point: resume.start,
                });
            }
        }
        self.add_loans(facts);
        self.add_invariance(facts);
        add_invariance_of_captures(facts);
        self.add_abstract_types(facts);
        if let Some(origin) = origin_named(facts, rustc_names::STATIC) {
            facts.add(StaticOrigin { origin });
        }
    }

    /// What each loan borrows.
    pub fn loans(&self, facts: &Database) -> Vec<Borrow<'m, 't>> {
        let mut loans = Vec::new();
        for LoanIssuedAt { loan, point, .. } in facts.rows() {
            if let Some(Step { statement, .. }) = self.points.at(point)
                && let Some(borrowed) = statement.borrowed()
            {
                loans.push(Borrow {
                    loan,
                    statement,
                    borrowed,
                });
            }
        }
        loans
    }

    /// rustc records an access on the nearest place that has a path. It may be to less than that.
    fn add_extent_of_access(&self, access: PathAccessedAtBase, facts: &mut Database) {
        let PathAccessedAtBase { path, point } = access;
        let Some(Step { statement, .. }) = self.points.at(point) else {
            return;
        };
        if statement.kind == StatementKind::Mention {
            facts.add(PathOnlyMentionedAt { path, point });
            return;
        }
        let depth = self.paths.depth(path);
        let reads = self.reads_within(statement, path);
        if reads.is_empty() || reads.iter().any(|place| place.depth() == depth) {
            return;
        }
        facts.add(PathPartlyAccessedAt { path, point });
        // A run of an array's elements has no path of its own, yet it covers those of the elements.
        for place in reads.iter().filter(|place| place.depth() == depth + 1) {
            let Some(run) = place.elements() else {
                continue;
            };
            for element in self.paths.elements(path, &run) {
                facts.add(PathSlicedAt {
                    path: element,
                    point,
                });
            }
        }
    }

    /// The places that a statement reads, and that may lie in `path`.
    fn reads_within(&self, statement: &'m Statement<'t>, path: Path) -> Vec<&'m Place<'t>> {
        let may_lie_in_path = |place: &Place<'t>| match self.paths.place(path) {
            Some(whole) => place.lies_in(whole),
            None => {
                Some(place.local) == self.paths.local(path)
                    && place.depth() >= self.paths.depth(path)
            }
        };
        let mut reads = Vec::new();
        for Mention { place, access, .. } in &statement.mentions {
            if *access != Access::Write && may_lie_in_path(place) {
                reads.push(place);
            }
        }
        reads
    }

    fn add_writes(&self, step: Step<'_, 't>, facts: &mut Database) {
        for Mention { place, access, .. } in &step.statement.mentions {
            let needed_prefixes = match access {
                Access::Write => place.depth(),
                Access::RawMutableBorrow => place.depth() + 1,
                _ => continue,
            };
            for depth in 0..needed_prefixes {
                if let Some(path) = self.paths.path(&place.prefix(depth)) {
                    facts.add(PathWrittenIntoAt {
                        path,
                        point: step.mid,
                    });
                }
            }
        }
    }

    fn add_loans(&self, facts: &mut Database) {
        let mut places: FxHashMap<Loan, &Place<'t>> = FxHashMap::default();
        for Borrow { loan, borrowed, .. } in self.loans(facts) {
            places.insert(loan, &borrowed.place);
            if borrowed.access != Access::MutableBorrow {
                facts.add(SharedLoan { loan });
            }
            if borrowed.access == Access::GuardBorrow {
                facts.add(GuardLoan { loan });
            }
        }
        for LoanInvalidatedAt { point, loan } in facts.rows().collect::<Vec<_>>() {
            if let (Some(step), Some(place)) = (self.points.at(point), places.get(&loan)) {
                let breach = Breach::of(step.statement, place, &self.points);
                let action = Action(facts.symbols.intern(breach.word()));
                facts.add(ActionAt {
                    point,
                    loan,
                    action,
                });
            }
        }
    }

    /// No statement defines a parameter, so no subset shows the variance of its origins.
    fn add_invariance(&self, facts: &mut Database) {
        for index in 1..=self.mir.parameter_count {
            let Some(parsed) = self.mir.locals[&Local::new(index)].parsed_type() else {
                continue;
            };
            for occurrence in parsed.lifetimes().iter().filter(|it| it.is_behind_mutable) {
                if let Some(origin) = origin_named(facts, occurrence.lifetime) {
                    facts.add(InvariantOrigin { origin });
                }
            }
        }
    }

    fn add_abstract_types(&self, facts: &mut Database) {
        for (&local, declaration) in &self.mir.locals {
            if declaration.has_abstract_type()
                && let Some(variable) = variable_of(facts, local)
            {
                facts.add(AbstractType { variable });
            }
        }
    }
}

/// A closure's first parameter has what it captures. MIR does not spell out the origins of that.
fn add_invariance_of_captures(facts: &mut Database) {
    if !facts.has::<IsClosure>() {
        return;
    }
    let captures = variable_of(facts, Local::new(1));
    for UseOfVarDerefsOrigin { variable, origin } in facts.rows().collect::<Vec<_>>() {
        if Some(variable) == captures {
            facts.add(InvariantOrigin { origin });
        }
    }
}

/// A loan with the statement that issues it.
pub struct Borrow<'m, 't> {
    pub loan: Loan,
    pub statement: &'m Statement<'t>,
    pub borrowed: &'m Mention<'t>,
}

fn add_temporary_borrow(step: Step<'_, '_>, named: &FxHashSet<Local>, facts: &mut Database) {
    let [target, source] = step.statement.mentions.as_slice() else {
        return;
    };
    let is_temporary = target.access == Access::Write
        && target.place.is_whole_local()
        && !named.contains(&target.place.local);
    if is_temporary
        && source.access == Access::MutableBorrow
        && let Some(variable) = variable_of(facts, target.place.local)
    {
        facts.add(TemporaryBorrowAt {
            variable,
            point: step.start,
        });
    }
}

pub fn add_regions(regions: &Regions<'_>, facts: &mut Database) {
    for bound in &regions.requirements {
        if let Some(subset) = origin_named(facts, bound.longer)
            && let Some(superset) = origin_named(facts, bound.shorter)
        {
            facts.add(RequiredOfParent { subset, superset });
        }
    }
    for name in &regions.higher_ranked {
        if let Some(origin) = origin_named(facts, name) {
            facts.add(HigherRanked { origin });
        }
    }
}

/// `complete` has the facts of the same body from another run of the compiler.
pub fn add_drops(complete: &Database, facts: &mut Database) {
    facts.add(HasAllDrops {});
    for DropOfVarDerefsOrigin { variable, origin } in complete.rows() {
        let variable = facts.symbols.find(complete.symbols.bytes(variable.0));
        let origin = facts.symbols.find(complete.symbols.bytes(origin.0));
        if let (Some(variable), Some(origin)) = (variable, origin) {
            facts.add(DropOfVarDerefsOrigin {
                variable: Variable(variable),
                origin: Origin(origin),
            });
        }
    }
}

pub fn variable_of(facts: &Database, local: Local) -> Option<Variable> {
    let name = local.to_string();
    facts.symbols.find(name.as_bytes()).map(Variable)
}

pub fn origin_named(facts: &Database, name: &str) -> Option<Origin> {
    facts.symbols.find(name.as_bytes()).map(Origin)
}
