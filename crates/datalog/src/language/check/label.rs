//! Compiles a `//@ label` line: which slots each clause knows, and which it gives a value.

use ownlog_text::{Error, Result};
use smallvec::SmallVec;

use super::builder::Builder;
use super::text;
use crate::data::Kind;
use crate::language::program::VariableInfo;
use crate::language::program::wording::{
    Argument, Connective, Label, LabelClause, LabelPoint, LabelTarget, Pattern, Template,
};
use crate::language::syntax::ast::{self, TermKind};
use crate::language::syntax::include::Placed;

/// Compiles a label of `template`, which gets a slot for each variable that is new.
pub fn compile<'s>(
    builder: &mut Builder<'s>,
    placed: &Placed<'s>,
    template: &mut Template,
    written: &ast::Label<'s>,
) -> Result<Label> {
    let mut compiler = LabelCompiler {
        known: (0..builder.program[template.rows].arity()).collect(),
        sought: None,
        builder,
        placed,
        slots: &mut template.slots,
    };
    let mut clauses = Vec::with_capacity(written.clauses.len());
    for clause in &written.clauses {
        clauses.push(compiler.clause(clause)?);
    }
    Ok(Label {
        role: written.target.name.text.to_owned(),
        target: compiler.target(&written.target)?,
        text: text::parse(placed, &written.text, &template.slots)?,
        clauses,
    })
}

struct LabelCompiler<'b, 's> {
    builder: &'b mut Builder<'s>,
    placed: &'b Placed<'s>,
    slots: &'b mut Vec<VariableInfo>,
    /// The slots that have a value after the clauses so far.
    known: SmallVec<[usize; 16]>,
    /// The slot of the point that the last clause searches for, if it is a search.
    sought: Option<usize>,
}

impl<'s> LabelCompiler<'_, 's> {
    fn clause(&mut self, written: &ast::LabelClause<'s>) -> Result<LabelClause> {
        let connective = self.connective(written.connective)?;
        // A barrier is a pattern of points too, so it names the sought point as if that were new.
        if connective == Connective::Until {
            self.known.retain(|slot| Some(*slot) != self.sought);
        }
        let pattern = self.pattern(&written.atom)?;
        let mut new = SmallVec::<[usize; 4]>::new();
        for &argument in &pattern.arguments {
            if let Argument::Binds(slot) = argument {
                new.push(slot);
            }
        }
        self.sought = match (connective, new.as_slice()) {
            (Connective::If, _) | (Connective::Unless, []) => None,
            (Connective::After | Connective::Before, &[point])
                if self.slots[point].kind == Kind::Symbol =>
            {
                Some(point)
            }
            (Connective::Until, &[point]) if Some(point) == self.sought => None,
            (Connective::Unless, _) => {
                let message = "every variable here must have a value already";
                return Err(self.placed.error(written.atom.span, message));
            }
            _ => {
                let message = "exactly one variable here must be new: the point that is sought";
                return Err(self.placed.error(written.atom.span, message));
            }
        };
        self.known.extend(new);
        Ok(LabelClause {
            connective,
            pattern,
        })
    }

    fn connective(&self, word: ast::Name<'_>) -> Result<Connective> {
        match word.text {
            "if" => Ok(Connective::If),
            "unless" => Ok(Connective::Unless),
            "after" => Ok(Connective::After),
            "before" => Ok(Connective::Before),
            "until" if self.sought.is_some() => Ok(Connective::Until),
            _ => Err(self.placed.error(
                word.span,
                "expected `if`, `unless`, `after`, `before`, or `until` after one of those two",
            )),
        }
    }

    fn pattern(&mut self, atom: &ast::Atom<'s>) -> Result<Pattern> {
        let relation = self.builder.relation_of(self.placed, atom)?;
        let mut arguments = Vec::with_capacity(atom.terms.len());
        for (column, term) in atom.terms.iter().enumerate() {
            let kind = self.builder.program[relation].signature.columns[column].kind;
            arguments.push(self.argument(term, kind)?);
        }
        Ok(Pattern {
            relation,
            arguments,
        })
    }

    fn target(&mut self, atom: &ast::Atom<'s>) -> Result<LabelTarget> {
        let (point, place, operand) = match atom.terms.as_slice() {
            [point] => (point, None, None),
            [point, place] => (point, Some(place), None),
            [point, place, operand] => (point, Some(place), Some(operand)),
            _ => return Err(self.bad_target(atom)),
        };
        let point = match &point.kind {
            TermKind::Wildcard if place.is_some() => LabelPoint::Declaration,
            TermKind::String(name) if name == "Entry" => LabelPoint::Declaration,
            _ => LabelPoint::At(self.value(atom, point, Kind::Symbol)?),
        };
        let mut target = LabelTarget {
            point,
            place: None,
            operand: None,
        };
        if let Some(place) = place {
            target.place = Some(self.value(atom, place, Kind::Symbol)?);
        }
        if let Some(operand) = operand {
            target.operand = Some(self.value(atom, operand, Kind::Number)?);
        }
        Ok(target)
    }

    /// A term of `target`, which must have a value by now.
    fn value(
        &mut self,
        target: &ast::Atom<'s>,
        term: &ast::Term<'s>,
        kind: Kind,
    ) -> Result<Argument> {
        match self.argument(term, kind)? {
            Argument::Binds(_) | Argument::Any => Err(self.bad_target(target)),
            argument => Ok(argument),
        }
    }

    fn bad_target(&self, target: &ast::Atom<'s>) -> Error {
        let message =
            "a label takes a point, and may take a place and an operand; each must have a value";
        self.placed.error(target.span, message)
    }

    fn argument(&mut self, term: &ast::Term<'s>, expected: Kind) -> Result<Argument> {
        let (argument, found) = match term.kind {
            TermKind::Wildcard => return Ok(Argument::Any),
            TermKind::Variable(name) => {
                let slot = self.slot(name, expected);
                let argument = if self.known.contains(&slot) {
                    Argument::Known(slot)
                } else {
                    Argument::Binds(slot)
                };
                (argument, self.slots[slot].kind)
            }
            _ => {
                let constant = self.builder.constant(self.placed, term)?;
                let kind = self.builder.program.constants[constant].kind();
                (Argument::Constant(constant), kind)
            }
        };
        if found != expected {
            let message = format!("type mismatch: expected a {expected}, found a {found}");
            return Err(self.placed.error(term.span, message));
        }
        Ok(argument)
    }

    /// The slot of the variable called `name`. If there is none yet, it gets one of this kind.
    fn slot(&mut self, name: &str, kind: Kind) -> usize {
        if let Some(slot) = self.slots.iter().position(|slot| slot.name == name) {
            return slot;
        }
        let name = name.to_owned();
        self.slots.push(VariableInfo { name, kind });
        self.slots.len() - 1
    }
}
