//! [`Analysis`]: every question that a caller can ask about one body.

use std::path::Path;

use ownlog_datalog::engine::Work;
use ownlog_datalog::language::Severity;
use ownlog_text::{Result, Source};

use super::own_file::OwnFile;
use crate::diagnose::{Diagnostic, diagnose};
use crate::facts::{Facts, Rows};
use crate::front::discover::InputKind;
use crate::front::{self, Body, swift};
use crate::lab::{self, Profile, RowPattern};
use crate::query::Results;
use crate::report::{
    self, Blessing, Comments, Comparison, Graph, GraphOptions, ListedDestroy, Summary,
};
use crate::rules::RuleSet;

/// The results for one body. A relation is derived when it is first asked for, so any method may
/// meet the [`Budget`](crate::Budget) or a division by zero.
pub struct Analysis<'r> {
    pub(crate) results: Results<'r>,
}

impl RuleSet {
    /// The bodies of a program in the `.own` language. `file` names it in messages.
    pub fn program(&self, file: &str, text: &str) -> Result<Vec<Body>> {
        let file = OwnFile::parse(&Source::new(file, text), self, false)?;
        file.bodies(file.link(&[self])?.as_ref())
    }

    /// Makes `bodies` one program, and gathers from them what the rules ask for. Those from
    /// [`program`](Self::program) or a [`Loader`](crate::Loader) are one already, until their facts
    /// are changed.
    ///
    /// ```
    /// let text = r#".include "schema"
    ///     .decl every_body(function: Function)
    ///     //@ gather every_body from body_name"#;
    /// let rules = ownlog::RuleSet::parse("names.dl", text)?;
    /// let mut bodies = [ownlog::Body::from(rules.facts()), rules.facts().into()];
    /// bodies[0].name = Some("f".to_owned());
    /// bodies[1].name = Some("g".to_owned());
    /// rules.link(&mut bodies)?;
    /// let [first, _] = bodies;
    /// assert_eq!(rules.analyse(first)?.rows("every_body")?.to_vec(), [["f"], ["g"]]);
    /// # Ok::<(), ownlog::Error>(())
    /// ```
    pub fn link(&self, bodies: &mut [Body]) -> Result<()> {
        front::link(&[self], bodies)
    }

    /// Starts the analysis of a [`Body`], or of bare [`Facts`].
    pub fn analyse(&self, body: impl Into<Body>) -> Result<Analysis<'_>> {
        let results = Results::new(self, body.into())?;
        Ok(Analysis { results })
    }
}

