//! What some relations of a rule set can depend on, so that a front end need make nothing else.

use index_vec::{IndexVec, index_vec};
use ownlog_datalog::data::TableId;
use ownlog_datalog::language::{Constant, Literal, Operator, Program, RelationId, Term};

use super::RuleSet;

/// Some relations whose rows are asked for.
pub struct Question<'r> {
    rules: &'r RuleSet,
    asked: Vec<RelationId>,
    /// Those, and what their wording reads.
    read: Vec<RelationId>,
    is_needed: IndexVec<RelationId, bool>,
    /// Whether each relation can have rows in any body of the program.
    is_possible: IndexVec<RelationId, bool>,
}

impl<'r> Question<'r> {
    /// No body of the program has a row of the inputs that are `lacking`.
    pub fn new(rules: &'r RuleSet, asked: &[RelationId], lacking: &[TableId]) -> Self {
        let program = rules.datalog();
        let is_possible = program.can_have_rows(|id| is_filled(rules, id, lacking));
        let asked = Vec::from_iter(asked.iter().copied().filter(|&id| is_possible[id]));
        Self {
            rules,
            is_needed: needed_for(program, &asked, &is_possible),
            read: asked.clone(),
            asked,
            is_possible,
        }
    }

    /// Asks for every diagnostic too.
    pub fn with_diagnostics(mut self) -> Self {
        let program = self.rules.datalog();
        for template in &program.templates {
            self.asked.push(template.subject);
            self.read.extend(template.reads());
        }
        self.is_needed = needed_for(program, &self.read, &self.is_possible);
        self
    }

    /// Whether no body can have a row of what is asked for.
    pub fn is_idle(&self) -> bool {
        self.asked.is_empty()
    }

    /// The inputs that the answer depends on.
    pub fn tables(&self) -> impl Iterator<Item = TableId> {
        self.needed().filter_map(|id| self.rules.engine.input(id))
    }

    /// Whether a body that has no rows of these inputs can have any of what is asked for, whatever
    /// the other bodies of its program have.
    pub fn can_have_answer(&self, empty: &[TableId]) -> bool {
        let program = self.rules.datalog();
        let is_gathered =
            |id: RelationId| program[id].gathered_from.is_some() && self.is_possible[id];
        let can_have_rows =
            program.can_have_rows(|id| is_filled(self.rules, id, empty) || is_gathered(id));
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

fn is_filled(rules: &RuleSet, relation: RelationId, empty: &[TableId]) -> bool {
    let input = rules.engine.input(relation);
    input.is_some_and(|table| !empty.contains(&table))
}

/// What `roots` depend on, other than through a rule that needs a row of an impossible relation.
fn needed_for(
    program: &Program,
    roots: &[RelationId],
    is_possible: &IndexVec<RelationId, bool>,
) -> IndexVec<RelationId, bool> {
    let mut is_needed = index_vec![false; program.relations.len()];
    let mut pending = roots.to_vec();
    while let Some(id) = pending.pop() {
        if is_needed[id] || !is_possible[id] {
            continue;
        }
        is_needed[id] = true;
        let relation = &program[id];
        pending.extend(relation.operator.iter().flat_map(Operator::operands));
        pending.extend(relation.gathered_from);
        for reads in relation.rules.iter().map(|&rule| &program[rule].reads) {
            if reads
                .iter()
                .all(|it| !it.positive || is_possible[it.relation])
            {
                pending.extend(reads.iter().map(|it| it.relation));
            }
        }
    }
    is_needed
}
