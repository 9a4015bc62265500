//! `ownlog reduce`.

use std::path::Path;

use ownlog::{Body, Error, Facts, Loader, Result, RowPattern, RulePair, RuleSet, real_path};
use ownlog_text::{counted, printable};

use crate::arguments::Reduce;
use crate::console::{Console, finish_writes_on_signals};
use crate::search::protect;
use crate::single::{Candidates, Found};
use crate::status::Status;
use crate::targets::is_used;

pub fn run(arguments: &Reduce, console: &mut Console) -> Result<Status> {
    let pattern: Option<RowPattern> = match &arguments.row {
        Some(row) => Some(row.parse()?),
        None => None,
    };
    let limits = &arguments.limits;
    let [name] = arguments.rules.as_slice() else {
        let relations: Vec<&str> = pattern.iter().map(RowPattern::relation).collect();
        let pair = limits.load_pair(&arguments.rules, &relations, console)?;
        return shrink(
            arguments,
            &Goal::Difference(&pair, pattern.as_ref()),
            console,
        );
    };
    let rules = limits.load(name, console)?;
    let goal = match &pattern {
        Some(pattern) => {
            rules.require(pattern.relation())?;
            Goal::Row(&rules, pattern)
        }
        None => Goal::Error(&rules),
    };
    shrink(arguments, &goal, console)
}

/// What must remain while the facts shrink.
enum Goal<'a> {
    Error(&'a RuleSet),
    Row(&'a RuleSet, &'a RowPattern),
    Difference(&'a RulePair, Option<&'a RowPattern>),
}

impl Goal<'_> {
    fn noun(&self) -> &'static str {
        match self {
            Self::Error(_) => "error",
            Self::Row(..) => "such row",
            Self::Difference(..) => "difference",
        }
    }

    fn rule_sets(&self) -> Vec<&RuleSet> {
        match self {
            Self::Error(rules) | Self::Row(rules, _) => vec![rules],
            Self::Difference(pair, _) => pair.rules.iter().collect(),
        }
    }

    /// The relations in which it shows.
    fn shown_by(&self, facts: Facts) -> Result<Vec<String>> {
        match self {
            Self::Error(rules) => rules.analyse(facts)?.error_relations(),
            Self::Row(rules, pattern) => {
                if rules.analyse(facts)?.has_row(pattern)? {
                    return Ok(vec![pattern.relation().to_owned()]);
                }
                Ok(Vec::new())
            }
            Self::Difference(pair, pattern) => {
                let found = pair.compare(facts, *pattern)?;
                let names = found.rows().map(|[rows, _]| rows.signature().name.clone());
                Ok(names.collect())
            }
        }
    }
}

/// The first relation that shows the goal must keep it: removing facts easily makes new errors,
/// such as a use with no definition, and those are not the one that is sought.
fn shrink(arguments: &Reduce, goal: &Goal<'_>, console: &mut Console) -> Result<Status> {
    let rule_sets = goal.rule_sets();
    let candidates = Candidates::new(&arguments.single, Loader::new(rule_sets[0]), console)?;
    if let Some(output) = &arguments.output {
        refuse_used_part_of(&arguments.single.path, output)?;
        protect(&candidates.inputs, &rule_sets).check_directory(output)?;
    }
    let shows_goal = |body: &Body| Ok(!goal.shown_by(body.facts.clone())?.is_empty());
    let Found { label, body } = candidates.find_body(console, shows_goal)?;
    let relations = goal.shown_by(body.facts.clone());
    let relations = relations.map_err(|error| error.in_body(&label))?;
    let Some((kept, others)) = relations.split_first() else {
        return Err(Error::new(format!("there is no {} to keep", goal.noun())).in_body(&label));
    };
    if !others.is_empty() {
        console.remark(&format!(
            "note: keeping `{kept}`; name a relation to keep another: {}",
            others.join(", ")
        ));
    }
    let before = counted(body.facts.len(), "fact");
    // Facts on which the rules fail are not the ones that are sought.
    let reduced = ownlog::reduce(body.facts, |facts| {
        goal.shown_by(facts).is_ok_and(|found| found.contains(kept))
    });
    if let Some(output) = &arguments.output {
        finish_writes_on_signals()?;
        reduced.export(output)?;
    }
    print_facts(&reduced, console);
    let label = printable(&label);
    console.print(format!(
        "reduced {label} from {before} to {}\n",
        reduced.len()
    ));
    Ok(Status::Clean)
}

fn refuse_used_part_of(input: &Path, output: &Path) -> Result<()> {
    if is_used(output) && real_path(output).starts_with(real_path(input)) {
        return Err(Error::new("`-o` would write over the input")
            .in_file(output)
            .help("choose another directory"));
    }
    Ok(())
}

fn print_facts(facts: &Facts, console: &mut Console) {
    for rows in facts.relations() {
        for row in rows.iter() {
            let fact = format!("{}({})", rows.signature().name, row.join(", "));
            console.print(format!("{}\n", printable(&fact)));
        }
    }
}