impl Analysis<'_> {
    /// What the source calls the body, if its name is a mangled one.
    pub fn title(&self) -> Option<&str> {
        self.results.map().title.as_deref()
    }

    /// Whether the diagnostics, the counts of marked rows and the files of this analysis cover a
    /// relation. One that [belongs to the program](RuleSet::belongs_to_program) is covered by the
    /// analysis of [`Body::program`], if there is that, and by no other.
    pub fn reports(&self, relation: &str) -> bool {
        let id = self.results.program().find(relation);
        id.is_some_and(|id| self.results.reports(id))
    }

    /// The rows of any relation that the rules declare. For one of the program, that is all of them.
    pub fn rows(&mut self, relation: &str) -> Result<Rows<'_>> {
        self.results.rows(self.results.program().require(relation)?)
    }

    /// Opens a span of the caller's own work, which the budget covers until it is dropped.
    pub fn start_work(&self) -> Work {
        self.results.start_work()
    }

    /// As [`rows`](Self::rows), for a caller that will hold their text with `frame` more bytes on
    /// each line. It fails if that text does not fit in the budget, and else charges it to `work`.
    pub fn rows_to_show(
        &mut self,
        relation: &str,
        frame: usize,
        work: &mut Work,
    ) -> Result<Rows<'_>> {
        self.results.rows_to_show(relation, frame, work)
    }

    /// The number of rows in a relation.
    pub fn count(&mut self, relation: &str) -> Result<usize> {
        self.results
            .count(self.results.program().require(relation)?)
    }

    /// The number of rows in the relations that the rules mark with this severity.
    pub fn count_marked(&mut self, severity: Severity) -> Result<usize> {
        let mut total = 0;
        for relation in self.results.marked(severity) {
            total += self.results.count(relation)?;
        }
        Ok(total)
    }

    /// The relations that the rules mark as errors and that have rows, those of an including file
    /// first.
    pub fn error_relations(&mut self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for relation in self.results.marked(Severity::Error) {
            if self.results.count(relation)? > 0 {
                names.push(self.results.program()[relation].name().to_owned());
            }
        }
        Ok(names)
    }

    /// The diagnostics down to the severity `least`: the most severe first, and then in the order
    /// of the input. For [`Severity::Listing`] they include the rows of outputs that the rules do
    /// not word.
    pub fn diagnostics(&mut self, least: Severity) -> Result<Vec<Diagnostic>> {
        Ok(diagnose(&mut self.results, least)?.diagnostics)
    }

    /// The destroys, certain and conditional. Those of one moment are adjacent, in the order in
    /// which they must run.
    pub fn destroys(&mut self) -> Result<Vec<ListedDestroy>> {
        report::list_destroys(&mut self.results)
    }

    /// What `ownlog check` shows a person, which depends on the language of the body.
    pub fn summary(&mut self) -> Result<Summary> {
        report::summary(&mut self.results)
    }

    /// The control-flow graph with the copies, destroys, errors and live ranges on it.
    pub fn graph(&mut self, options: &GraphOptions) -> Result<Graph> {
        report::graph(&mut self.results, options)
    }

    /// Writes `RELATION.facts` into `directory` for each of `relations`.
    pub fn write(&mut self, directory: &Path, relations: &[&str]) -> Result<()> {
        report::write(&mut self.results, directory, relations)
    }

    /// Compares each relation that has a file in `directory` with that file, as sets. An output
    /// with no file must have no rows.
    pub fn compare(&mut self, directory: &Path) -> Result<Comparison> {
        report::compare(&mut self.results, directory)
    }

    /// Makes the files in `directory` say what is derived, and gives their number. An output has a
    /// file if it has rows; another relation has one if it had one. The other `.facts` files are
    /// removed, but for those that are written by hand and are for no relation.
    pub fn bless(&mut self, directory: &Path) -> Result<usize> {
        Ok(self.bless_in_detail(directory)?.files)
    }

    /// As [`bless`](Self::bless), and says which files were removed and which were kept.
    pub fn bless_in_detail(&mut self, directory: &Path) -> Result<Blessing> {
        report::bless(&mut self.results, directory)
    }

    /// Whether a row matches `pattern`.
    pub fn has_row(&mut self, pattern: &RowPattern) -> Result<bool> {
        lab::has_row(&mut self.results, pattern)
    }

    /// A proof tree of smallest depth for the first few rows that match. If none does, the literal
    /// at which each rule of the relation fails.
    pub fn explain(&mut self, pattern: &RowPattern) -> Result<String> {
        lab::explain(&mut self.results, pattern)
    }

    /// From now on, records what each rule costs.
    pub fn start_profile(&mut self) {
        self.results.start_profile();
    }

    /// What has been recorded.
    pub fn profile(&self) -> Profile {
        Profile::of(&self.results)
    }

    /// Gives the input facts back, so that other rules can run on them.
    pub fn into_facts(self) -> Facts {
        self.results.into_body().facts
    }
}

/// The text of a `.own` file with `copy` and `destroy` written in. `analyses` are those of its
/// bodies. A body that has none stays as it is.
///
/// ```
/// let rules = ownlog::RuleSet::builtin("default")?;
/// let text = "block B0 { def(x); consume(x); use(x); }";
/// let body = rules.program("example.own", text)?.remove(0);
/// let annotated = ownlog::annotate(&mut [rules.analyse(body)?])?;
/// assert_eq!(annotated, "block B0 { def(x); consume(copy(x)); use(x); destroy(x); }");
/// # Ok::<(), ownlog::Error>(())
/// ```
pub fn annotate(analyses: &mut [Analysis<'_>]) -> Result<String> {
    report::annotate(&mut results_of(analyses))
}

/// The source of the bodies of one `.swift` or `.sil` file, with a comment on each line that needs
/// a copy or destroys a variable. For SIL that has no locations, the source is the SIL.
pub fn annotate_swift(analyses: &mut [Analysis<'_>]) -> Result<String> {
    let files = match analyses.first() {
        Some(first) => swift::files_to_annotate(first.results.map())?,
        None => Vec::new(),
    };
    let mut comments = Comments::default();
    for results in results_of(analyses) {
        let named = swift::named_places(results.facts());
        comments.add(results, &named)?;
    }
    Ok(comments.write_into(&files))
}

/// A function such as [`annotate`].
pub type Annotator = fn(&mut [Analysis<'_>]) -> Result<String>;

/// What annotates this kind of input, if anything does.
pub fn annotator(kind: InputKind) -> Option<Annotator> {
    match kind {
        InputKind::Program => Some(annotate),
        InputKind::Sil | InputKind::Swift => Some(annotate_swift),
        _ => None,
    }
}

fn results_of<'a, 'r>(analyses: &'a mut [Analysis<'r>]) -> Vec<&'a mut Results<'r>> {
    analyses
        .iter_mut()
        .map(|analysis| &mut analysis.results)
        .collect()
}
