//! A program while the passes put it together, with the tables that they share.

use index_vec::IndexVec;
use ownlog_text::{Error, Location, Problem, Result, counted};
use rustc_hash::FxHashMap;

use super::namespace::Namespace;
use super::types::{TypeId, Types};
use crate::data::{Column, Signature};
use crate::language::program::{Constant, ConstantId, Program, Relation, RelationId, Rule};
use crate::language::syntax::ast::{self, Name, TermKind};
use crate::language::syntax::include::Placed;
use crate::limits;

pub struct Builder<'s> {
    pub program: Program,
    pub types: Types<'s>,
    pub relation_names: Namespace<'s, RelationId>,
    /// For each `.override`n relation, the depth of the deepest file whose rules still count.
    pub overridden: FxHashMap<RelationId, usize>,
    column_types: IndexVec<RelationId, Vec<TypeId>>,
    constants: FxHashMap<Constant, ConstantId>,
}

/// A column of a relation that is about to be added.
pub struct TypedColumn<'s> {
    pub name: &'s str,
    pub type_id: TypeId,
}

impl<'s> Builder<'s> {
    pub fn new(types: Types<'s>, warnings: Vec<Problem>) -> Self {
        Self {
            program: Program {
                types: types.named(),
                warnings,
                ..Program::default()
            },
            types,
            relation_names: Namespace::new(),
            overridden: FxHashMap::default(),
            column_types: IndexVec::new(),
            constants: FxHashMap::default(),
        }
    }

    pub fn finish(mut self) -> Program {
        self.program.by_name = self.relation_names.seen_by_user();
        self.program
    }

    /// Adds a relation that no name leads to yet.
    pub fn add_relation(
        &mut self,
        name: &str,
        columns: &[TypedColumn<'_>],
        location: Location,
    ) -> Result<RelationId> {
        if columns.len() > limits::ARITY {
            let message = format!(
                "{} columns are over the limit of {}",
                columns.len(),
                limits::ARITY
            );
            return Err(Error::at(location, message));
        }
        let described = columns.iter().map(|column| Column {
            name: column.name.to_owned(),
            type_name: self.types.name(column.type_id).to_owned(),
            kind: self.types.kind(column.type_id),
        });
        let signature = Signature {
            name: name.to_owned(),
            columns: described.collect(),
        };
        let types = columns.iter().map(|column| column.type_id);
        self.column_types.push(types.collect());
        let relation = Relation::new(signature, location);
        Ok(self.program.relations.push(relation))
    }

    pub fn add_rule(&mut self, rule: Rule) {
        let head = rule.head;
        let id = self.program.rules.push(rule);
        self.program.relations[head].rules.push(id);
    }

    pub fn column_types(&self, relation: RelationId) -> &[TypeId] {
        &self.column_types[relation]
    }

    /// Whether a less deeply included file has replaced what `placed` says about `relation`.
    pub fn is_overridden(&self, relation: RelationId, placed: &Placed<'_>) -> bool {
        self.overridden
            .get(&relation)
            .is_some_and(|&depth| placed.depth > depth)
    }

    /// The relation that `name` means in the file of `placed`.
    pub fn relation(&self, placed: &Placed<'_>, name: Name<'_>) -> Result<RelationId> {
        self.relation_names.find(placed, name.text).ok_or_else(|| {
            placed
                .error(name.span, format!("unknown relation `{}`", name.text))
                .suggest(name.text, self.relation_names.names())
        })
    }

    /// The relation of an atom that has the right number of terms.
    pub fn relation_of(&self, placed: &Placed<'_>, atom: &ast::Atom<'_>) -> Result<RelationId> {
        let id = self.relation(placed, atom.name)?;
        let relation = &self.program[id];
        if relation.arity() != atom.terms.len() {
            let message = format!(
                "`{}` has arity {}: expected {}, found {}",
                relation.name(),
                relation.arity(),
                counted(relation.arity(), "column"),
                atom.terms.len()
            );
            let help = format!("it is declared as `{}`", relation.signature);
            return Err(placed.error(atom.span, message).help(help));
        }
        Ok(id)
    }

    /// The constant that a number or a string stands for.
    pub fn constant(&mut self, placed: &Placed<'_>, term: &ast::Term<'_>) -> Result<ConstantId> {
        let constant = match &term.kind {
            TermKind::Number(number) => match i32::try_from(*number) {
                Ok(number) => Constant::Number(number),
                Err(_) => {
                    return Err(placed.error(term.span, "this number does not fit in 32 bits"));
                }
            },
            TermKind::String(text) => Constant::Symbol(text.clone()),
            _ => return Err(placed.error(term.span, "expected a variable or a constant")),
        };
        let entry = self.constants.entry(constant);
        Ok(*entry.or_insert_with_key(|constant| self.program.constants.push(constant.clone())))
    }

    /// The error of a relation that has the name of `other`, and may not.
    pub fn declared_twice(&self, relation: RelationId, other: RelationId) -> Error {
        let relation = &self.program[relation];
        let message = format!("the relation `{}` is declared twice", relation.name());
        Error::at(relation.location.clone(), message).help(format!(
            "it is also declared at {}; choose another name, \
             or leave this `.decl` out to add rules to that one",
            self.program[other].location
        ))
    }
}
