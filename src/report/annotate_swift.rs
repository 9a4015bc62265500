//! Marks the copies and destroys of Swift functions in their source, as comments at the ends of lines.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Kind, Value};
use crate::front::swift::REST;
use crate::query::Results;
use crate::text::{Error, Location, Result, Source};

/// Each relation that is marked, the columns of its point and its place, and the words around the place.
const MARKS: [(&str, usize, usize, [&str; 2]); 4] = [
    ("destroy_on_edge", 1, 2, ["destroy ", " on the way here"]),
    ("copy_required", 0, 1, ["copy ", ""]),
    ("destroy_after_use", 0, 1, ["destroy ", ""]),
    ("destroy_after_def", 0, 1, ["destroy ", " unused"]),
];

/// The source of the bodies of one `.swift` or `.sil` file, with a comment on each line that needs a copy
/// or destroys a variable. For SIL that has no locations, the source is the SIL.
pub fn annotate_swift(analyses: &mut [&mut Results<'_>]) -> Result<String> {
    let files = analyses
        .first()
        .map(|analysis| analysis.map().files.clone())
        .unwrap_or_default();
    let mut marks = Vec::new();
    analyses
        .iter_mut()
        .try_for_each(|analysis| collect(analysis, &mut marks))?;
    // The first file is the SIL. One that is not at hand has only blanks.
    let shown: Vec<_> = files.iter().skip(usize::from(files.len() > 1)).collect();
    let (found, missing): (Vec<_>, Vec<_>) = shown
        .into_iter()
        .partition(|file| !file.text().trim().is_empty());
    if let ([], [file, ..]) = (&found[..], &missing[..]) {
        return Err(Error::new(format!(
            "cannot find `{}`, from which this SIL was compiled",
            file.name()
        ))
        .in_file(files[0].name().as_ref())
        .help("put it beside the SIL"));
    }
    let heading = |file: &Source| {
        if found.len() > 1 {
            format!("// {}\n", file.name())
        } else {
            String::new()
        }
    };
    Ok(found
        .iter()
        .map(|file| heading(file) + &marked(file, &marks))
        .collect())
}

fn collect(analysis: &mut Results<'_>, marks: &mut Vec<(Location, String)>) -> Result<()> {
    let program = analysis.program();
    let mut table = |name: &str| analysis.table(program.require(name)?);
    let variables: FxHashSet<Value> = table("swift_variable")?.rows().map(|row| row[0]).collect();
    let parents: FxHashMap<Value, Value> = table("child_path")?
        .rows()
        .map(|row| (row[0], row[1]))
        .collect();
    for (relation, point, place, [before, after]) in MARKS {
        for row in analysis.table(program.require(relation)?)?.rows() {
            let outwards =
                || std::iter::successors(Some(row[place]), |place| parents.get(place).copied());
            let is_copy = relation == "copy_required";
            let location =
                analysis
                    .map()
                    .locate(Some(row[point]), outwards(), "use", is_copy.then(|| row[2]));
            // The field that stands for those which the function does not name has no name to show.
            let is_rest = analysis.facts().symbols.name(row[place]).ends_with(REST);
            if is_copy || (!is_rest && outwards().any(|place| variables.contains(&place))) {
                let text = format!(
                    "{before}{}{after}",
                    analysis.display(Kind::Symbol, row[place])
                );
                marks.extend(location.map(|location| (location, text)));
            }
        }
    }
    Ok(())
}

fn marked(file: &Arc<Source>, marks: &[(Location, String)]) -> String {
    let mut by_line: BTreeMap<usize, Vec<&(Location, String)>> = BTreeMap::new();
    for mark in marks
        .iter()
        .filter(|(location, _)| Arc::ptr_eq(&location.source, file))
    {
        by_line.entry(mark.0.line()).or_default().push(mark);
    }
    let (mut out, mut copied) = (String::new(), 0);
    for (line, marks) in by_line {
        let end = file.line(line).map_or(copied, |span| span.end as usize);
        let texts = marks
            .into_iter()
            .sorted_by_key(|(location, _)| location.span)
            .map(|(_, text)| text);
        // One destroy in the source can be several in SIL, but each copy counts.
        let texts = texts.dedup_by(|a, b| a == b && a.starts_with("destroy"));
        out += &format!("{}  // {}", &file.text()[copied..end], texts.format("; "));
        copied = end;
    }
    out + &file.text()[copied..]
}
