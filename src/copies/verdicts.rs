//! Reads what the rules say of each copy of one body.

use std::sync::Arc;

use itertools::Itertools;
use ownlog_datalog::data::Value;
use ownlog_datalog::language::{RelationId, Severity};
use ownlog_text::{Result, Source};
use rustc_hash::FxHashMap;

use super::finding::Edit;
use super::relations::Relations;
use super::site::Site;
use crate::diagnose::{Diagnostic, Label, word_each_row};
use crate::facts::schema::{CopyCall, CopyEdit, Place, Point};
use crate::front::own::WrittenCopy;
use crate::front::source_map::Role;
use crate::query::Results;

const MOVE: &str = "move";
const BORROW: &str = "borrow";

/// What the rules say of one written copy, in one body.
#[derive(Clone)]
pub struct Verdict {
    pub point: String,
    pub place: String,
    /// Why it is needless, if it is.
    pub reason: Option<String>,
    /// A required copy has one only on demand.
    pub diagnostic: Option<Diagnostic>,
    /// Whether the rules would have it fixed.
    pub is_fixable: bool,
    pub edits: Option<Vec<Edit>>,
    /// Where Rust source has it. Other bodies may have the same site.
    pub site: Option<Site>,
    /// The parameter that would save it.
    pub parameter: Option<Parameter>,
}

#[derive(Clone)]
pub struct Parameter {
    /// The name of its body.
    pub callee: String,
    pub site: Site,
}

impl Verdict {
    /// Makes it required, for a cause that lies beyond its row. It is worded if `is_worded`.
    pub fn overrule(&mut self, kind: &str, cause: &str, is_worded: bool) {
        let needless = self.diagnostic.take().filter(|_| is_worded);
        self.diagnostic = needless.map(|mut diagnostic| {
            diagnostic.severity = Severity::Note;
            diagnostic.kind = kind.to_owned();
            diagnostic.message = format!("this copy must stay, because {cause}");
            diagnostic.labels.truncate(1);
            if let Some(label) = diagnostic.labels.first_mut() {
                label.text = "copied here".to_owned();
            }
            diagnostic.help.clear();
            diagnostic
        });
        self.reason = None;
        self.is_fixable = false;
        self.edits = None;
        self.parameter = None;
    }

    /// The label that marks the copy.
    pub fn label(&self) -> Option<&Label> {
        let labels = &self.diagnostic.as_ref()?.labels;
        labels.iter().find(|it| marks_copy(it)).or(labels.first())
    }
}

fn marks_copy(label: &Label) -> bool {
    Role::named(&label.role) == Role::Copy
}

/// A copy, as the rules know it.
type Key = (Point, Place);

fn key_of(row: &[Value]) -> Key {
    (Point(row[0]), Place(row[1]))
}

/// The rows of a relation about copies. There are none if the rules lack it.
fn rows_by_copy(
    results: &mut Results<'_>,
    relation: Option<RelationId>,
) -> Result<FxHashMap<Key, Vec<Value>>> {
    let Some(relation) = relation else {
        return Ok(FxHashMap::default());
    };
    let table = results.table(relation)?;
    Ok(table
        .rows()
        .map(|row| (key_of(row), row.to_vec()))
        .collect())
}

