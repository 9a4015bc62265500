//! How much of a body has to be read.
//!
//! A search of its dump's text shows that some of its inputs will be empty. If the rules can derive
//! nothing that is asked for without those, its MIR is not parsed and its facts are not opened.

use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use memchr::memmem::Finder;
use ownlog_datalog::data::{InputRow, TableId};
use ownlog_datalog::language::RelationId;

use super::files::Files;
use super::lower::{Impl, STATEMENT_TABLES};
use super::mir::{Heading, Mir};
use super::written::COPYING_METHODS;
use crate::facts::schema::{self, ABOUT_CALLS, BodyName, Implements, MirLoan};
use crate::files::read::read_lossy;
use crate::rules::{Question, RuleSet};

/// Inputs that are for other languages. Rules may derive them for Rust, but no body comes with any.
fn never_made() -> Vec<TableId> {
    let effects = [
        schema::DefAt::TABLE,
        schema::UseAt::TABLE,
        schema::ConsumeAt::TABLE,
        schema::CopyAt::TABLE,
        schema::CopyInto::TABLE,
        schema::CopiedArgument::TABLE,
    ];
    [&effects, ABOUT_CALLS].concat()
}

/// The column of `implements` that has the name of the method.
const METHOD_COLUMN: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Nothing,
    /// What `lower` makes of the MIR and the source alone.
    Statements,
    /// rustc's facts, with what the MIR adds to them, and the source map.
    Facts,
    /// Both.
    Everything,
}

/// What is quickly seen of a body.
pub struct Sketch {
    calls_copying_method: bool,
    owns_parameter: bool,
    /// Its name, if it is an item of an `impl`.
    method: Option<String>,
}

/// What one pass over the bodies needs of them.
pub struct Needs<'r> {
    most: Detail,
    /// With none, no body can be left out.
    question: Option<Question<'r>>,
    /// The methods whose rows of `implements` the rules look for, unless they look for any.
    methods: Option<Vec<&'r str>>,
    /// Whether a body is needed, for each of the ways in which it can lack three kinds of input.
    is_needed: [[[OnceLock<bool>; 2]; 2]; 2],
}

impl Sketch {
    /// A dump that cannot be read may have anything, so that its error is not lost.
    pub fn of(name: &str, dump: &Path, files: &Files) -> Self {
        static CALLS: LazyLock<Vec<Finder<'_>>> = LazyLock::new(|| {
            let call = |method| Finder::new(&format!("::{method}(")).into_owned();
            COPYING_METHODS.iter().map(call).collect()
        });
        let text = read_lossy(dump).ok();
        let has_call = |text: &str| CALLS.iter().any(|it| it.find(text.as_bytes()).is_some());
        let heading = text.as_deref().and_then(Heading::of);
        let signature = heading.as_ref().and_then(Heading::signature);
        let owns = |mir: &Mir<'_>| {
            let has = |drop: &str| text.as_ref().is_some_and(|text| text.contains(drop));
            !mir.owned_parameters(has).is_empty()
        };
        let calls = text.as_deref().is_none_or(has_call);
        let has_parameter = signature.as_ref().is_none_or(owns);
        // A derive's code is not in the text, so it has no site for a call or a parameter.
        let is_derived = |mir: &Mir<'_>| matches!(Impl::of(mir, files), Some(Impl::Derived { .. }));
        let is_written = (calls || has_parameter) && !signature.as_ref().is_some_and(is_derived);
        let mut parts = name.rsplit('-');
        let last = parts.next().map(str::to_owned);
        Self {
            calls_copying_method: calls && is_written,
            owns_parameter: has_parameter && is_written,
            method: last.filter(|_| parts.next().is_some_and(|it| it.starts_with("{impl#"))),
        }
    }
}

impl<'r> Needs<'r> {
    pub fn everything() -> Self {
        Self::new(Detail::Everything, None)
    }

    /// Any relation of these rule sets may be asked for.
    pub fn of_rules(mut all: impl Iterator<Item = &'r RuleSet>) -> Self {
        let reads_statements = all.any(|rules| {
            let is_read = rules.tables_read();
            let mut tables = STATEMENT_TABLES.iter().chain([&MirLoan::TABLE]);
            tables.any(|table| is_read[table.index()])
        });
        if reads_statements {
            return Self::everything();
        }
        Self::new(Detail::Facts, None)
    }

