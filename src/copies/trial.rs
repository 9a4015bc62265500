//! Says whether the inputs compile as their files are now.

use itertools::Itertools;
use ownlog_text::Result;

use super::finder::CopyFinder;
use super::report::CopyReport;
use crate::analysis::Loader;
use crate::front::discover::{Input, InputKind};
use crate::front::rust::{errors_in_file, errors_in_package};

pub struct Trial<'a> {
    finder: &'a CopyFinder,
    loader: &'a Loader<'a>,
    inputs: Vec<Input>,
    /// Those that no denied lint failed before any edit. An edit must keep them so, and it may
    /// leave an import unused.
    free_of_lints: Vec<Input>,
}

pub enum Outcome {
    Compiles(CopyReport),
    /// What was said against the code.
    Rejected(String),
}

impl<'a> Trial<'a> {
    /// No file of `report` may have been edited yet.
    pub fn new(
        finder: &'a CopyFinder,
        loader: &'a Loader<'a>,
        report: &CopyReport,
    ) -> Result<Self> {
        let inputs = report
            .inputs
            .iter()
            .map(|it| it.input.clone())
            .collect_vec();
        let mut free_of_lints = Vec::new();
        for input in &inputs {
            if compilers_errors(loader, input)?.is_none() {
                free_of_lints.push(input.clone());
            }
        }
        Ok(Self {
            finder,
            loader,
            inputs,
            free_of_lints,
        })
    }

    pub fn run(&self) -> Result<Outcome> {
        for input in &self.free_of_lints {
            if let Some(errors) = compilers_errors(self.loader, input)? {
                return Ok(Outcome::Rejected(errors.trim_end().to_owned()));
            }
        }
        let report = self.finder.find(self.loader, &self.inputs);
        if report.compiles() {
            return Ok(Outcome::Compiles(report));
        }
        let errors = report.render_errors(false) + &report.failures().join("\n");
        Ok(Outcome::Rejected(errors.trim_end().to_owned()))
    }
}

fn compilers_errors(loader: &Loader<'_>, input: &Input) -> Result<Option<String>> {
    let target = loader.cargo.target.as_deref();
    match input.kind {
        InputKind::Rust => errors_in_file(&input.path, &loader.edition, target),
        InputKind::Package => errors_in_package(&input.path, &loader.cargo),
        _ => Ok(None),
    }
}
