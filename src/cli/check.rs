//! `ownlog check`.

use itertools::Itertools;
use ownlog::{
    Analysis, Body, Diagnostic, Error, Loader, Profile, Result, RuleSet, Severity, Summary,
    render_diagnostics,
};
use ownlog_text::{counted, printable};

use crate::arguments::{Check, Format};
use crate::batch::{Batch, Totals};
use crate::console::Console;
use crate::copy_table::{self, Copies};
use crate::job::Job;
use crate::older;
use crate::status::Status;
use crate::tally::Tally;
use crate::targets::Targets;

pub fn run(arguments: &Check, console: &mut Console) -> Result<Status> {
    // Freeing the rules would be a tenth of a short run.
    let rules = std::mem::ManuallyDrop::new(arguments.rules.load(console)?);
    let relations = wanted_relations(arguments, &rules)?;
    let loader = Loader::for_relations(&rules, &relations)?;
    let mut batch = Batch::new(&arguments.batch, loader, console)?;
    batch.is_human = arguments.format == Format::Human;
    let has_several_inputs = batch.inputs.len() > 1;
    if rules.reports_on_program() || relations.iter().any(|it| rules.belongs_to_program(it)) {
        batch.add_programs();
    }
    let targets = match &arguments.output {
        Some(root) => Some(Targets::new(root, &batch, &rules)?),
        None => None,
    };
    let checker = Checker {
        arguments,
        rules: &rules,
        relations: &relations,
        targets,
        colour: console.colour,
        has_several_inputs,
    };

    let mut counts = Counts::default();
    let mut profile = Profile::default();
    let mut tally = Tally::default();
    let check = |job: &Job<'_>, body| checker.check(job, body);
    let totals = batch.run(console, check, |console, finished| {
        let mut table = Vec::new();
        for checked in finished.results {
            console.print(checked.text);
            counts.add(&checked.counts);
            tally.add(checked.tally);
            profile.add(checked.profile);
            table.extend(checked.copies);
        }
        console.print(copy_table::table(finished.input, &table));
        Ok(())
    });

    console.print(tally.render());
    if arguments.profile {
        console.remark(profile.render(&rules).trim_end());
    }
    if let Some(targets) = &checker.targets {
        older::warn_of_results(targets, &rules, &relations, console);
    }
    summarise(&totals, &counts, arguments.format, console);
    Ok(totals.status(counts.errors > 0))
}

fn wanted_relations<'a>(arguments: &'a Check, rules: &'a RuleSet) -> Result<Vec<&'a str>> {
    if !arguments.show.is_empty() {
        return Ok(arguments.show.iter().map(String::as_str).unique().collect());
    }
    let outputs: Vec<&str> = rules.outputs().collect();
    if outputs.is_empty() {
        return Err(Error::new("these rules have no `.output`")
            .in_file(&arguments.rules.rules)
            .help("add one, or ask for a relation with `--show`"));
    }
    Ok(outputs)
}

fn summarise(totals: &Totals, counts: &Counts, format: Format, console: &mut Console) {
    if totals.bodies == 0 && totals.failures > 0 {
        return;
    }
    let summary = totals.summary("checked", &counts.in_words());
    if format == Format::Human {
        console.print(summary + "\n");
    } else if console.is_watched || totals.failures > 0 {
        console.remark(&summary);
    }
}

#[derive(Default)]
struct Counts {
    errors: usize,
    warnings: usize,
    copies: usize,
    destroys: usize,
    /// Those of the destroys that need a flag.
    conditional: usize,
}

impl Counts {
    fn add(&mut self, other: &Self) {
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.copies += other.copies;
        self.destroys += other.destroys;
        self.conditional += other.conditional;
    }

    /// Such as `0 errors, 2 destroys (1 conditional)`.
    fn in_words(&self) -> String {
        let mut words = counted(self.errors, "error");
        for (count, noun) in [
            (self.warnings, "warning"),
            (self.copies, "copy"),
            (self.destroys, "destroy"),
        ] {
            if count > 0 {
                words += &format!(", {}", counted(count, noun));
            }
        }
        if self.conditional > 0 {
            words += &format!(" ({} conditional)", self.conditional);
        }
        words
    }
}

/// What is made of one body.
#[derive(Default)]
struct Checked {
    text: Vec<u8>,
    counts: Counts,
    profile: Profile,
    copies: Option<Copies>,
    tally: Tally,
}

struct Checker<'a> {
    arguments: &'a Check,
    rules: &'a RuleSet,
    relations: &'a [&'a str],
    targets: Option<Targets<'a>>,
    colour: bool,
    has_several_inputs: bool,
}

