//! `ownlog check`.

use itertools::Itertools;
use ownlog::{
    Analysis, Body, Diagnostic, Error, InputKind, Loader, Profile, Result, RuleSet, Severity,
    counted, printable, render_diagnostics,
};

use crate::Status;
use crate::arguments::{Check, Format};
use crate::batch::{Batch, Job};
use crate::console::Console;
use crate::copies::{self, Copies};
use crate::targets::Targets;

/// What the summary counts, and the outputs whose rows those are.
const PLACEMENTS: [(&str, &[&str]); 2] = [
    ("copy", &["copy_required"]),
    (
        "destroy",
        &["destroy_after_use", "destroy_after_def", "destroy_on_edge"],
    ),
];

/// Errors, warnings, and then each of `PLACEMENTS`.
type Counts = [usize; 4];

struct Checker<'a> {
    arguments: &'a Check,
    rules: &'a RuleSet,
    relations: &'a [&'a str],
    targets: Option<Targets<'a>>,
    colour: bool,
}

pub fn run(arguments: &Check, console: &mut Console) -> Result<Status> {
    // Freeing the rules would be a tenth of a short run.
    let rules = std::mem::ManuallyDrop::new(arguments.rules.load(console)?);
    let relations: Vec<&str> = if arguments.show.is_empty() {
        rules.outputs().collect()
    } else {
        arguments.show.iter().map(String::as_str).unique().collect()
    };
    if relations.is_empty() {
        return Err(Error::new("these rules have no `.output`")
            .in_file(&arguments.rules.rules)
            .help("add one, or ask for a relation with `--show`"));
    }
    let mut loader = Loader::for_relations(&rules, &relations)?;
    loader.packages = true;
    let mut batch = Batch::new(&arguments.batch, loader, console);
    batch.is_human = arguments.format == Format::Human;
    let targets = arguments
        .output
        .as_ref()
        .map(|root| Targets::new(root, &arguments.batch.paths, &batch.inputs))
        .transpose()?;
    let checker = Checker {
        arguments,
        rules: &rules,
        relations: &relations,
        targets,
        colour: console.colour,
    };

    let (mut counts, mut profile) = (Counts::default(), Profile::default());
    let totals = batch.run(
        console,
        |job, body| checker.check(job, body),
        |console, input, results, _| {
            let mut table = Vec::new();
            for (text, found, costs, copies) in results {
                table.extend(copies);
                profile.add(costs);
                console.print(text);
                counts
                    .iter_mut()
                    .zip(found)
                    .for_each(|(total, count)| *total += count);
            }
            console.print(copies::table(input, &table));
            Ok(())
        },
    );

    if arguments.profile {
        console.remark(profile.render(&rules).trim_end());
    }
    let nouns = ["error", "warning", PLACEMENTS[0].0, PLACEMENTS[1].0];
    let findings = nouns
        .into_iter()
        .zip(counts)
        .filter(|&(noun, count)| count > 0 || noun == "error")
        .map(|(noun, count)| counted(count, noun))
        .join(", ");
    let summary = totals.summary("checked", &findings);
    match arguments.format {
        _ if totals.bodies == 0 => {}
        Format::Human => console.print(summary + "\n"),
        _ if console.is_watched || totals.failures > 0 => console.remark(&summary),
        _ => {}
    }
    Ok(totals.status(counts[0] > 0))
}

impl Checker<'_> {
    fn check(
        &self,
        job: &Job<'_>,
        body: Body,
    ) -> Result<(Vec<u8>, Counts, Profile, Option<Copies>)> {
        let warnings: Vec<Diagnostic> =
            body.warnings.iter().map(Diagnostic::from_warning).collect();
        let mut analysis = self.rules.analyse(body)?;
        if self.arguments.profile {
            analysis.start_profile();
        }
        let mut counts = [
            analysis.count_marked(Severity::Error)?,
            analysis.count_marked(Severity::Warning)?,
            0,
            0,
        ];
        for (count, (_, relations)) in counts[2..].iter_mut().zip(PLACEMENTS) {
            *count = relations
                .iter()
                .filter(|relation| self.relations.contains(relation))
                .map(|relation| analysis.count(relation))
                .sum::<Result<usize>>()?;
        }
        let (mut out, mut copies) = (Vec::new(), None);
        match self.arguments.format {
            Format::Tsv => self.relations.iter().try_for_each(|relation| {
                analysis
                    .rows(relation)
                    .map(|rows| rows.write_tsv(&mut out, &[&job.label]))
            })?,
            Format::Json => self.json(job, &mut analysis, warnings, &mut out)?,
            Format::Human if self.arguments.show.is_empty() => {
                // Most of the destroys in SIL are of temporaries. `annotate` shows those of variables.
                let is_swift = matches!(job.input.kind, InputKind::Sil | InputKind::Swift);
                let diagnostics = analysis.diagnostics(if is_swift {
                    Severity::Note
                } else {
                    Severity::Listing
                })?;
                copies = is_swift.then(|| Copies::of(&mut analysis)).flatten();
                for (count, severity) in counts.iter_mut().zip([Severity::Error, Severity::Warning])
                {
                    *count = diagnostics
                        .iter()
                        .filter(|diagnostic| diagnostic.severity == severity)
                        .count();
                }
                out = render_diagnostics(&diagnostics, &job.label, self.colour).into_bytes();
            }
            Format::Human => {
                for relation in self.relations {
                    for row in analysis.rows(relation)?.iter() {
                        out.extend(
                            printable(&format!("{}: {relation}({})", job.label, row.join(", ")))
                                .bytes()
                                .chain([b'\n']),
                        );
                    }
                }
            }
        }
        if let Some(targets) = &self.targets {
            analysis.write(&targets.of(job)?, self.relations)?;
        }
        Ok((out, counts, analysis.profile(), copies))
    }

    fn json(
        &self,
        job: &Job<'_>,
        analysis: &mut Analysis<'_>,
        mut diagnostics: Vec<Diagnostic>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        diagnostics.extend(analysis.diagnostics(Severity::Note)?);
        // Each `Rows` borrows the analysis, so the object is put together a member at a time.
        member(out, "{", "body", &job.label)?;
        for (index, relation) in self.relations.iter().enumerate() {
            member(
                out,
                if index == 0 { r#","relations":{"# } else { "," },
                relation,
                &analysis.rows(relation)?,
            )?;
        }
        member(out, "},", "diagnostics", &diagnostics)?;
        out.extend(b"}\n");
        Ok(())
    }
}

fn member(
    out: &mut Vec<u8>,
    before: &str,
    name: &str,
    value: &impl serde::Serialize,
) -> Result<()> {
    out.extend(before.as_bytes());
    let name = serde_json::to_writer(&mut *out, name);
    out.push(b':');
    name.and_then(|()| serde_json::to_writer(out, value))
        .map_err(|error| Error::new(error.to_string()))
}
