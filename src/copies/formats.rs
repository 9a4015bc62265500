//! A report for a person, and in the two forms that `check` has for programs.

use std::collections::BTreeMap;

use itertools::Itertools;
use ownlog_text::{Error, Result};

use super::finding::{CopyFinding, position_of};
use super::relations::{NEEDLESS, REQUIRED};
use super::report::CopyReport;
use super::verdicts::Verdict;
use crate::diagnose::Diagnostic;
use crate::facts::write_tsv_line;
use crate::report::render_diagnostics;

/// The line of JSON for one body.
#[derive(serde::Serialize)]
struct BodyLine<'a> {
    body: &'a str,
    relations: BTreeMap<&'static str, Vec<Vec<&'a str>>>,
    diagnostics: Vec<Entry<'a>>,
}

#[derive(serde::Serialize)]
#[serde(untagged)]
enum Entry<'a> {
    Other(&'a Diagnostic),
    Finding(&'a CopyFinding),
}

impl CopyReport {
    /// The findings in the style of rustc.
    pub fn render(&self, colour: bool) -> String {
        let mut text = String::new();
        for findings in self.findings.chunk_by(|one, next| one.body == next.body) {
            let diagnostics = findings.iter().map(|it| it.diagnostic.clone());
            let label = &self.bodies[findings[0].body].judged.label;
            text += &render_diagnostics(&diagnostics.collect_vec(), label, colour);
        }
        text
    }

    /// The [errors](Self::errors) in the same style.
    pub fn render_errors(&self, colour: bool) -> String {
        let bodies = self.bodies.iter().map(|body| &body.judged);
        let texts = bodies.map(|body| render_diagnostics(&body.errors, &body.label, colour));
        texts.collect()
    }

    /// For each input that has such errors, a message that says so.
    pub fn rejected_inputs(&self) -> Vec<Error> {
        let faulty = self.bodies.iter().filter(|it| !it.judged.errors.is_empty());
        let rejection = |input: usize| {
            Error::new("this does not compile, so its copies are not judged")
                .in_file(&self.inputs[input].input.path)
        };
        faulty.map(|it| it.input).dedup().map(rejection).collect()
    }

    /// A line for each row of `needless_copy`, and on demand of `required_copy`, after its body.
    pub fn to_tsv(&self) -> Vec<u8> {
        let mut rows = Vec::new();
        for body in &self.bodies {
            for verdict in self.shown(&body.judged.verdicts) {
                let position = verdict.label().and_then(position_of);
                let (relation, columns) = row_of(verdict);
                let cells = [vec![body.judged.label.as_str(), relation], columns].concat();
                rows.push(((body.input, position), cells));
            }
        }
        rows.sort_by(|(one, _), (other, _)| one.cmp(other));
        let mut out = Vec::new();
        for cells in rows.into_iter().map(|(_, cells)| cells).unique() {
            write_tsv_line(&mut out, &cells);
        }
        out
    }

    /// A line of JSON for each body, with its rows and its diagnostics.
    pub fn to_json(&self) -> Result<Vec<u8>> {
        let mut findings = self.findings.iter().into_group_map_by(|it| it.body);
        let mut out = Vec::new();
        for (index, body) in self.bodies.iter().map(|it| &it.judged).enumerate() {
            let mut relations = BTreeMap::from([(NEEDLESS.name, Vec::new())]);
            if self.has_required {
                relations.insert(REQUIRED.name, Vec::new());
            }
            for (relation, row) in self.shown(&body.verdicts).map(row_of).unique() {
                relations.entry(relation).or_default().push(row);
            }
            let others = body.warnings.iter().chain(&body.errors).map(Entry::Other);
            let own = findings.remove(&index).into_iter().flatten();
            let line = BodyLine {
                body: &body.label,
                relations,
                diagnostics: others.chain(own.map(Entry::Finding)).collect(),
            };
            push_line(&mut out, &line)?;
        }
        Ok(out)
    }

    fn shown<'v>(&self, verdicts: &'v [Verdict]) -> impl Iterator<Item = &'v Verdict> {
        let is_shown = |verdict: &&Verdict| self.has_required || verdict.reason.is_some();
        verdicts.iter().filter(is_shown)
    }
}

/// The name of a relation, and the columns.
fn row_of(verdict: &Verdict) -> (&'static str, Vec<&str>) {
    let Verdict { point, place, .. } = verdict;
    match &verdict.reason {
        Some(reason) => (NEEDLESS.name, vec![point, place, reason]),
        None => (REQUIRED.name, vec![point, place]),
    }
}

pub fn push_line(out: &mut Vec<u8>, value: &impl serde::Serialize) -> Result<()> {
    serde_json::to_writer(&mut *out, value).map_err(|error| Error::new(error.to_string()))?;
    out.push(b'\n');
    Ok(())
}
