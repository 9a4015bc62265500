//! What some relations of a rule set can depend on, so that a front end need make nothing else.

use index_vec::IndexVec;
use ownlog_datalog::data::TableId;
use ownlog_datalog::language::wording::Template;
use ownlog_datalog::language::{Constant, Literal, Operator, RelationId, Term};

use super::RuleSet;

/// Some relations whose rows are asked for.
pub struct Question<'r> {
    rules: &'r RuleSet,
    asked: Vec<RelationId>,
    /// Those, and what their wording reads.
    read: Vec<RelationId>,
    is_needed: IndexVec<RelationId, bool>,
}

impl<'r> Question<'r> {
    pub fn new(rules: &'r RuleSet, asked: Vec<RelationId>) -> Self {
        Self::reading(rules, asked.clone(), asked)
    }

    pub fn with_diagnostics(rules: &'r RuleSet, asked: &[RelationId]) -> Self {
        let templates = &rules.datalog().templates;
        let subjects = templates.iter().map(|template| template.subject);
        let worded = templates.iter().flat_map(Template::reads);
        let read = worded.chain(asked.iter().copied()).collect();
        Self::reading(rules, subjects.chain(asked.iter().copied()).collect(), read)
    }

    fn reading(rules: &'r RuleSet, asked: Vec<RelationId>, read: Vec<RelationId>) -> Self {
        Self {
            is_needed: rules.datalog().needed_for(read.iter().copied()),
            rules,
            asked,
            read,
        }
    }

    /// The inputs that the answer depends on.
    pub fn tables(&self) -> impl Iterator<Item = TableId> {
        self.needed().filter_map(|id| self.rules.engine.input(id))
    }

    /// Whether a body that has no rows of these inputs can have any of what is asked for, whatever
    /// the other bodies of its program have.
    pub fn can_have_answer(&self, empty: &[TableId]) -> bool {
        let program = self.rules.datalog();
        let is_filled = |id: RelationId| {
            let input = self.rules.engine.input(id);
            input.is_some_and(|table| !empty.contains(&table))
                || program[id].gathered_from.is_some()
        };
        let can_have_rows = program.can_have_rows(is_filled);
        self.asked.iter().any(|&id| can_have_rows[id])
    }

    /// The symbols of which a row of the input must have one in that column, to have any part in
    /// the answer. Nothing if any will do.
    pub fn symbols_sought(&self, table: TableId, column: usize) -> Option<Vec<&'r str>> {
        let program = self.rules.datalog();
        let is_it = |id| self.rules.engine.input(id) == Some(table);
        if self.read.iter().copied().any(is_it) {
            return None;
        }
        let mut pending: Vec<&Literal> = Vec::new();
        for relation in self.needed().map(|id| &program[id]) {
            let operands = relation.operator.iter().flat_map(Operator::operands);
            if operands.chain(relation.gathered_from).any(is_it) {
                return None;
            }
            pending.extend(relation.rules.iter().flat_map(|&rule| &program[rule].body));
        }
        let mut symbols = Vec::new();
        while let Some(literal) = pending.pop() {
            match literal {
                Literal::Atom(atom) | Literal::Negated(atom) if is_it(atom.relation) => {
                    if let Term::Constant(id) = atom.terms[column]
                        && let Constant::Symbol(symbol) = &program.constants[id]
                    {
                        symbols.push(&**symbol);
                    } else {
                        return None;
                    }
                }
                Literal::Aggregate(aggregate) => pending.extend(&aggregate.body),
                _ => {}
            }
        }
        Some(symbols)
    }

    fn needed(&self) -> impl Iterator<Item = RelationId> {
        self.is_needed.indices().filter(|&id| self.is_needed[id])
    }
}
