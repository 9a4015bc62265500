//! `ownlog reduce`.

use ownlog::{Error, Facts, Loader, Result, RowPattern, RuleSet, Severity, counted, printable};

use crate::Status;
use crate::arguments::Reduce;
use crate::console::{Console, finish_writes_on_signals};
use crate::diff::load_pair;
use crate::single::find_body;

pub fn run(arguments: &Reduce, console: &mut Console) -> Result<Status> {
    let pattern: Option<RowPattern> = arguments.row.as_deref().map(str::parse).transpose()?;
    if let [name] = arguments.rules.as_slice() {
        let rules = arguments.limits.load(name, console)?;
        let remains = |facts: Facts| match &pattern {
            Some(pattern) => rules.analyse(facts)?.has_row(pattern),
            None => Ok(rules.analyse(facts)?.count_marked(Severity::Error)? > 0),
        };
        return shrink(
            arguments,
            &rules,
            remains,
            if pattern.is_some() { "such row" } else { "error" },
            console,
        );
    }
    let relations: Vec<&str> = pattern.iter().map(RowPattern::relation).collect();
    let pair = load_pair(&arguments.rules, &arguments.limits, &relations, console)?;
    shrink(
        arguments,
        &pair.rules[0],
        |facts| Ok(!pair.compare(facts, pattern.as_ref())?.is_empty()),
        "difference",
        console,
    )
}

fn shrink(
    arguments: &Reduce,
    rules: &RuleSet,
    remains: impl Fn(Facts) -> Result<bool> + Sync,
    what: &str,
    console: &mut Console,
) -> Result<Status> {
    if let Some(output) = arguments
        .output
        .as_ref()
        .filter(|output| output.read_dir().is_ok_and(|mut entries| entries.next().is_some()))
    {
        let real = |path: &std::path::Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if real(output).starts_with(real(&arguments.single.path)) {
            return Err(Error::new("`-o` would write over the input")
                .in_file(output)
                .help("choose another directory"));
        }
    }
    let (label, body) =
        find_body(&arguments.single, Loader::new(rules), console, |body| remains(body.facts.clone()))?;
    if !remains(body.facts.clone()).map_err(|error| error.in_body(&label))? {
        return Err(Error::new(format!("there is no {what} to keep")).in_body(&label));
    }
    let before = body.facts.len();
    // Facts on which the rules fail are not the ones that are sought.
    let reduced = ownlog::reduce(body.facts, |facts| remains(facts).unwrap_or(false));
    if let Some(output) = &arguments.output {
        finish_writes_on_signals()?;
        reduced.export(output)?;
    }
    for rows in reduced.relations() {
        rows.iter().for_each(|row| {
            console
                .print(format!("{}\n", printable(&format!("{}({})", rows.signature().name, row.join(", ")))))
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
