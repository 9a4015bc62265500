//! Random rules: their overall shapes, and heads that keep recursion finite.

use fastrand::Rng;

use super::domain::Domain;
use super::term::VariableInfo;
use super::{Features, Size, chance, pick};
use crate::ast::{
    Atom, Comparison, Literal, Operator, Relation, RelationId, Rule, Term, Type, Variable,
};

/// The state of writing one rule. Literals are made in an order in which they can run.
pub struct Writer<'a> {
    pub rng: &'a mut Rng,
    pub features: &'a Features,
    pub domain: &'a Domain,
    pub relations: &'a [Relation],
    pub variables: Vec<VariableInfo>,
    /// The variables that the literals so far have bound.
    pub scope: Vec<Variable>,
    /// The variables that the current branch of a disjunction has yet to bind.
    pub owed: Vec<Variable>,
    /// Whether the body reads the head's own stratum.
    pub recursive: bool,
    head: RelationId,
}

impl<'a> Writer<'a> {
    pub fn new(
        rng: &'a mut Rng,
        features: &'a Features,
        domain: &'a Domain,
        relations: &'a [Relation],
        head: RelationId,
    ) -> Self {
        Writer {
            rng,
            features,
            domain,
            relations,
            variables: Vec::new(),
            scope: Vec::new(),
            owed: Vec::new(),
            recursive: false,
            head,
        }
    }

    pub fn rule(mut self, may_recurse: bool) -> Rule {
        let small = self.features.size == Size::Small;
        let mut terms = None;
        let mut body = Vec::new();
        match self.rng.u8(..20) {
            0 if small => {}
            1 | 2 => body = self.cycle(may_recurse),
            3 if self.features.disjunction => body.push(self.disjunction(may_recurse)),
            4..=11 if may_recurse => terms = Some(self.step(&mut body)),
            _ => {
                for _ in 0..pick(
                    self.rng,
                    if small {
                        &[1, 1, 1, 2, 2, 3, 4]
                    } else {
                        &[1, 2]
                    },
                ) {
                    body.push(self.positive(may_recurse));
                }
            }
        }
        let mut odds = if body.is_empty() { 0.1 } else { 0.55 };
        while chance(self.rng, odds) {
            self.extra(may_recurse, &mut body);
            odds *= 0.7;
        }

        let mut heads = vec![self.head(self.head, terms, &mut body)];
        while !body.is_empty() && chance(self.rng, 0.12) {
            let lowest = self.relations[self.head].stratum;
            let other = self.relation(|r| r.stratum >= lowest && r.successor_of.is_none());
            heads.push(self.head(other, None, &mut body));
        }
        Rule {
            heads,
            body,
            variables: self.variables.len(),
        }
    }

    /// A relation to read: complete already, or else in the head's stratum.
    pub fn source(&mut self, may_recurse: bool) -> RelationId {
        let stratum = self.relations[self.head].stratum;
        if may_recurse && chance(self.rng, 0.45) {
            self.recursive = true;
            self.relation(|relation| relation.stratum == stratum)
        } else {
            self.relation(|relation| relation.stratum < stratum)
        }
    }

    fn relation(&mut self, wanted: impl Fn(&Relation) -> bool) -> RelationId {
        let ids = (0..self.relations.len()).filter(|&id| wanted(&self.relations[id]));
        pick(self.rng, &ids.collect::<Vec<_>>())
    }

    /// A join such as `a(x, y), b(y, z), c(z, x)`, as far as the relations' columns allow.
    fn cycle(&mut self, may_recurse: bool) -> Vec<Literal> {
        let length = if self.features.size == Size::Small {
            self.rng.usize(2..=5)
        } else {
            3
        };
        let first = self.bind(Type::Number);
        let mut body = Vec::new();
        let mut from = first.clone();
        for index in 1..=length {
            let to = if index == length {
                first.clone()
            } else {
                self.bind(Type::Number)
            };
            let Some(edge) = self.edge(may_recurse, Type::Number, &from, &to) else {
                self.scope.clear();
                return vec![self.positive(may_recurse)];
            };
            body.push(edge);
            from = to;
        }
        body
    }

