//! Rows about loans that cannot work as meant, since a row that they rest on is missing or misspelt.

use ownlog_datalog::data::Database;
use rustc_hash::FxHashSet;

use crate::facts::schema::{
    ExclusiveLoan, Holder, Loan, LoanIssuedAt, LoanOf, StartPoint, UseOfVarDerefsOrigin, Variable,
};
use crate::front::body::finding::{Finding, RowId};

/// At most one finding for each relation. Facts that lend no place have none.
pub fn idle_rows(facts: &Database) -> Vec<Finding> {
    if !facts.has::<LoanOf>() {
        return Vec::new();
    }
    let findings = [idle_exclusive_loan(facts), idle_holder(facts)];
    findings.into_iter().flatten().collect()
}

fn idle_exclusive_loan(facts: &Database) -> Option<Finding> {
    facts.rows::<ExclusiveLoan>().next()?;
    let issued: FxHashSet<Loan> = facts.rows().map(|row: LoanIssuedAt| row.loan).collect();
    let placed: FxHashSet<Loan> = facts.rows().map(|row: LoanOf| row.loan).collect();
    for (index, ExclusiveLoan { loan }) in facts.rows().enumerate() {
        let missing = match (issued.contains(&loan), placed.contains(&loan)) {
            (true, true) => continue,
            (false, _) => "loan_issued_at",
            (true, false) => "loan_of",
        };
        let name = facts.symbols.name(loan.0);
        let cause = format!("`{name}` is in no row of `{missing}`, so it excludes nothing");
        return Some(Finding::new(RowId::of::<ExclusiveLoan>(index), cause));
    }
    None
}

fn idle_holder(facts: &Database) -> Option<Finding> {
    facts.rows::<Holder>().next()?;
    if !facts.has::<StartPoint>() {
        let cause = "with no rows of `start_point`, a holder keeps its loans past its end";
        let help = "give each statement two points, and list the first in `start_point`";
        return Some(Finding::new(RowId::of::<Holder>(0), cause).help(help));
    }
    let with_origin = facts.rows().map(|row: UseOfVarDerefsOrigin| row.variable);
    let with_origin: FxHashSet<Variable> = with_origin.collect();
    for (index, Holder { root }) in facts.rows().enumerate() {
        if !with_origin.contains(&Variable(root.0)) {
            let name = facts.symbols.name(root.0);
            let cause = format!(
                "`{name}` is in no row of `use_of_var_derefs_origin`, so it can hold no loan"
            );
            return Some(Finding::new(RowId::of::<Holder>(index), cause));
        }
    }
    None
}
