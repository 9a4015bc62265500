//! Judges the copies of one body, once it is known to compile.

use std::time::SystemTime;

use ownlog_datalog::language::Severity;
use ownlog_text::{Error, Result};

use super::relations::{FIXABLE, REQUIRED, Relations};
use super::report::CopyReport;
use super::site::Site;
use super::verdicts::{self, Verdict};
use crate::analysis::Loader;
use crate::diagnose::{Diagnostic, diagnose};
use crate::facts::schema::{
    CopyCall, FromRustc, HasMir, MirLocal, RustcChecked, RustcError, SwiftVariable,
};
use crate::front::Body;
use crate::front::discover::{Input, InputKind};
use crate::front::source_map::Overview;
use crate::query::Results;
use crate::rules::RuleSet;

/// Finds the copies that people wrote and that a program does not need.
///
/// ```
/// let finder = ownlog::CopyFinder::new(ownlog::RuleSet::builtin("copies")?)?;
/// let loader = finder.loader();
/// let input = loader.discover("examples/copies/report.own".as_ref()).remove(0)?;
/// let report = finder.find(&loader, &[input]);
/// assert!(report.is_complete());
/// assert_eq!(report.totals().to_string(), "4 copies, 3 needless, 2 fixable");
/// assert_eq!(report.findings()[1].diagnostic.kind, "last_use");
/// # Ok::<(), ownlog::Error>(())
/// ```
pub struct CopyFinder {
    rules: RuleSet,
    /// These say whether a program compiles.
    default_rules: RuleSet,
    relations: Relations,
}

/// The verdicts on the copies of one body, or its errors.
pub struct JudgedBody {
    pub(super) label: String,
    /// What the rules call it.
    pub(super) function_name: String,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) verdicts: Vec<Verdict>,
    /// The sites of all its calls that may copy, whether or not they do here.
    pub(super) call_sites: Vec<Site>,
    /// Whether the compiler gave too little of it, or of some other code.
    pub(super) leaves_code_unjudged: bool,
}

/// What came of one input.
pub struct JudgedInput {
    /// The input.
    pub input: Input,
    /// Those of its bodies that could be analysed.
    pub bodies: Vec<JudgedBody>,
    /// Why the others could not.
    pub failures: Vec<Error>,
}

impl CopyFinder {
    /// `rules` are the built-in `copies`, or others with its `needless_copy` and `written_copy`.
    pub fn new(rules: RuleSet) -> Result<Self> {
        let mut default_rules = RuleSet::builtin("default")?;
        default_rules.budget = rules.budget;
        let [rules, default_rules] = rules.share_inputs(default_rules)?;
        Ok(Self {
            relations: Relations::of(rules.datalog())?,
            rules,
            default_rules,
        })
    }

    /// Gives each required copy a finding too, which says why it is needed.
    pub fn with_required(mut self) -> Result<Self> {
        let relation = REQUIRED.require(self.rules.datalog(), "the required copies")?;
        self.relations.required = Some(relation);
        Ok(self)
    }

