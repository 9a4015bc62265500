//! `ownlog diff`.

use std::path::PathBuf;
use std::time::Duration;

use ownlog::{Body, Error, Loader, Result, RulePair, counted, printable};
use serde_json::json;

use crate::Status;
use crate::arguments::{Diff, Format, Limits};
use crate::batch::{Batch, Job};
use crate::console::Console;
use crate::test::describe;

pub fn load_pair(
    names: &[PathBuf],
    limits: &Limits,
    relations: &[&str],
    console: &mut Console,
) -> Result<RulePair> {
    let [first, second] = names else {
        return Err(Error::new(
            "give `--rules` twice: once for each of the two rule sets",
        ));
    };
    RulePair::new(
        limits.load(first, console)?,
        limits.load(second, console)?,
        relations,
    )
}

pub fn run(arguments: &Diff, console: &mut Console) -> Result<Status> {
    let relations: Vec<&str> = arguments.show.iter().map(String::as_str).collect();
    let pair = load_pair(&arguments.rules, &arguments.limits, &relations, console)?;
    let names = [0, 1].map(|side| arguments.rules[side].display().to_string());
    for (side, name) in names
        .iter()
        .enumerate()
        .filter(|&(side, _)| relations.is_empty() && !pair.not_compared(side).is_empty())
    {
        console.remark(&format!(
            "note: not compared, as only {name} has them: {}",
            pair.not_compared(side).join(", ")
        ));
    }
    let mut batch = Batch::new(&arguments.batch, Loader::new(&pair.rules[0]), console);
    batch.is_human = arguments.format == Format::Human;

    let words = names.each_ref().map(|name| format!("only {name}"));
    let work = |job: &Job<'_>, body: Body| {
        let (found, mut out) = (pair.compare(body, None)?, Vec::new());
        match arguments.format {
            _ if found.is_empty() => {}
            Format::Human => {
                out.extend(format!("differs: {}\n", printable(&job.label)).bytes());
                found.differences().for_each(|difference| {
                    out.extend(describe(&difference, [&words[0], &words[1]]).bytes())
                });
            }
            Format::Tsv => found.rows().for_each(|sides| {
                sides
                    .iter()
                    .zip(&names)
                    .for_each(|(rows, name)| rows.write_tsv(&mut out, &[&job.label, name]))
            }),
            Format::Json => {
                let relations = found.rows().map(|[first, second]| {
                    (
                        first.signature().name.clone(),
                        json!({ "only_first": first, "only_second": second }),
                    )
                });
                out.extend(format!("{}\n", json!({ "body": job.label, "relations": relations.collect::<serde_json::Map<_, _>>() })).bytes());
            }
        }
        Ok((out, found.times))
    };
    let (mut differing, mut times) = (0, [Duration::ZERO; 2]);
    let totals = batch.run(console, work, |console, _, results, _| {
        for (text, [first, second]) in results {
            console.print(&text);
            differing += usize::from(!text.is_empty());
            times = [times[0] + first, times[1] + second];
        }
        Ok(())
    });

    console.remark(&format!(
        "time in the rules: {} {:.3} s, {} {:.3} s",
        names[0],
        times[0].as_secs_f64(),
        names[1],
        times[1].as_secs_f64()
    ));
    let summary = totals.summary(
        "compared",
        &if differing == 0 {
            "no difference".to_owned()
        } else {
            format!("differences in {}", counted(differing, "body"))
        },
    );
    if batch.is_human {
        console.print(summary + "\n")
    } else {
        console.remark(&summary)
    }
    Ok(totals.status(differing > 0))
}
