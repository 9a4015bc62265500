//! Why no row matches: it is not given, and each rule fails at some literal.

use itertools::Itertools;
use ownlog_datalog::language::{Literal, Rule};
use ownlog_text::{Result, counted};

use super::spelling::{Cell, Speller, site};
use crate::lab::absence::Failure;
use crate::lab::goal::Goal;

pub fn lines(speller: &mut Speller<'_, '_>, goal: &Goal) -> Result<Vec<String>> {
    let mut lines = vec![format!("{} is not derived", sought(speller, goal)?)];
    for name in goal.unknown.values().unique() {
        lines.push(format!("  `{name}` occurs nowhere in the input"));
    }
    let program = speller.program;
    let relation = &program[goal.relation];
    if let Some(source) = relation.gathered_from {
        let source = program[source].name();
        lines.push(format!("  no body gave it as a row of `{source}`"));
    } else if !relation.inputs.is_empty() || relation.rules.is_empty() {
        lines.push(match relation.operator {
            Some(_) => "  its operator does not give it".to_owned(),
            None => "  it is not among the given facts".to_owned(),
        });
    }
    let all = relation.rules.iter().map(|&rule| &program[rule]);
    let (facts, rules): (Vec<&Rule>, Vec<&Rule>) = all.partition(|rule| rule.body.is_empty());
    if let Some(first) = facts.first() {
        lines.push(format!(
            "  it is not among the {} in the rules, the first at {}",
            counted(facts.len(), "fact"),
            site(first)
        ));
    }
    for alternatives in rules.chunk_by(|a, b| a.location == b.location) {
        lines.extend(written_rule(speller, alternatives, goal)?);
    }
    Ok(lines)
}

/// The row as it was asked for.
fn sought(speller: &mut Speller<'_, '_>, goal: &Goal) -> Result<String> {
    let mut cells = Vec::new();
    for (column, value) in goal.values.iter().enumerate() {
        cells.push(match (goal.unknown.get(&column), *value) {
            (Some(name), _) => Cell::Name(name),
            (None, Some(value)) => Cell::Value(value),
            (None, None) => Cell::Name("_"),
        });
    }
    speller.cells(goal.relation, &cells)
}

/// A written rule with a disjunction is several rules here, and they often fail alike.
fn written_rule(
    speller: &mut Speller<'_, '_>,
    alternatives: &[&Rule],
    goal: &Goal,
) -> Result<Vec<String>> {
    let written = alternatives[0];
    let text = written.location.text().split_whitespace().join(" ");
    let mut lines = vec![format!("  {}  {text}", site(written))];
    let mut failures = Vec::new();
    for rule in alternatives {
        failures.push(failure(speller, rule, goal)?);
    }
    for (index, failure) in failures.into_iter().unique().enumerate() {
        if index > 0 {
            lines.push("   or:".to_owned());
        }
        lines.extend(failure);
    }
    Ok(lines)
}

/// The literals of `rule` that hold for `goal`, and the one that does not.
fn failure(speller: &mut Speller<'_, '_>, rule: &Rule, goal: &Goal) -> Result<Vec<String>> {
    let Failure {
        backwards,
        tried,
        binding,
        ways,
    } = Failure::find(speller.results, rule, goal)?;
    let rule = &backwards.rule;
    let mut lines = Vec::new();
    let Some((&failed, passed)) = tried.split_last() else {
        return Ok(lines);
    };
    for &at in passed {
        if at >= backwards.equations && !speller.is_silent(&rule.body[at]) {
            let text = speller.literal(rule, &rule.body[at], &binding)?;
            lines.push(format!("    holds:    {text}"));
        }
    }
    let mut cause = String::from(match &rule.body[failed] {
        _ if failed < backwards.equations => "the head has another value",
        Literal::Atom(_) => "no row matches",
        Literal::Negated(_) => "that row is there",
        Literal::Compare(..) => "it is false",
        Literal::Aggregate(_) => "it has no such result",
    });
    if ways > 1 {
        let others = counted(ways - 1, "other way");
        cause += &format!(", and so for the {others} to get here");
    }
    let text = speller.literal(rule, &rule.body[failed], &binding)?;
    lines.push(format!("    fails at: {text}  ({cause})"));
    Ok(lines)
}