    /// The recursion that takes many rounds: a row of the head gives another, with one column
    /// moved along an edge or counted on. Returns the head's terms.
    fn step(&mut self, body: &mut Vec<Literal>) -> Vec<Term> {
        self.recursive = true;
        let columns = &self.relations[self.head].columns;
        let mut terms: Vec<_> = columns.iter().map(|&kind| self.bind(kind)).collect();
        body.push(Literal::Atom(Atom {
            relation: self.head,
            terms: terms.clone(),
        }));
        let Some(column) = self.rng.choice(0..columns.len()) else {
            return terms;
        };
        let (kind, from) = (columns[column], terms[column].clone());
        if kind == Type::Number && self.features.arithmetic && chance(self.rng, 0.4) {
            terms[column] = self.with_constant(from);
            return terms;
        }
        let to = self.bind(kind);
        if let Some(edge) = self.edge(true, kind, &from, &to) {
            body.push(edge);
            terms[column] = to;
        } else {
            self.scope.pop();
            terms[column] = self.leaf(kind);
        }
        terms
    }

    /// An atom with `from` and `to` in two of its columns, if some relation has two of that type.
    fn edge(&mut self, may_recurse: bool, kind: Type, from: &Term, to: &Term) -> Option<Literal> {
        let (relation, mut fitting) = (0..8).find_map(|_| {
            let relation = self.source(may_recurse);
            let columns = &self.relations[relation].columns;
            let fitting: Vec<_> = (0..columns.len()).filter(|&c| columns[c] == kind).collect();
            (fitting.len() >= 2).then_some((relation, fitting))
        })?;
        self.rng.shuffle(&mut fitting);
        let columns = self.relations[relation].columns.iter().enumerate();
        let terms = columns.map(|(column, &kind)| match column {
            _ if column == fitting[0] => from.clone(),
            _ if column == fitting[1] => to.clone(),
            _ if self.rng.bool() => Term::Wildcard,
            _ => self.bind(kind),
        });
        let terms = terms.collect();
        Some(Literal::Atom(Atom { relation, terms }))
    }

    fn head(
        &mut self,
        relation: RelationId,
        terms: Option<Vec<Term>>,
        body: &mut Vec<Literal>,
    ) -> Atom {
        let terms = terms.unwrap_or_else(|| self.head_terms(relation));
        let terms = terms.into_iter().map(|term| self.finite(term, body));
        Atom {
            relation,
            terms: terms.collect(),
        }
    }

    /// Mostly distinct variables, the latest first, so that the result shows what the body did.
    fn head_terms(&mut self, relation: RelationId) -> Vec<Term> {
        let mut unused = self.scope.clone();
        if self.rng.bool() {
            self.rng.shuffle(&mut unused);
        }
        let columns = self.relations[relation].columns.iter();
        let terms = columns.map(|&kind| {
            match unused.iter().rposition(|&v| self.variables[v].kind == kind) {
                Some(index) if chance(self.rng, 0.75) => Term::Variable(unused.remove(index)),
                _ => self.term(kind, 0.5),
            }
        });
        terms.collect()
    }

    /// Confines a new value in the head of a recursive rule to a short range.
    fn finite(&mut self, term: Term, body: &mut Vec<Literal>) -> Term {
        if !self.recursive || !self.is_computed(&term) {
            return term;
        }
        let width = self.rng.i32(2..=20);
        if chance(self.rng, 0.3) {
            return Term::binary(term, Operator::Remainder, Term::number(width));
        }
        let middle = self.domain.pick(self.rng, Type::Number);
        let low = middle.saturating_sub(self.rng.i32(0..=width.min(middle.saturating_abs())));
        let high = middle.saturating_add(width);
        body.push(Literal::Compare(
            Term::number(low),
            Comparison::LessOrEqual,
            term.clone(),
        ));
        body.push(Literal::Compare(
            term.clone(),
            Comparison::Less,
            Term::number(high),
        ));
        term
    }
}