impl Checker<'_> {
    fn check(&self, job: &Job<'_>, body: Body) -> Result<Checked> {
        let warnings = body.warnings.iter().map(Diagnostic::from_warning).collect();
        let key = if body.is_program() { "program" } else { "body" };
        let mut analysis = self.rules.analyse(body)?;
        if self.arguments.profile {
            analysis.start_profile();
        }
        let mut checked = Checked {
            counts: Counts {
                errors: analysis.count_marked(Severity::Error)?,
                warnings: analysis.count_marked(Severity::Warning)?,
                copies: self.count_wanted(&mut analysis, RuleSet::COPIES)?,
                destroys: self.count_wanted(&mut analysis, RuleSet::DESTROYS)?,
                conditional: self.count_wanted(&mut analysis, RuleSet::CONDITIONAL_DESTROYS)?,
            },
            ..Checked::default()
        };
        match self.arguments.format {
            Format::Tsv => checked.text = self.tsv(job, &mut analysis)?,
            Format::Json => checked.text = self.json(key, job, &mut analysis, warnings)?,
            Format::Human if self.arguments.show.is_empty() => {
                self.diagnose(job, &mut analysis, &mut checked)?;
            }
            Format::Human => checked.text = self.plain_rows(job, &mut analysis)?,
        }
        if let Some(targets) = &self.targets {
            let relations = self.relations_of(&analysis);
            targets.write(job, |directory| analysis.write(directory, &relations))?;
        }
        checked.profile = analysis.profile();
        Ok(checked)
    }

    /// Those of the wanted relations that are this body's, or this program's.
    fn relations_of(&self, analysis: &Analysis<'_>) -> Vec<&str> {
        let wanted = self.relations.iter().copied();
        wanted.filter(|it| analysis.reports(it)).collect()
    }

    fn count_wanted(&self, analysis: &mut Analysis<'_>, relations: &[&str]) -> Result<usize> {
        let mut count = 0;
        for relation in relations {
            if self.relations.contains(relation) && analysis.reports(relation) {
                count += analysis.count(relation)?;
            }
        }
        Ok(count)
    }

    /// One diagnostic may stand for several rows, and the summary counts what a person sees.
    fn diagnose(
        &self,
        job: &Job<'_>,
        analysis: &mut Analysis<'_>,
        checked: &mut Checked,
    ) -> Result<()> {
        let Summary {
            mut diagnostics,
            copies,
        } = analysis.summary()?;
        let function = analysis.title().unwrap_or(&job.label);
        checked.copies = copies.and_then(|counts| Copies::new(function, counts));
        let count = |severity| {
            diagnostics
                .iter()
                .filter(|it| it.severity == severity)
                .count()
        };
        checked.counts.errors = count(Severity::Error);
        checked.counts.warnings = count(Severity::Warning);
        if self.summarises(job) {
            checked.tally = Tally::of_body(&job.label, &diagnostics);
            diagnostics.retain(|diagnostic| diagnostic.summary.is_none());
        }
        checked.text = render_diagnostics(&diagnostics, &job.label, self.colour).into_bytes();
        Ok(())
    }

    /// Whoever asks about one body wants all that there is to say of it.
    fn summarises(&self, job: &Job<'_>) -> bool {
        let is_one_of_its_input = job.subdirectory.is_some() && job.input.only.is_none();
        !self.arguments.details && (self.has_several_inputs || is_one_of_its_input)
    }

    fn plain_rows(&self, job: &Job<'_>, analysis: &mut Analysis<'_>) -> Result<Vec<u8>> {
        let mut text = String::new();
        let mut work = analysis.start_work();
        for relation in self.relations_of(analysis) {
            let frame = job.label.len() + relation.len();
            for row in analysis.rows_to_show(relation, frame, &mut work)?.iter() {
                text += &printable(&format!("{}: {relation}({})", job.label, row.join(", ")));
                text.push('\n');
            }
        }
        Ok(text.into_bytes())
    }

    fn tsv(&self, job: &Job<'_>, analysis: &mut Analysis<'_>) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        let mut work = analysis.start_work();
        for relation in self.relations_of(analysis) {
            let frame = job.label.len() + relation.len();
            let rows = analysis.rows_to_show(relation, frame, &mut work)?;
            rows.write_tsv(&mut out, &[&job.label]);
        }
        Ok(out)
    }

    /// `key` says what the label is that of.
    fn json(
        &self,
        key: &str,
        job: &Job<'_>,
        analysis: &mut Analysis<'_>,
        mut diagnostics: Vec<Diagnostic>,
    ) -> Result<Vec<u8>> {
        diagnostics.extend(analysis.diagnostics(Severity::Note)?);
        let mut work = analysis.start_work();
        // Each `Rows` borrows the analysis, so the object is put together a member at a time.
        let mut out = format!(r#"{{"{key}":"#).into_bytes();
        push_json(&mut out, &job.label)?;
        out.extend(br#","relations":{"#);
        for (index, relation) in self.relations_of(analysis).iter().enumerate() {
            if index > 0 {
                out.push(b',');
            }
            push_json(&mut out, relation)?;
            out.push(b':');
            push_json(&mut out, &analysis.rows_to_show(relation, 0, &mut work)?)?;
        }
        out.extend(br#"},"diagnostics":"#);
        push_json(&mut out, &diagnostics)?;
        if self.count_wanted(analysis, RuleSet::DESTROYS)? > 0 && self.arguments.show.is_empty() {
            out.extend(br#","destroys":"#);
            push_json(&mut out, &analysis.destroys()?)?;
        }
        out.extend(b"}\n");
        Ok(out)
    }
}

fn push_json(out: &mut Vec<u8>, value: &impl serde::Serialize) -> Result<()> {
    serde_json::to_writer(out, value).map_err(|error| Error::new(error.to_string()))
}
