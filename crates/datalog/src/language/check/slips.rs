//! Warns of what is valid and probably not meant.

use index_vec::{IndexVec, index_vec};
use ownlog_text::Problem;

use super::builder::Builder;
use crate::language::program::{Operator, Program, RelationId, Severity};
use crate::language::syntax::ast::ItemKind;
use crate::language::syntax::include::Placed;
use crate::language::syntax::walk::each_variable_of_rule;

/// Warns of each variable that a user's rule uses only once.
pub fn warn_of_singletons(items: &[Placed<'_>], warnings: &mut Vec<Problem>) {
    let mut uses = Vec::new();
    for placed in items.iter().filter(|placed| !placed.is_library) {
        let ItemKind::Rule(rule) = &placed.item.kind else {
            continue;
        };
        uses.clear();
        each_variable_of_rule(rule, |name| uses.push(name));
        uses.sort_unstable_by_key(|name| name.text);
        for same in uses.chunk_by(|a, b| a.text == b.text) {
            if let [only] = same
                && !only.text.starts_with('_')
            {
                let name = only.text;
                let message = format!(
                    "the variable `{name}` is used only once; \
                     write `_` or `_{name}` if that is meant"
                );
                warnings.push(placed.warning(only.span, message));
            }
        }
    }
}

/// Warns of a user's error that no input can bring about, as when an `.input` is forgotten.
pub fn warn_of_dead_errors(builder: &mut Builder<'_>) {
    let program = &builder.program;
    let mut errors = Vec::new();
    for template in &program.templates {
        if template.severity == Severity::Error && !program[template.subject].is_library {
            errors.push(template.subject);
        }
    }
    if errors.is_empty() {
        return;
    }
    // A relation that `.override` has emptied counts as if it had rows, as that is meant.
    let is_filled =
        |id: RelationId| !program[id].inputs.is_empty() || builder.overridden.contains_key(&id);
    let can_have_rows = program.can_have_rows(is_filled);
    let mut is_seen = index_vec![false; program.relations.len()];
    let mut warnings = Vec::new();
    for error in errors {
        if !can_have_rows[error]
            && let Some(cause) = unfilled_source(program, &can_have_rows, &mut is_seen, error)
        {
            let message = format!(
                "nothing gives `{}` a row, so the error `{}` is never found; \
                 is an `.input` or a rule missing?",
                program[cause].name(),
                program[error].name()
            );
            warnings.push(Problem::at(program[cause].location.clone(), message));
        }
    }
    builder.program.warnings.extend(warnings);
}

/// Follows empty relations down from `error`, and gives the last. There is none if that way leads
/// to a relation that an earlier error has been blamed on.
fn unfilled_source(
    program: &Program,
    can_have_rows: &IndexVec<RelationId, bool>,
    is_seen: &mut IndexVec<RelationId, bool>,
    error: RelationId,
) -> Option<RelationId> {
    let mut current = error;
    while !is_seen[current] {
        is_seen[current] = true;
        let relation = &program[current];
        if let Some(source) = relation.gathered_from {
            current = source;
            continue;
        }
        let reads = relation.rules.iter().flat_map(|&rule| &program[rule].reads);
        let needed = reads.filter(|read| read.positive).map(|read| read.relation);
        let mut needed = needed.chain(relation.operator.iter().flat_map(Operator::operands));
        // Going only to earlier strata, the way ends. A cycle that nothing starts is its own cause.
        match needed.find(|&read| !can_have_rows[read] && program[read].stratum != relation.stratum)
        {
            Some(read) => current = read,
            None => return Some(current),
        }
    }
    None
}
