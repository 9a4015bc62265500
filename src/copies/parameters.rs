//! One finding for each parameter that is only read, with all the copies that are made for it.

use ownlog_text::counted;
use rustc_hash::FxHashMap;

use super::disk::Disk;
use super::finding::CopyFinding;
use super::report::{CopyReport, SiteKey};
use super::site::Site;
use super::verdicts::Verdict;
use crate::diagnose::{Diagnostic, Label};

#[derive(Default)]
pub struct Parameters {
    found: Vec<Parameter>,
    by_site: FxHashMap<SiteKey, usize>,
}

struct Parameter {
    site: Site,
    /// The body that declares it, or as long as that is not known, the first that copies for it.
    body: usize,
    /// That of the first copy, which has the reason and the advice.
    diagnostic: Diagnostic,
    copies: Vec<Label>,
}

impl Parameters {
    /// `verdict` is on a copy in `body`, for the parameter at `site`.
    pub fn add(&mut self, key: SiteKey, site: &Site, body: usize, verdict: &Verdict) {
        let Some(diagnostic) = &verdict.diagnostic else {
            return;
        };
        let index = *self.by_site.entry(key).or_insert(self.found.len());
        if index == self.found.len() {
            self.found.push(Parameter {
                site: site.clone(),
                body,
                diagnostic: diagnostic.clone(),
                copies: Vec::new(),
            });
        }
        self.found[index].copies.extend(verdict.label().cloned());
    }

    pub fn findings(mut self, report: &CopyReport, disk: &mut Disk) -> Vec<CopyFinding> {
        if self.found.is_empty() {
            return Vec::new();
        }
        for (index, body) in report.bodies.iter().enumerate() {
            for site in &body.judged.parameters {
                let key = SiteKey::new(site, report.input_of(index), disk);
                if let Some(parameter) = self.by_site.remove(&key) {
                    self.found[parameter].body = index;
                    self.found[parameter].site = site.clone();
                }
            }
        }
        let finding = |parameter: Parameter| parameter.into_finding(report);
        self.found.into_iter().map(finding).collect()
    }
}

impl Parameter {
    fn into_finding(mut self, report: &CopyReport) -> CopyFinding {
        let location = self.site.locate(&report.bodies[self.body].judged.sources);
        let subject = match location.text() {
            "" => "this parameter".to_owned(),
            name => format!("the parameter `{name}`"),
        };
        let copies = counted(self.copies.len(), "copy");
        let mut diagnostic = self.diagnostic;
        diagnostic.message =
            format!("{subject} is only read, and to borrow it would save {copies}");
        diagnostic.rows = self.copies.len();
        diagnostic.about.has_opaque_rows = true;
        diagnostic.labels = vec![Label {
            text: "the function takes this, and only reads it".to_owned(),
            ..Label::wordless("parameter", Some(location))
        }];
        self.copies.sort_by_cached_key(|label| {
            let location = label.location.as_ref();
            location.map(|it| (it.file().to_owned(), it.line_and_column()))
        });
        diagnostic.labels.extend(self.copies);
        CopyFinding {
            diagnostic,
            fix: None,
            body: self.body,
        }
    }
}