    /// A loader for the bodies that this judges.
    pub fn loader(&self) -> Loader<'_> {
        let mut loader = Loader::asking_rust_for(&self.rules, self.relations.all());
        loader.gathering.push(&self.default_rules);
        loader.warns_of_rejections = false;
        loader
    }

    /// Judges all the bodies of `inputs`. `loader` must come from [`loader`](Self::loader).
    pub fn find(&self, loader: &Loader<'_>, inputs: &[Input]) -> CopyReport {
        let start = SystemTime::now();
        let judge_input = |input: &Input| {
            Self::accept(input)?;
            loader.each_body(input, |body, count| {
                let label = input.label_of(&body, count);
                let judged = self.judge(input, &label, body);
                judged.map_err(|error| error.in_body(&label))
            })
        };
        let mut judged = Vec::new();
        for input in inputs {
            let results = judge_input(input).unwrap_or_else(|error| vec![Err(error)]);
            let (mut bodies, mut failures) = (Vec::new(), Vec::new());
            for result in results {
                match result.flatten() {
                    Ok(body) => bodies.push(body),
                    Err(error) => failures.push(error),
                }
            }
            let input = input.clone();
            judged.push(JudgedInput {
                input,
                bodies,
                failures,
            });
        }
        self.report(judged, start)
    }

    /// Fails if no copy in this kind of input can be judged.
    pub fn accept(input: &Input) -> Result<()> {
        match input.kind {
            InputKind::Swift | InputKind::Sil => Err(not_swift().in_file(&input.path)),
            _ => Ok(()),
        }
    }

    /// One step of [`find`](Self::find), for a caller that runs its own batch. `label` names the
    /// body in the report.
    pub fn judge(&self, input: &Input, label: &str, mut body: Body) -> Result<JudgedBody> {
        if input.kind == InputKind::Facts {
            require_copies_in_facts(&body)?;
        }
        let facts = &body.facts.database;
        let site_of = |call: CopyCall| Site::parse(facts.symbols.name(call.site.0));
        let lacks_mir = facts.has::<RustcChecked>() && !facts.has::<HasMir>();
        let mut judged = JudgedBody {
            label: label.to_owned(),
            function_name: body.function_name().to_owned(),
            warnings: body.warnings.iter().map(Diagnostic::from_warning).collect(),
            errors: Vec::new(),
            verdicts: Vec::new(),
            call_sites: facts.rows().map(site_of).collect(),
            leaves_code_unjudged: body.leaves_code_unchecked || lacks_mir,
        };
        // The loader has seen that it can have no copy.
        if facts.is_empty() {
            return Ok(judged);
        }
        let written = std::mem::take(&mut body.written_copies);
        let is_checked_by_rustc = facts.has::<RustcChecked>() || input.kind.needs_compiler();
        let is_accepted_by_rustc = is_checked_by_rustc && !facts.has::<RustcError>();
        if !is_accepted_by_rustc {
            let mut results = Results::new(&self.default_rules, body)?;
            judged.errors = diagnose(&mut results, Severity::Error)?.diagnostics;
            if judged.errors.is_empty() {
                judged.errors = rejections(&results);
            }
            body = results.into_body();
        }
        if judged.errors.is_empty() {
            let mut results = Results::new(&self.rules, body)?;
            judged.verdicts = verdicts::read(&mut results, &self.relations, &written)?;
        }
        Ok(judged)
    }

    /// The other step of [`find`](Self::find). No input was read before `start`.
    pub fn report(&self, inputs: Vec<JudgedInput>, start: SystemTime) -> CopyReport {
        CopyReport::of(inputs, self.relations.required.is_some(), start)
    }

    pub(super) fn require_fixes(&self) -> Result<()> {
        let purpose = "the copies to fix";
        FIXABLE.require(self.rules.datalog(), purpose).map(drop)
    }
}

fn not_swift() -> Error {
    Error::new("the copies of Swift and SIL cannot be judged yet")
        .help("`ownlog check` counts the copies that they have and those that they need")
}

/// A fact directory may have been made from code whose copies it does not show.
fn require_copies_in_facts(body: &Body) -> Result<()> {
    let facts = &body.facts.database;
    if body.map.overview == Overview::CopyCounts || facts.has::<SwiftVariable>() {
        return Err(not_swift());
    }
    let has_source = facts.has::<CopyCall>() || !body.map.files.is_empty();
    if facts.has::<FromRustc>() && !(facts.has::<MirLocal>() && has_source) {
        let cause = "rustc's facts do not show copies: that takes the MIR and the source too";
        return Err(Error::new(cause).help("name the `.rs` file or the package instead"));
    }
    Ok(())
}

/// Where every place is taken to be copyable, `default` excuses some of what rustc rejects.
fn rejections(results: &Results<'_>) -> Vec<Diagnostic> {
    let facts = results.facts();
    let mut diagnostics = Vec::new();
    for RustcError { point, message, .. } in facts.rows() {
        let message = facts.symbols.name(message);
        let error = match results.map().point(point) {
            Some(location) => Error::at(location, message),
            None => Error::new(message),
        };
        diagnostics.push(Diagnostic {
            severity: Severity::Error,
            ..Diagnostic::from_warning(&error.problems()[0])
        });
    }
    diagnostics
}