/// The verdicts in the order of their points. `written` are the copies of a `.own` text.
pub fn read(
    results: &mut Results<'_>,
    relations: &Relations,
    written: &[WrittenCopy],
) -> Result<Vec<Verdict>> {
    let mut diagnostics = FxHashMap::default();
    let mut reasons = FxHashMap::default();
    if let Some(required) = relations.required {
        for (row, diagnostic) in word_each_row(results, required, Severity::Note)? {
            diagnostics.insert(key_of(&row), diagnostic);
        }
    }
    for (row, diagnostic) in word_each_row(results, relations.needless, Severity::Warning)? {
        diagnostics.insert(key_of(&row), diagnostic);
        reasons.insert(key_of(&row), row[2]);
    }
    let counted = results.table(relations.written)?;
    let keys = counted.rows().map(key_of).chain(reasons.keys().copied());
    let keys: Vec<Key> = keys.sorted().dedup().collect();
    let has_needless = !reasons.is_empty();
    let cures = rows_by_copy(results, relations.fixable.filter(|_| has_needless))?;
    let parameters = rows_by_copy(results, relations.saved_by.filter(|_| has_needless))?;

    let facts = results.facts();
    let name = |value: &Value| facts.symbols.name(*value);
    let calls = facts.rows().map(|CopyCall { point, site }| (point, site));
    let sites: FxHashMap<Point, Place> = calls.collect();
    let edits = facts.rows::<CopyEdit>().into_group_map_by(|it| it.point);
    let texts = written.iter().into_group_map_by(|it| (it.point, it.place));
    let mut verdicts = Vec::new();
    for key @ (point, place) in keys {
        let reason = reasons.get(&key).map(name);
        let cure = reason.and(cures.get(&key)).map(|row| &row[2]);
        let mut verdict = Verdict {
            point: name(&point.0).to_owned(),
            place: name(&place.0).to_owned(),
            reason: reason.map(str::to_owned),
            diagnostic: diagnostics.remove(&key),
            is_fixable: cure.is_some(),
            edits: None,
            site: sites.get(&point).map(|site| Site::parse(name(&site.0))),
            parameter: reason.and(parameters.get(&key)).map(|row| Parameter {
                callee: name(&row[2]).to_owned(),
                site: Site::parse(name(&row[4])),
            }),
        };
        if let Some(copies) = texts.get(&key) {
            let text = Text {
                source: &results.map().files[0],
                cure: cure.map(name),
                words_required: relations.required.is_some(),
            };
            verdicts.extend(text.spread(&verdict, copies));
            continue;
        }
        if let (Some(&cure), Some(rows)) = (cure, edits.get(&point)) {
            verdict.edits = given_edits(results, rows, cure);
        }
        verdicts.push(verdict);
    }
    Ok(verdicts)
}

/// The edits that the facts have for a cure, unless one of them has no place in the source.
fn given_edits(results: &Results<'_>, rows: &[CopyEdit], cure: Value) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    for row in rows.iter().filter(|row| row.cure.0 == cure).unique() {
        let location = results.map().spot(row.point, row.spot)?;
        let snippet = results.facts().symbols.name(row.snippet);
        edits.push(Edit::new(location, snippet.to_owned()));
    }
    (!edits.is_empty()).then_some(edits)
}

/// A `.own` text, in which one statement may write the same copy several times.
struct Text<'a> {
    source: &'a Arc<Source>,
    cure: Option<&'a str>,
    words_required: bool,
}

impl Text<'_> {
    /// A verdict for each of `copies`, which the rules see as one.
    fn spread(&self, verdict: &Verdict, copies: &[&WrittenCopy]) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        for (index, copy) in copies.iter().enumerate() {
            let mut own = self.verdict_on(copy, verdict.clone());
            if index + 1 < copies.len() && verdict.reason.as_deref() == Some("last_use") {
                let cause = "only the last operand of a statement can take the original";
                own.overrule("same_statement", cause, self.words_required);
            }
            verdicts.push(own);
        }
        verdicts
    }

    fn verdict_on(&self, copy: &WrittenCopy, mut verdict: Verdict) -> Verdict {
        let text = self.source.text();
        if let Some(diagnostic) = &mut verdict.diagnostic
            && let Some(label) = diagnostic.labels.iter_mut().find(|it| marks_copy(it))
            && !copy.is_from_elsewhere
        {
            label.location = Some(self.source.at(copy.span(text)));
        }
        let replacements = match self.cure {
            Some(MOVE) => copy.as_move(text),
            Some(BORROW) => copy.as_borrow(text),
            _ => None,
        };
        let edit = |(span, snippet)| Edit::new(self.source.at(span), snippet);
        verdict.edits = replacements.map(|all| all.into_iter().map(edit).collect());
        verdict
    }
}
