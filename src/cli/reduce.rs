//! `ownlog reduce`.

use ownlog::{Error, Facts, Loader, Result, RowPattern, RuleSet, counted, printable};

use crate::Status;
use crate::arguments::Reduce;
use crate::console::{Console, finish_writes_on_signals};
use crate::diff::load_pair;
use crate::single::find_body;

pub fn run(arguments: &Reduce, console: &mut Console) -> Result<Status> {
    let pattern: Option<RowPattern> = arguments.row.as_deref().map(str::parse).transpose()?;
    if let [name] = arguments.rules.as_slice() {
        let rules = arguments.limits.load(name, console)?;
        let Some(pattern) = &pattern else {
            return shrink(
                arguments,
                &rules,
                |facts| rules.analyse(facts)?.error_relations(),
                "error",
                console,
            );
        };
        rules.require(pattern.relation())?;
        let matching = |facts: Facts| {
            let has_row = rules.analyse(facts)?.has_row(pattern)?;
            Ok(Vec::from_iter(
                has_row.then(|| pattern.relation().to_owned()),
            ))
        };
        return shrink(arguments, &rules, matching, "such row", console);
    }
    let relations: Vec<&str> = pattern.iter().map(RowPattern::relation).collect();
    let pair = load_pair(&arguments.rules, &arguments.limits, &relations, console)?;
    let differing = |facts: Facts| {
        let found = pair.compare(facts, pattern.as_ref())?;
        Ok(found
            .rows()
            .map(|[rows, _]| rows.signature().name.clone())
            .collect())
    };
    shrink(arguments, &pair.rules[0], differing, "difference", console)
}

/// `shown_by` gives the relations that have `what`. The first of them must keep it: removing facts
/// easily makes new errors, such as a use with no definition, and those are not the one that is sought.
fn shrink(
    arguments: &Reduce,
    rules: &RuleSet,
    shown_by: impl Fn(Facts) -> Result<Vec<String>> + Sync,
    what: &str,
    console: &mut Console,
) -> Result<Status> {
    if let Some(output) = arguments.output.as_ref().filter(|output| {
        output
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_some())
    }) {
        let real = |path: &std::path::Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if real(output).starts_with(real(&arguments.single.path)) {
            return Err(Error::new("`-o` would write over the input")
                .in_file(output)
                .help("choose another directory"));
        }
    }
    let (label, body) = find_body(&arguments.single, Loader::new(rules), console, |body| {
        Ok(!shown_by(body.facts.clone())?.is_empty())
    })?;
    let relations = shown_by(body.facts.clone()).map_err(|error| error.in_body(&label))?;
    let Some(kept) = relations.first() else {
        return Err(Error::new(format!("there is no {what} to keep")).in_body(&label));
    };
    if relations.len() > 1 {
        console.remark(&format!(
            "note: keeping `{kept}`; name a relation to keep another: {}",
            relations[1..].join(", ")
        ));
    }
    let before = body.facts.len();
    // Facts on which the rules fail are not the ones that are sought.
    let reduced = ownlog::reduce(body.facts, |facts| {
        shown_by(facts).is_ok_and(|found| found.contains(kept))
    });
    if let Some(output) = &arguments.output {
        finish_writes_on_signals()?;
        reduced.export(output)?;
    }
    for rows in reduced.relations() {
        rows.iter().for_each(|row| {
            console.print(format!(
                "{}\n",
                printable(&format!("{}({})", rows.signature().name, row.join(", ")))
            ))
        });
    }
    console.print(format!(
        "reduced {} from {} to {}\n",
        printable(&label),
        counted(before, "fact"),
        reduced.len()
    ));
    Ok(Status::Clean)
}
