//! For the commands that work on one body: finds the one that is meant.

use itertools::Itertools;
use ownlog::{Body, Error, Input, InputKind, Loader, Result, real_path};
use ownlog_text::counted;

use crate::arguments::Single;
use crate::console::Console;
use crate::job::Job;
use crate::search::{each_part, note_passed_over, prepare_to_read, with_programs};
use crate::words::brief_list;

/// The inputs at a path, one of which has the body.
pub struct Candidates<'a> {
    arguments: &'a Single,
    loader: Loader<'a>,
    pub inputs: Vec<Input>,
    /// Whether a program of several bodies is a candidate too.
    has_programs: bool,
}

pub struct Found {
    pub label: String,
    pub body: Body,
    pub input: Input,
}

enum Judged {
    Wanted(Box<Found>),
    /// The label by which it can be named, which a program has not.
    Unwanted(Option<String>),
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
        for input in &inputs {
            loader.link(input)?;
        }
        Ok(Self {
            arguments,
            loader,
            inputs,
            has_programs: false,
        })
    }

    /// From now on, each program of several bodies is a candidate too, after them.
    pub fn add_programs(&mut self) {
        // A path that names one body leaves no choice.
        if let [only] = self.inputs.as_slice()
            && (only.only.is_some() || only.kind == InputKind::Facts)
        {
            return;
        }
        self.has_programs = true;
        self.inputs = with_programs(std::mem::take(&mut self.inputs));
    }

    /// Whether all of them are of one program.
    pub fn are_one_program(&self) -> bool {
        self.inputs.iter().map(Input::program_path).all_equal()
    }

    /// The bodies of the program of `found`, but for that one.
    pub fn others(&self, found: &Found) -> Result<Vec<Body>> {
        let own = real_path(&found.input.path);
        let mut others = Vec::new();
        for input in found.input.whole() {
            let mut bodies = self.loader.bodies(&input)?;
            if !found.body.is_program() && real_path(&input.path) == own {
                bodies.retain(|body| body.name != found.body.name);
            }
            others.extend(bodies);
        }
        Ok(others)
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
            let judged = each_part(&self.loader, input, self.has_programs, |body, bodies| {
                let label = Job::new(input, &body, bodies).label;
                let is_alone = input.only.is_some() || (bodies == 1 && self.inputs.len() == 1);
                if is_alone || wanted(&body).map_err(|error| error.in_body(&label))? {
                    let input = input.clone();
                    return Ok(Judged::Wanted(Box::new(Found { label, body, input })));
                }
                Ok(Judged::Unwanted((!body.is_program()).then_some(label)))
            });
            for result in judged? {
                match result?? {
                    Judged::Wanted(found) if first.is_none() => first = Some(*found),
                    Judged::Wanted(found) => also_wanted.push(found.label),
                    Judged::Unwanted(label) => unwanted.extend(label),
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
