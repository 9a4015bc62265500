//! `ownlog diff`.

use std::time::Duration;

use ownlog::{Body, Disagreement, Loader, Result, RulePair};
use ownlog_text::{counted, printable};
use serde_json::json;

use crate::arguments::{Diff, Format};
use crate::batch::Batch;
use crate::console::Console;
use crate::difference::describe_worded;
use crate::job::Job;
use crate::status::Status;

/// The comparison of one body.
struct Compared {
    /// What to print, if the two rule sets disagree.
    report: Option<Vec<u8>>,
    times: [Duration; 2],
}

pub fn run(arguments: &Diff, console: &mut Console) -> Result<Status> {
    let relations: Vec<&str> = arguments.show.iter().map(String::as_str).collect();
    let limits = &arguments.limits;
    let pair = limits.load_pair(&arguments.rules, &relations, console)?;
    let names = [0, 1].map(|side| arguments.rules[side].display().to_string());
    if relations.is_empty() {
        note_uncompared(&pair, &names, console);
    }
    let mut loader = Loader::new(&pair.rules[0]);
    loader.gathering.push(&pair.rules[1]);
    let mut batch = Batch::new(&arguments.batch, loader, console)?;
    if pair.compares_program() {
        batch.add_programs();
    }
    batch.is_human = arguments.format == Format::Human;

    let compare = |job: &Job<'_>, body: Body| {
        let found = pair.compare(body, None)?;
        Ok(Compared {
            times: found.times,
            report: report(found, &job.label, &names, arguments.format)?,
        })
    };
    let mut differing = 0;
    let mut times = [Duration::ZERO; 2];
    let totals = batch.run(console, compare, |console, finished| {
        for compared in finished.results {
            if let Some(report) = compared.report {
                console.print(report);
                differing += 1;
            }
            times[0] += compared.times[0];
            times[1] += compared.times[1];
        }
        Ok(())
    });

    let [first, second] =
        [0, 1].map(|side| format!("{} {:.3} s", names[side], times[side].as_secs_f64()));
    console.remark(&format!("time in the rules: {first}, {second}"));
    let findings = match differing {
        0 => "no difference".to_owned(),
        _ => format!("differences in {}", counted(differing, "body")),
    };
    let summary = totals.summary("compared", &findings);
    if batch.is_human {
        console.print(summary + "\n");
    } else {
        console.remark(&summary);
    }
    Ok(totals.status(differing > 0))
}

fn note_uncompared(pair: &RulePair, names: &[String; 2], console: &mut Console) {
    for (side, name) in names.iter().enumerate() {
        let outputs = pair.not_compared(side);
        if !outputs.is_empty() {
            let outputs = outputs.join(", ");
            console.remark(&format!(
                "note: not compared, as only {name} has them: {outputs}"
            ));
        }
    }
}

fn report(
    found: Disagreement<'_>,
    label: &str,
    names: &[String; 2],
    format: Format,
) -> Result<Option<Vec<u8>>> {
    if found.is_empty() {
        return Ok(None);
    }
    let mut out = Vec::new();
    match format {
        Format::Human => {
            out.extend(format!("differs: {}\n", printable(label)).bytes());
            for difference in found.into_worded()? {
                out.extend(describe_worded(&difference, names).bytes());
            }
        }
        Format::Tsv => {
            for [first, second] in found.rows() {
                first.write_tsv(&mut out, &[label, &names[0]]);
                second.write_tsv(&mut out, &[label, &names[1]]);
            }
        }
        Format::Json => {
            let mut relations = serde_json::Map::new();
            for [first, second] in found.rows() {
                let sides = json!({ "only_first": first, "only_second": second });
                relations.insert(first.signature().name.clone(), sides);
            }
            let object = json!({ "body": label, "relations": relations });
            out.extend(format!("{object}\n").bytes());
        }
    }
    Ok(Some(out))
}