    /// These relations and the diagnostics are for a person.
    pub fn of_report(rules: &'r RuleSet, asked: &[RelationId]) -> Self {
        Self::with_facts(Question::new(rules, asked, &never_made()).with_diagnostics())
    }

    /// Only the rows of these relations are wanted, so a source map is not.
    pub fn of_rows(rules: &'r RuleSet, asked: &[RelationId]) -> Self {
        let lacking = never_made();
        let question = Question::new(rules, asked, &lacking);
        let lists = [STATEMENT_TABLES, &lacking, &[BodyName::TABLE]];
        let needs_no_facts = |table| lists.iter().any(|list| list.contains(&table));
        if question.is_idle() {
            Self::new(Detail::Nothing, None)
        } else if question.tables().all(needs_no_facts) {
            Self::new(Detail::Statements, Some(question))
        } else {
            Self::with_facts(question)
        }
    }

    fn with_facts(question: Question<'r>) -> Self {
        let is_lowered = |table| STATEMENT_TABLES.contains(&table) || table == MirLoan::TABLE;
        if question.tables().any(is_lowered) {
            return Self::new(Detail::Everything, Some(question));
        }
        Self::new(Detail::Facts, None)
    }

    fn new(most: Detail, question: Option<Question<'r>>) -> Self {
        let methods = |it: &Question<'r>| it.symbols_sought(Implements::TABLE, METHOD_COLUMN);
        Self {
            most,
            methods: question.as_ref().and_then(methods),
            question,
            is_needed: Default::default(),
        }
    }

    /// Whether any body needs what `lower` makes.
    pub fn has_statements(&self) -> bool {
        matches!(self.most, Detail::Statements | Detail::Everything)
    }

    pub(super) fn most(&self) -> Detail {
        self.most
    }

    pub(super) fn of<'s>(&self, sketch: impl FnOnce() -> &'s Sketch) -> Detail {
        let Some(question) = &self.question else {
            return self.most;
        };
        let sketch = sketch();
        let is_sought = |name: &str| self.methods.as_ref().is_none_or(|all| all.contains(&name));
        let copies = sketch.calls_copying_method;
        let takes = sketch.owns_parameter;
        let implements = sketch.method.as_deref().is_some_and(is_sought);
        let known =
            &self.is_needed[usize::from(copies)][usize::from(takes)][usize::from(implements)];
        let is_needed = known.get_or_init(|| {
            let mut empty = never_made();
            if !copies {
                empty.extend([schema::CopyCall::TABLE, schema::CopyEdit::TABLE]);
            }
            if !takes {
                empty.push(schema::DeclaredAt::TABLE);
            }
            if !implements {
                empty.push(Implements::TABLE);
            }
            question.can_have_answer(&empty)
        });
        if *is_needed {
            self.most
        } else {
            Detail::Nothing
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sketch(copies: bool, takes: bool, method: Option<&str>) -> Sketch {
        Sketch {
            calls_copying_method: copies,
            owns_parameter: takes,
            method: method.map(str::to_owned),
        }
    }

    #[test]
    fn copies_reads_little_of_a_body_that_has_none() {
        let rules = RuleSet::builtin("copies").unwrap();
        let asked = ["written_copy", "needless_copy", "fixable_copy", "saved_by"];
        let asked = asked.map(|name| rules.datalog().require(name).unwrap());
        let report = Needs::of_report(&rules, &asked);
        let without_copies = sketch(false, true, Some("clone"));
        assert_eq!(report.of(|| &without_copies), Detail::Nothing);
        let with_copies = sketch(true, false, None);
        assert_eq!(report.of(|| &with_copies), Detail::Everything);

        let mut stages = Vec::new();
        for stage in &rules.stages().gathering {
            let sources = Vec::from_iter(stage.gathers.iter().map(|it| it.source));
            stages.push(Needs::of_rows(&rules, &sources));
        }
        let cases = [
            (
                sketch(false, false, Some("clone")),
                vec![Detail::Statements],
            ),
            (sketch(false, true, None), vec![Detail::Statements]),
            (sketch(false, false, Some("fmt")), Vec::new()),
        ];
        for (body, expected) in cases {
            let mut reads = Vec::from_iter(stages.iter().map(|needs| needs.of(|| &body)));
            reads.retain(|&read| read != Detail::Nothing);
            assert_eq!(reads, expected);
        }
    }

    #[test]
    fn the_default_rules_need_no_statements() {
        let rules = RuleSet::builtin("default").unwrap();
        assert!(!Needs::of_rules([&rules].into_iter()).has_statements());
    }
}
