//! The variables of one rule, and their types.

use index_vec::{IndexSlice, IndexVec};
use ownlog_text::{Result, Span};
use smallvec::SmallVec;

use super::types::{TypeId, Types};
use crate::data::Kind;
use crate::language::program::{
    Constant, ConstantId, Expr, Functor, Literal, Variable, VariableInfo,
};
use crate::language::syntax::ast::Name;
use crate::language::syntax::include::Placed;

#[derive(Default)]
pub struct Variables<'s> {
    uses: IndexVec<Variable, Uses<'s>>,
    links: Vec<Link>,
}

struct Uses<'s> {
    /// The first use. The text is empty if the variable stands for a term.
    name: Name<'s>,
    /// The types of the places where it stands. Any two of them overlap.
    types: SmallVec<[TypeId; 4]>,
}

/// Two expressions that must agree.
struct Link {
    left: Expr,
    right: Expr,
    span: Span,
    agreement: Agreement,
}

/// How far two expressions must agree.
#[derive(Clone, Copy, PartialEq)]
pub enum Agreement {
    /// Their types overlap.
    Type,
    /// Both are numbers or both are symbols, which is all that a cast asks.
    Kind,
}

/// What the checks need to know of the program around the rule.
#[derive(Clone, Copy)]
pub struct Context<'a, 's> {
    pub placed: &'a Placed<'s>,
    pub types: &'a Types<'s>,
    pub constants: &'a IndexSlice<ConstantId, [Constant]>,
}

impl<'s> Variables<'s> {
    pub fn add(&mut self, text: &'s str, span: Span) -> Variable {
        self.uses.push(Uses {
            name: Name { text, span },
            types: SmallVec::new(),
        })
    }

    /// Adds a variable that stands for the term at `span`.
    pub fn add_unnamed(&mut self, span: Span) -> Variable {
        self.add("", span)
    }

    pub fn len(&self) -> usize {
        self.uses.len()
    }

    /// The variable that will be added next.
    pub fn next(&self) -> Variable {
        self.uses.next_idx()
    }

    pub fn name(&self, variable: Variable) -> Name<'s> {
        self.uses[variable].name
    }

    /// The first declared type that the variable is used with, or else its primitive one.
    pub fn type_of(&self, variable: Variable) -> TypeId {
        let types = &self.uses[variable].types;
        let declared = types.iter().find(|id| !id.is_primitive());
        *declared.or(types.first()).unwrap_or(&TypeId::NUMBER)
    }

    /// The kind of `expr`, if it is known by now.
    fn kind(&self, context: Context<'_, '_>, expr: &Expr) -> Option<Kind> {
        match expr {
            Expr::Variable(variable) => {
                let &first = self.uses[*variable].types.first()?;
                Some(context.types.kind(first))
            }
            Expr::Constant(id) => Some(context.constants[*id].kind()),
            Expr::Apply(functor, arguments) => match functor.shape() {
                Some(shape) => Some(shape.result),
                None => self.kind(context, &arguments[0]),
            },
        }
    }

    /// Notes that `expr` stands where a value of type `expected` belongs.
    pub fn expect(
        &mut self,
        context: Context<'_, '_>,
        expr: &Expr,
        expected: TypeId,
        span: Span,
    ) -> Result<()> {
        let expected_kind = context.types.kind(expected);
        match expr {
            Expr::Variable(variable) => self.uses[*variable].add_type(context, expected, span),
            Expr::Apply(functor, arguments) if functor.shape().is_none() => {
                for argument in arguments {
                    self.expect(context, argument, expected_kind.into(), span)?;
                }
                Ok(())
            }
            _ => match self.kind(context, expr) {
                Some(kind) if kind != expected_kind => {
                    let expected = context.types.name(expected);
                    let message = format!("type mismatch: expected `{expected}`, found a {kind}");
                    Err(context.placed.error(span, message))
                }
                _ => Ok(()),
            },
        }
    }

    /// Notes that two expressions must agree, which [`Self::infer`] sees to.
    pub fn link(&mut self, left: &Expr, right: &Expr, span: Span, agreement: Agreement) {
        self.links.push(Link {
            left: left.clone(),
            right: right.clone(),
            span,
            agreement,
        });
    }

    /// Carries types across the links, for as long as one has a side whose kind is known.
    pub fn infer(&mut self, context: Context<'_, '_>) -> Result<()> {
        loop {
            let is_known = |side: &Expr| self.kind(context, side).is_some();
            let is_ready = |link: &Link| is_known(&link.left) || is_known(&link.right);
            let Some(index) = self.links.iter().position(is_ready) else {
                return Ok(());
            };
            let link = self.links.swap_remove(index);
            self.carry(context, &link, &link.left, &link.right)?;
            self.carry(context, &link, &link.right, &link.left)?;
        }
    }

    fn carry(
        &mut self,
        context: Context<'_, '_>,
        link: &Link,
        from: &Expr,
        to: &Expr,
    ) -> Result<()> {
        let Some(kind) = self.kind(context, from) else {
            return Ok(());
        };
        let known = match (from, link.agreement) {
            (Expr::Variable(variable), Agreement::Type) => self.type_of(*variable),
            _ => kind.into(),
        };
        self.expect(context, to, known, link.span)
    }

    /// Writes the inferred kinds into the comparisons and functors whose meaning depends on them.
    pub fn specialise_body(&self, context: Context<'_, '_>, body: &mut [Literal]) {
        for literal in body {
            match literal {
                Literal::Compare(_, kind, left, right) => {
                    *kind = self.kind(context, left).unwrap_or(Kind::Number);
                    self.specialise(context, left);
                    self.specialise(context, right);
                }
                Literal::Aggregate(aggregate) => {
                    self.specialise_body(context, &mut aggregate.body);
                    if let Some(target) = &mut aggregate.target {
                        self.specialise(context, target);
                    }
                }
                Literal::Atom(_) | Literal::Negated(_) => {}
            }
        }
    }

    /// The same for the functors of one expression.
    pub fn specialise(&self, context: Context<'_, '_>, expr: &mut Expr) {
        let kind = self.kind(context, expr);
        let Expr::Apply(functor, arguments) = expr else {
            return;
        };
        match (*functor, kind) {
            (Functor::Min, Some(Kind::Symbol)) => *functor = Functor::First,
            (Functor::Max, Some(Kind::Symbol)) => *functor = Functor::Last,
            _ => {}
        }
        for argument in arguments {
            self.specialise(context, argument);
        }
    }

    /// The variables as the finished rule has them.
    pub fn describe(&self, types: &Types<'_>) -> IndexVec<Variable, VariableInfo> {
        let describe = |variable: Variable| VariableInfo {
            name: self.name(variable).text.to_owned(),
            kind: types.kind(self.type_of(variable)),
        };
        self.uses.indices().map(describe).collect()
    }
}

impl Uses<'_> {
    fn add_type(&mut self, context: Context<'_, '_>, new: TypeId, span: Span) -> Result<()> {
        let Context { placed, types, .. } = context;
        if self.types.contains(&new) {
            return Ok(());
        }
        let Some(&other) = self.types.iter().find(|&&old| !types.overlap(old, new)) else {
            self.types.push(new);
            return Ok(());
        };
        let subject = match self.name.text {
            "" => "this".to_owned(),
            name => format!("`{name}`"),
        };
        let message = format!(
            "type mismatch: {subject} has type `{}` here and `{}` elsewhere in the rule",
            types.name(new),
            types.name(other)
        );
        Err(placed.error(span, message).help("are two columns swapped?"))
    }
}
