//! For the commands that work on one body: finds the one that is meant.

use ownlog::{Body, Error, Input, InputKind, Loader, Result};
use ownlog_text::counted;

use crate::arguments::Single;
use crate::console::Console;
use crate::job::Job;
use crate::search::{note_passed_over, prepare_to_read};
use crate::words::brief_list;

/// The inputs at a path, one of which has the body.
pub struct Candidates<'a> {
    arguments: &'a Single,
    loader: Loader<'a>,
    pub inputs: Vec<Input>,
}

pub struct Found {
    pub label: String,
    pub body: Body,
}

impl<'a> Candidates<'a> {
    pub fn new(arguments: &'a Single, loader: Loader<'a>, console: &mut Console) -> Result<Self> {
        let loader = arguments.reading.apply(loader);
        let mut survey = loader.survey(&arguments.path);
        // Nothing else could name the body of a fact directory that also holds other inputs.
        if let Some(Ok(first)) = survey.inputs.first()
            && first.kind == InputKind::Facts
            && first.path == arguments.path
        {
            survey.inputs.truncate(1);
            survey.passed_over.clear();
        }
        let inputs: Vec<Input> = survey.inputs.into_iter().collect::<Result<_>>()?;
        note_passed_over(survey.passed_over, &inputs, console);
        prepare_to_read(&loader, &inputs, console)?;
        Ok(Self {
            arguments,
            loader,
            inputs,
        })
    }

    /// The only body, or the one that `PATH::name` names, or else the first that is `wanted`.
    pub fn find_body(
        &self,
        console: &mut Console,
        wanted: impl Fn(&Body) -> Result<bool> + Sync,
    ) -> Result<Found> {
        let mut first = None;
        let mut also_wanted = Vec::new();
        let mut unwanted = Vec::new();
        for input in &self.inputs {
            let judged = self.loader.each_body(input, |body, bodies| {
                let label = Job::new(input, &body, bodies).label;
                let is_alone = input.only.is_some() || (bodies == 1 && self.inputs.len() == 1);
                if is_alone || wanted(&body).map_err(|error| error.in_body(&label))? {
                    return Ok((label, Some(body)));
                }
                Ok((label, None))
            });
            for result in judged? {
                match result?? {
                    (label, Some(body)) if first.is_none() => first = Some(Found { label, body }),
                    (label, Some(_)) => also_wanted.push(label),
                    (label, None) => unwanted.push(label),
                }
            }
        }
        let Some(found) = first else {
            let bodies = counted(unwanted.len(), "body");
            return Err(Error::new(format!("none of the {bodies} here fits"))
                .in_file(&self.arguments.path)
                .help(format!("name one of them: {}", brief_list(unwanted))));
        };
        if !also_wanted.is_empty() {
            console.remark(&format!(
                "note: this is about {}; it applies as well to {}",
                found.label,
                brief_list(also_wanted)
            ));
        }
        console.warn_of_all(&found.body.warnings);
        Ok(found)
    }
}
