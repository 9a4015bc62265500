//! What the `//@` lines of a rule file say: which rows are errors, and how to word them.
//!
//! A heading is compiled as a rule whose hidden relation holds the reported row and then the
//! heading's variables. Those columns, and the variables that labels bind, are a template's
//! *slots*.

use super::ids::{ConstantId, RelationId};
use super::rule::VariableInfo;

/// How much a row matters to the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A fault in the analysed code. It fails the run.
    Error,
    /// Something that may be a fault.
    Warning,
    /// A result with an explanation, such as a required copy.
    Note,
    /// A result that takes one line, such as a destroy.
    Listing,
}

/// A heading, with the lines that follow it.
#[derive(Debug)]
pub struct Template {
    /// The relation whose rows it words.
    pub subject: RelationId,
    /// The hidden relation.
    pub rows: RelationId,
    /// How much those rows matter.
    pub severity: Severity,
    /// The kind of diagnostic: the name in brackets, or else that of the subject.
    pub kind: String,
    /// The heading's text.
    pub message: Text,
    /// Its own labels, and then those that `also` takes over.
    pub labels: Vec<Label>,
    /// The closing hints.
    pub help: Vec<Text>,
    /// Rows that agree in these slots are one fault.
    pub per: Option<Vec<usize>>,
    /// What to say once, in the place of all its diagnostics in many bodies. It has no slots.
    pub summary: Option<Text>,
    /// The variable that each slot stands for.
    pub slots: Vec<VariableInfo>,
}

impl Template {
    /// The relations that wording a row may read.
    pub fn reads(&self) -> impl Iterator<Item = RelationId> {
        let clauses = self.labels.iter().flat_map(|label| &label.clauses);
        let read = clauses.map(|clause| clause.pattern.relation);
        read.chain([self.rows])
    }
}

/// A text with values to fill in.
pub type Text = Vec<Piece>;

/// A part of a [`Text`].
#[derive(Debug)]
pub enum Piece {
    /// Words as they are.
    Literal(String),
    /// The value of a slot: `{x}`.
    Slot(usize),
}

/// A `//@ label` line.
#[derive(Debug)]
pub struct Label {
    /// What the marked statement is to the diagnostic, such as `use`.
    pub role: String,
    /// What it marks.
    pub target: LabelTarget,
    /// What it says there.
    pub text: Text,
    /// They are tried in order, and the label is left out if one fails.
    pub clauses: Vec<LabelClause>,
}

/// What a label marks. Each argument has a value once the label's clauses hold.
#[derive(Clone, Copy, Debug)]
pub struct LabelTarget {
    /// The statement.
    pub point: LabelPoint,
    /// The place to mark within it.
    pub place: Option<Argument>,
    /// Which of the statement's operands that is.
    pub operand: Option<Argument>,
}

/// The statement that a label marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabelPoint {
    /// The declaration of the place, which is no point. It is written `_` or `"Entry"`.
    Declaration,
    /// The statement at this point.
    At(Argument),
}

/// A condition of a label, such as `after use_at(x, q)`.
#[derive(Debug)]
pub struct LabelClause {
    /// Its first word.
    pub connective: Connective,
    /// Its atom.
    pub pattern: Pattern,
}

/// What a clause asks of the rows that match its pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Connective {
    /// There is one. New variables take its values.
    If,
    /// There is none.
    Unless,
    /// The one new variable is the nearest point that matches, going forwards from the row's.
    After,
    /// The same, going backwards.
    Before,
    /// The search of the clause before does not go through points that match.
    Until,
}

/// An atom over slots.
#[derive(Debug)]
pub struct Pattern {
    /// The relation whose rows it matches.
    pub relation: RelationId,
    /// An argument for each column.
    pub arguments: Vec<Argument>,
}

/// What a pattern asks of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    /// A constant.
    Constant(ConstantId),
    /// A slot that has its value by now.
    Known(usize),
    /// A slot that gets its value here.
    Binds(usize),
    /// `_`.
    Any,
}
