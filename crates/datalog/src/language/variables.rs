//! The variables of one rule: their types, and whether the body gives each a value.

use index_vec::{IndexSlice, IndexVec, index_vec};

use super::include::Placed;
use super::program::{Comparison, Constant, ConstantId, Expr, Functor, Literal, Variable};
use super::types::{TypeId, Types};
use crate::data::Kind;
use ownlog_text::{Result, Span};

struct Info<'s> {
    name: &'s str,
    span: Span,
    types: Vec<TypeId>,
}

/// Two expressions that must be of one type.
struct Link {
    sides: [Expr; 2],
    span: Span,
    /// A cast asks only for the same kind.
    exact: bool,
}

/// What the checks need to know of the program around the rule.
#[derive(Clone, Copy)]
pub struct Context<'a, 's> {
    pub placed: &'a Placed<'s>,
    pub types: &'a Types<'s>,
    pub constants: &'a IndexSlice<ConstantId, [Constant]>,
}

#[derive(Default)]
pub struct Variables<'s> {
    infos: IndexVec<Variable, Info<'s>>,
    links: Vec<Link>,
}

/// The kinds of a functor's arguments and of its result, unless it takes any kind.
/// With `true`, the last argument may repeat.
pub fn signature(functor: Functor) -> Option<(&'static [Kind], bool, Kind)> {
    use Kind::{Number, Symbol};
    Some(match functor {
        Functor::Min | Functor::Max | Functor::First | Functor::Last => return None,
        Functor::Negate | Functor::BitNot | Functor::Not => (&[Number], false, Number),
        Functor::Cat => (&[Symbol], true, Symbol),
        Functor::Ord | Functor::Strlen | Functor::ToNumber => (&[Symbol], false, Number),
        Functor::Substr => (&[Symbol, Number, Number], false, Symbol),
        Functor::ToString => (&[Number], false, Symbol),
        Functor::Contains | Functor::Match => (&[Symbol, Symbol], false, Number),
        _ => (&[Number, Number], false, Number),
    })
}

impl<'s> Variables<'s> {
    pub fn add(&mut self, name: &'s str, span: Span) -> Variable {
        self.infos.push(Info {
            name,
            span,
            types: Vec::new(),
        })
    }

    pub fn len(&self) -> usize {
        self.infos.len()
    }

    pub fn type_of(&self, variable: Variable) -> TypeId {
        let types = &self.infos[variable].types;
        let is_named = |id: &&TypeId| ![Kind::Number.into(), Kind::Symbol.into()].contains(*id);
        types
            .iter()
            .find(is_named)
            .or(types.first())
            .copied()
            .unwrap_or(Kind::Number.into())
    }

