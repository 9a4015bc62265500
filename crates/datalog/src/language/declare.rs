//! Resolves declarations and directives, and collects the rules under their relations.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::ast::{self, Declaration, Direction, ItemKind, Name, OperatorKind};
use super::include::Placed;
use super::program::{
    Constant, ConstantId, Directive, DirectiveOption, Operator, Program, Relation, RelationId,
    Rule, StratumId,
};
use super::types::{TypeId, Types};
use super::{clause, wording};
use crate::data::{Column, Kind, Signature};
use crate::limits;
use ownlog_text::{Error, Location, Problem, Result, counted};

/// A program while it is being put together.
pub struct Builder<'s> {
    pub program: Program,
    pub types: Types<'s>,
    column_types: IndexVec<RelationId, Vec<TypeId>>,
    constants: FxHashMap<Constant, ConstantId>,
    /// For each `.override`n relation, the deepest file whose rules still count.
    overridden: FxHashMap<RelationId, usize>,
    /// The built-in helper relations whose names a user's file has taken for its own.
    shadowed: FxHashMap<&'s str, RelationId>,
}

pub fn declare(items: &[Placed<'_>]) -> Result<Program> {
    let mut builder = Builder {
        program: Program::default(),
        types: Types::declare(items)?,
        column_types: IndexVec::new(),
        constants: FxHashMap::default(),
        overridden: FxHashMap::default(),
        shadowed: FxHashMap::default(),
    };
    for placed in items {
        if let ItemKind::Decl(declaration) = &placed.item.kind {
            for &name in &declaration.names {
                builder.decl(placed, name, declaration)?;
            }
        }
    }
    for placed in items {
        if let ItemKind::Override(names) = &placed.item.kind {
            for &name in names {
                let depth = builder
                    .overridden
                    .entry(builder.relation(placed, name)?)
                    .or_insert(placed.depth);
                *depth = placed.depth.min(*depth);
            }
        }
    }
    for placed in items {
        match &placed.item.kind {
            ItemKind::Io(direction, names, options) => names
                .iter()
                .try_for_each(|&name| builder.io(placed, *direction, name, options))?,
            ItemKind::Operator(kind, name, operands) => {
                builder.operator(placed, *kind, *name, operands)?
            }
            ItemKind::Aside(names) => {
                for &name in names {
                    let relation = builder.relation(placed, name)?;
                    builder.program.relations[relation].is_aside = true;
                }
            }
            ItemKind::Rule(heads, body) => clause::add_rules(&mut builder, placed, heads, body)?,
            _ => {}
        }
    }
    wording::add_templates(&mut builder, items)?;
    builder.program.types = builder.types.named();
    Ok(builder.program)
}

impl<'s> Builder<'s> {
    fn decl(
        &mut self,
        placed: &Placed<'s>,
        name: Name<'s>,
        declaration: &Declaration<'s>,
    ) -> Result<()> {
        let typed = declaration
            .columns
            .iter()
            .map(|&(column, type_name)| Ok((column.text, self.types.find(placed, type_name)?)));
        let id = self.add_relation(
            name.text,
            &typed.collect::<Result<Vec<_>>>()?,
            placed.source.at(name.span),
        )?;
        self.program.relations[id].is_library = placed.is_library;
        self.program.relations[id].is_overridable = declaration.is_overridable;
        let Some(earlier) = self.program.by_name.insert(name.text.to_owned(), id) else {
            return Ok(());
        };
        // A user's file must go on working when the built-in rules get a helper of the same name.
        let (own, helper) = if placed.is_library {
            (earlier, id)
        } else {
            (id, earlier)
        };
        let is_builtin = |id: RelationId| self.program[id].is_library;
        if is_builtin(own)
            || !is_builtin(helper)
            || self.shadowed.insert(name.text, helper).is_some()
        {
            return Err(self.declared_twice(id, earlier));
        }
        self.program.by_name.insert(name.text.to_owned(), own);
        let message = format!(
            "the built-in rules have a `{}` too, and keep theirs; to add rules to it, leave this `.decl` out",
            name.text
        );
        self.program
            .warnings
            .push(Problem::at(self.program[own].location.clone(), message));
        Ok(())
    }

    fn declared_twice(&self, relation: RelationId, other: RelationId) -> Error {
        let error = Error::at(
            self.program[relation].location.clone(),
            format!(
                "the relation `{}` is declared twice",
                self.program[relation].name()
            ),
        );
        error.help(format!("it is also declared at {}; choose another name, or leave this `.decl` out to add rules to that one", self.program[other].location))
    }

    /// Adds a relation that no name leads to yet.
    pub fn add_relation(
        &mut self,
        name: &str,
        columns: &[(&str, TypeId)],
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
        self.column_types
            .push(columns.iter().map(|&(_, id)| id).collect());
        let columns = columns.iter().map(|&(name, id)| Column {
            name: name.to_owned(),
            type_name: self.types.name(id).to_owned(),
            kind: self.types.kind(id),
        });
        self.program.relations.push(Relation {
            signature: Signature {
                name: name.to_owned(),
                columns: columns.collect(),
            },
            location,
            inputs: Vec::new(),
            outputs: Vec::new(),
            print_sizes: Vec::new(),
            is_library: false,
            is_overridable: false,
            is_aside: false,
            rules: Vec::new(),
            operator: None,
            stratum: StratumId::new(0),
        });
        Ok(self.program.relations.last_idx())
    }

    pub fn add_rule(&mut self, rule: Rule) {
        self.program.relations[rule.head]
            .rules
            .push(self.program.rules.next_idx());
        self.program.rules.push(rule);
    }

    /// Whether a less deeply included file has replaced what `placed` says about `relation`.
    pub fn is_overridden(&self, relation: RelationId, placed: &Placed<'_>) -> bool {
        self.overridden
            .get(&relation)
            .is_some_and(|&depth| placed.depth > depth)
    }

    pub fn relation(&self, placed: &Placed<'_>, name: Name<'_>) -> Result<RelationId> {
        let unknown = || {
            placed
                .error(name.span, format!("unknown relation `{}`", name.text))
                .suggest(name.text, self.program.names())
        };
        let own = self
            .shadowed
            .get(name.text)
            .copied()
            .filter(|_| placed.is_library);
        own.or_else(|| self.program.find(name.text))
            .ok_or_else(unknown)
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
            return Err(placed
                .error(atom.span, message)
                .help(format!("it is declared as `{}`", relation.signature)));
        }
        Ok(id)
    }

    pub fn column_type(&self, relation: RelationId, column: usize) -> TypeId {
        self.column_types[relation][column]
    }

    pub fn constant(&mut self, constant: Constant) -> ConstantId {
        *self
            .constants
            .entry(constant)
            .or_insert_with_key(|constant| self.program.constants.push(constant.clone()))
    }

    fn io(
        &mut self,
        placed: &Placed<'_>,
        direction: Direction,
        name: Name<'_>,
        options: &[ast::IoOption<'_>],
    ) -> Result<()> {
        let id = self.relation(placed, name)?;
        // An input or an output is known outside the rules by its name, so there can be only one.
        if let Some(own) = self.program.find(name.text).filter(|&own| own != id) {
            if !self.program[id].is_overridable {
                return Err(self.declared_twice(own, id));
            }
            if direction != Direction::Input {
                return Ok(());
            }
        }
        let options = options.iter().map(|option| DirectiveOption {
            name: option.name.text.to_owned(),
            value: option.value.clone(),
            name_location: placed.source.at(option.name.span),
            value_location: placed.source.at(option.value_span),
        });
        let directive = Directive {
            location: placed.location(),
            options: options.collect(),
        };
        let relation = &mut self.program.relations[id];
        match direction {
            Direction::Input => relation.inputs.push(directive),
            Direction::Output => relation.outputs.push(directive),
            Direction::PrintSize => relation.print_sizes.push(directive),
        }
        Ok(())
    }

    fn operator(
        &mut self,
        placed: &Placed<'_>,
        kind: OperatorKind,
        name: Name<'_>,
        operands: &[Name<'_>],
    ) -> Result<()> {
        let result = self.relation(placed, name)?;
        let operands: Vec<RelationId> = operands
            .iter()
            .map(|&operand| self.relation(placed, operand))
            .collect::<Result<_>>()?;
        let types = |relation: RelationId| self.column_types[relation].as_slice();
        let fits = |relation: RelationId, expected: &[TypeId]| {
            types(relation).len() == expected.len()
                && types(relation)
                    .iter()
                    .zip(expected)
                    .all(|(&a, &b)| self.types.overlap(a, b))
        };
        let number = TypeId::from(Kind::Number);
        let operator = match (kind, operands.as_slice(), types(operands[0])) {
            (OperatorKind::Chains, &[edges, ref starts @ ..], &[node, target])
                if self.types.overlap(node, target)
                    && fits(result, &[node, number, number])
                    && starts.len() <= 1
                    && starts.iter().all(|&starts| fits(starts, &[node])) =>
            {
                Operator::Chains {
                    edges,
                    starts: starts.first().copied(),
                }
            }
            (OperatorKind::Successor, &[rows], columns @ &[.., last])
                if self.types.overlap(last, number)
                    && fits(result, &[columns, &[last]].concat()) =>
            {
                Operator::Successor(rows)
            }
            _ => {
                let shape = match kind {
                    OperatorKind::Chains => {
                        "`.chains out(edges, starts)` needs out(T, number, number), edges(T, T) and, if given, starts(T)"
                    }
                    OperatorKind::Successor => {
                        "`.successor out(rows)` needs rows(…, number) and out(…, number, number)"
                    }
                };
                return Err(placed
                    .error(
                        placed.item.span,
                        "these relations do not have the columns that the operator needs",
                    )
                    .help(shape));
            }
        };
        if !self.is_overridden(result, placed)
            && self.program.relations[result]
                .operator
                .replace(operator)
                .is_some()
        {
            return Err(placed.error(name.span, format!("two operators define `{}`", name.text)));
        }
        Ok(())
    }
}
