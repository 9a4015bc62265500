//! `ownlog reduce`.

use std::path::Path;

use ownlog::{
    Body, Error, Facts, Input, Loader, Protected, Result, RowPattern, RulePair, RuleSet, real_path,
};
use ownlog_text::{counted, printable};

use crate::arguments::Reduce;
use crate::console::{Console, finish_writes_on_signals};
use crate::job::directory_name;
use crate::search::protect;
use crate::single::{Candidates, Found};
use crate::status::Status;
use crate::targets::{is_used, mark_as_program};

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

    /// Whether it may show in a program, and not in any of its bodies.
    fn may_be_in_program(&self) -> bool {
        match self {
            Self::Error(rules) => rules.reports_on_program(),
            Self::Row(rules, pattern) => rules.belongs_to_program(pattern.relation()),
            Self::Difference(pair, _) => pair.compares_program(),
        }
    }

    /// The relations in which it shows.
    fn shown_by(&self, body: Body) -> Result<Vec<String>> {
        match self {
            Self::Error(rules) => rules.analyse(body)?.error_relations(),
            Self::Row(rules, pattern) => {
                let mut analysis = rules.analyse(body)?;
                if analysis.reports(pattern.relation()) && analysis.has_row(pattern)? {
                    return Ok(vec![pattern.relation().to_owned()]);
                }
                Ok(Vec::new())
            }
            Self::Difference(pair, pattern) => {
                let found = pair.compare(body, *pattern)?;
                let names = found.rows().map(|[rows, _]| rows.signature().name.clone());
                Ok(names.collect())
            }
        }
    }

    /// The same for the first of `bodies`, or for the program that they make up.
    fn shown_among(&self, mut bodies: Vec<Body>, in_program: bool) -> Result<Vec<String>> {
        match self {
            Self::Error(rules) | Self::Row(rules, _) => rules.link(&mut bodies)?,
            Self::Difference(pair, _) => pair.link(&mut bodies)?,
        }
        let first = bodies.swap_remove(0);
        self.shown_by(first.program().filter(|_| in_program).unwrap_or(first))
    }
}

/// The first relation that shows the goal must keep it: removing facts easily makes new errors,
/// such as a use with no definition, and those are not the one that is sought.
fn shrink(arguments: &Reduce, goal: &Goal<'_>, console: &mut Console) -> Result<Status> {
    let rule_sets = goal.rule_sets();
    let mut loader = Loader::new(rule_sets[0]);
    loader.gathering.clone_from(&rule_sets);
    let mut candidates = Candidates::new(&arguments.single, loader, console)?;
    if goal.may_be_in_program() {
        candidates.add_programs();
    }
    if let Some(output) = &arguments.output {
        refuse_used_part_of(&arguments.single.path, output)?;
        protect(&candidates.inputs, &rule_sets).check_directory(output)?;
    }
    let shows_goal = |body: &Body| Ok(!goal.shown_by(body.clone())?.is_empty());
    let found = candidates.find_body(console, shows_goal)?;
    let kept = relation_to_keep(goal, &found, console)?;

    let in_program = found.body.is_program();
    let is_gathered = rule_sets.iter().any(|it| found.body.is_gathered_by(it));
    let mut bodies = Vec::new();
    if !in_program {
        bodies.push(found.body.clone());
    }
    if in_program || is_gathered {
        bodies.extend(candidates.others(&found)?);
    }
    let before = counted(facts_in(&bodies), "fact");
    // Facts on which the rules fail are not the ones that are sought.
    let holds = |bodies| {
        let shown = goal.shown_among(bodies, in_program);
        shown.is_ok_and(|relations| relations.contains(&kept))
    };
    let reduced = ownlog::reduce_program(bodies, usize::from(!in_program), holds);
    if let Some(output) = &arguments.output {
        let sources: Vec<Input> = [&candidates.inputs[..], &found.input.whole()].concat();
        let needs_name = |body: &Body| {
            let mut renamed = Body::from(body.facts.clone());
            renamed.name = output
                .file_name()
                .map(|it| it.to_string_lossy().into_owned());
            is_gathered || !holds(vec![renamed])
        };
        write(&reduced, output, &protect(&sources, &rule_sets), needs_name)?;
        if is_gathered {
            mark_as_program(output)?;
        }
    }
    for body in &reduced {
        if reduced.len() > 1 {
            console.print(format!("in {}:\n", printable(body.function_name())));
        }
        print_facts(&body.facts, console);
    }
    let label = printable(&found.label);
    let after = facts_in(&reduced);
    console.print(format!("reduced {label} from {before} to {after}\n"));
    Ok(Status::Clean)
}

fn relation_to_keep(goal: &Goal<'_>, found: &Found, console: &mut Console) -> Result<String> {
    let Found { label, body, .. } = found;
    let relations = goal.shown_by(body.clone());
    let relations = relations.map_err(|error| error.in_body(label))?;
    let Some((kept, others)) = relations.split_first() else {
        return Err(Error::new(format!("there is no {} to keep", goal.noun())).in_body(label));
    };
    if !others.is_empty() {
        console.remark(&format!(
            "note: keeping `{kept}`; name a relation to keep another: {}",
            others.join(", ")
        ));
    }
    Ok(kept.clone())
}

fn facts_in(bodies: &[Body]) -> usize {
    bodies.iter().map(|body| body.facts.len()).sum()
}

/// One body goes into `output`, and each of several into a directory of its own below that.
fn write(
    bodies: &[Body],
    output: &Path,
    protected: &Protected,
    needs_name: impl Fn(&Body) -> bool,
) -> Result<()> {
    let is_tree = bodies.len() > 1;
    let holds_a_tree = output.join(Input::PROGRAM_MARKER).exists()
        && !output.join(format!("{}.facts", Facts::EDGES)).exists();
    if is_used(output) && (is_tree || holds_a_tree) {
        let cause = "what this holds would become a part of the reduced program";
        return Err(Error::new(cause)
            .in_file(output)
            .help("empty it, or choose another directory"));
    }
    finish_writes_on_signals()?;
    for (index, body) in bodies.iter().enumerate() {
        let mut directory = output.to_owned();
        if is_tree {
            let name = body.function_name();
            let is_taken = bodies[..index].iter().any(|it| it.function_name() == name);
            let suffix = if is_taken {
                format!("%-{index}")
            } else {
                String::new()
            };
            directory.push(directory_name(name) + &suffix);
        }
        protected.check_directory(&directory)?;
        let mut body = body.clone();
        if needs_name(&body) {
            body.keep_name_in(&directory);
        }
        body.facts.export(&directory)?;
    }
    Ok(())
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