    fn kind(&self, context: Context<'_, '_>, expr: &Expr) -> Option<Kind> {
        match expr {
            Expr::Variable(variable) => self.infos[*variable]
                .types
                .first()
                .map(|&id| context.types.kind(id)),
            Expr::Constant(id) => Some(if let Constant::Number(_) = context.constants[*id] {
                Kind::Number
            } else {
                Kind::Symbol
            }),
            Expr::Apply(functor, arguments) => signature(*functor)
                .map(|(.., result)| result)
                .or_else(|| self.kind(context, &arguments[0])),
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
        let Context { placed, types, .. } = context;
        match expr {
            Expr::Variable(variable) => {
                let info = &mut self.infos[*variable];
                if let Some(&other) = info
                    .types
                    .iter()
                    .find(|&&other| !types.overlap(other, expected))
                {
                    let subject = if info.name.is_empty() {
                        "this".to_owned()
                    } else {
                        format!("`{}`", info.name)
                    };
                    let message = format!(
                        "type mismatch: {subject} has type `{}` here and `{}` elsewhere in the rule",
                        types.name(expected),
                        types.name(other)
                    );
                    return Err(placed.error(span, message).help("are two columns swapped?"));
                }
                if !info.types.contains(&expected) {
                    info.types.push(expected);
                }
                Ok(())
            }
            Expr::Apply(functor, arguments) if signature(*functor).is_none() => {
                arguments.iter().try_for_each(|argument| {
                    self.expect(context, argument, types.kind(expected).into(), span)
                })
            }
            _ => match self.kind(context, expr) {
                Some(kind) if kind != types.kind(expected) => Err(placed.error(
                    span,
                    format!(
                        "type mismatch: expected `{}`, found a {kind}",
                        types.name(expected)
                    ),
                )),
                _ => Ok(()),
            },
        }
    }

    pub fn link(&mut self, left: &Expr, right: &Expr, span: Span, exact: bool) {
        self.links.push(Link {
            sides: [left.clone(), right.clone()],
            span,
            exact,
        });
    }

    /// Carries types across comparisons.
    pub fn infer(&mut self, context: Context<'_, '_>) -> Result<()> {
        let mut pending = std::mem::take(&mut self.links);
        while let Some(index) = pending.iter().position(|link| {
            link.sides
                .iter()
                .any(|side| self.kind(context, side).is_some())
        }) {
            let Link {
                sides: [left, right],
                span,
                exact,
            } = pending.swap_remove(index);
            for (from, to) in [(&left, &right), (&right, &left)] {
                let Some(kind) = self.kind(context, from) else {
                    continue;
                };
                let known = match from {
                    Expr::Variable(variable) if exact => self.type_of(*variable),
                    _ => kind.into(),
                };
                self.expect(context, to, known, span)?;
            }
        }
        Ok(())
    }

    /// Writes the inferred kinds into the comparisons and functors whose meaning depends on them.
    pub fn specialise(&self, context: Context<'_, '_>, body: &mut [Literal], terms: &mut [Expr]) {
        for expr in terms {
            let of_symbols = self.kind(context, expr) == Some(Kind::Symbol);
            if let Expr::Apply(functor, arguments) = expr {
                match functor {
                    Functor::Min if of_symbols => *functor = Functor::First,
                    Functor::Max if of_symbols => *functor = Functor::Last,
                    _ => {}
                }
                self.specialise(context, &mut [], arguments);
            }
        }
        for literal in body {
            match literal {
                Literal::Compare(_, kind, left, right) => {
                    *kind = self.kind(context, left).unwrap_or(Kind::Number);
                    [left, right].into_iter().for_each(|side| {
                        self.specialise(context, &mut [], std::slice::from_mut(side))
                    });
                }
                Literal::Aggregate(aggregate) => self.specialise(
                    context,
                    &mut aggregate.body,
                    aggregate.target.as_mut_slice(),
                ),
                Literal::Atom(_) | Literal::Negated(_) => {}
            }
        }
    }

    /// Fails unless `body` gives a value to every variable, whatever the order of its literals.
    pub fn check_bound(&self, placed: &Placed<'_>, body: &[Literal]) -> Result<()> {
        let mut bound = index_vec![false; self.infos.len()];
        while bind(body, &mut bound) {}
        // A variable that the user named explains more than one that stands for a term.
        let unbound = self
            .infos
            .iter()
            .zip(bound)
            .filter(|(_, bound)| !bound)
            .map(|(info, _)| info)
            .min_by_key(|info| info.name.is_empty());
        unbound.map_or(Ok(()), |info| {
            let subject = if info.name.is_empty() {
                "this term".to_owned()
            } else {
                format!("the variable `{}`", info.name)
            };
            let error = placed.error(
                info.span,
                format!("{subject} is unbound: nothing gives it a value"),
            );
            Err(error.help(
                "use it in a positive atom of the body, or equate it to something that has a value",
            ))
        })
    }

    pub fn finish(&self, types: &Types<'_>) -> IndexVec<Variable, (String, Kind)> {
        (0..self.len())
            .map(|index| {
                (
                    self.infos[index].name.to_owned(),
                    types.kind(self.type_of(Variable::new(index))),
                )
            })
            .collect()
    }
}

/// Marks what one pass over `body` binds, and says whether any of it is new.
fn bind(body: &[Literal], bound: &mut IndexSlice<Variable, [bool]>) -> bool {
    let mut changed = false;
    for literal in body {
        let mut found = Vec::new();
        match literal {
            Literal::Atom(atom) => found.extend(atom.variables()),
            Literal::Compare(Comparison::Equal, _, left, right) => {
                for (side, other) in [(left, right), (right, left)] {
                    if let (Expr::Variable(variable), true) =
                        (side, other.all_variables(|variable| bound[variable]))
                    {
                        found.push(*variable);
                    }
                }
            }
            Literal::Aggregate(aggregate)
                if aggregate.outer.iter().all(|&variable| bound[variable]) =>
            {
                changed |= bind(&aggregate.body, bound);
                found.push(aggregate.result);
            }
            _ => {}
        }
        for variable in found {
            changed |= !std::mem::replace(&mut bound[variable], true);
        }
    }
    changed
}
