//! One finding for each parameter that is only read, with all the copies that are made for it.

use std::path::Path;
use std::sync::Arc;

use ownlog_text::{Source, counted};
use rustc_hash::FxHashMap;

use super::finding::{CopyFinding, position_of};
use super::report::{CopyReport, SiteKey};
use super::verdicts::{Parameter, Verdict};
use crate::diagnose::{Diagnostic, Label};
use crate::files::read::read_quotable;
use crate::front::discover::InputKind;

#[derive(Default)]
pub struct Parameters {
    found: Vec<Costly>,
    by_site: FxHashMap<SiteKey, usize>,
}

/// A parameter, and the copies that it costs.
struct Costly {
    parameter: Parameter,
    /// The body of the first copy.
    caller: usize,
    /// That of the first copy, which has the reason and the advice.
    diagnostic: Diagnostic,
    copies: Vec<Label>,
}

impl Parameters {
    /// `verdict` is on a copy in the body `caller`, for the parameter at `key`.
    pub fn add(&mut self, key: SiteKey, parameter: &Parameter, caller: usize, verdict: &Verdict) {
        let Some(diagnostic) = &verdict.diagnostic else {
            return;
        };
        let index = *self.by_site.entry(key).or_insert(self.found.len());
        if index == self.found.len() {
            self.found.push(Costly {
                parameter: parameter.clone(),
                caller,
                diagnostic: diagnostic.clone(),
                copies: Vec::new(),
            });
        }
        self.found[index].copies.extend(verdict.label().cloned());
    }

    /// Each is in the callee's body, or if that was not asked for, in the first caller's.
    pub fn findings(self, report: &CopyReport) -> Vec<CopyFinding> {
        let program_of = |body| report.input_of(body).program_path();
        let mut bodies = FxHashMap::default();
        for (index, body) in report.bodies.iter().enumerate() {
            bodies.insert((program_of(index), &body.judged.function_name), index);
        }
        let mut texts = FxHashMap::default();
        let mut findings = Vec::new();
        for costly in &self.found {
            let Parameter { callee, site } = &costly.parameter;
            let is_source = report.input_of(costly.caller).kind != InputKind::Facts;
            let from_disk = || {
                let read = || is_source.then(|| read_quotable(Path::new(&site.file)));
                texts.entry(&site.file).or_insert_with(read).clone()?
            };
            let callee = bodies.get(&(program_of(costly.caller), callee));
            findings.push(CopyFinding {
                diagnostic: costly.diagnostic(costly.source_of_a_copy().or_else(from_disk)),
                fix: None,
                body: callee.copied().unwrap_or(costly.caller),
            });
        }
        findings
    }
}

impl Costly {
    /// The text of the parameter's file, if one of the copies is in it too.
    fn source_of_a_copy(&self) -> Option<Arc<Source>> {
        let mut locations = self.copies.iter().filter_map(|it| it.location.as_ref());
        let found = locations.find(|it| it.file() == self.parameter.site.file && it.has_text())?;
        Some(Arc::clone(&found.source))
    }

    fn diagnostic(&self, source: Option<Arc<Source>>) -> Diagnostic {
        let location = self.parameter.site.locate(source);
        let subject = match location.text() {
            "" => "this parameter".to_owned(),
            name => format!("the parameter `{name}`"),
        };
        let saved = counted(self.copies.len(), "copy");
        let mut labels = vec![Label {
            text: "the function takes this, and only reads it".to_owned(),
            ..Label::wordless("parameter", Some(location))
        }];
        labels.extend_from_slice(&self.copies);
        labels[1..].sort_by_cached_key(position_of);
        let mut diagnostic = Diagnostic {
            message: format!("{subject} is only read, and to borrow it would save {saved}"),
            labels,
            rows: self.copies.len(),
            ..self.diagnostic.clone()
        };
        // Each row has its label, so their count would say nothing more.
        diagnostic.about.has_opaque_rows = true;
        diagnostic
    }
}
