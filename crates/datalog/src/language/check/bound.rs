//! Checks that a body gives every variable a value, whatever the order of its literals.

use index_vec::{IndexVec, index_vec};
use ownlog_text::Result;

use super::variables::Variables;
use crate::language::program::{Comparison, Expr, Literal, Variable};
use crate::language::syntax::include::Placed;

pub fn check(placed: &Placed<'_>, variables: &Variables<'_>, body: &[Literal]) -> Result<()> {
    let mut bound = Bound {
        has_value: index_vec![false; variables.len()],
        has_changed: true,
    };
    while bound.has_changed {
        bound.has_changed = false;
        bound.pass_over(body);
    }
    let unbound = bound.has_value.indices().filter(|&it| !bound.has_value[it]);
    // A variable that the user named explains more than one that stands for a term.
    let names = unbound.map(|variable| variables.name(variable));
    let Some(name) = names.min_by_key(|name| name.text.is_empty()) else {
        return Ok(());
    };
    let message = match name.text {
        "" => "this term is unbound: nothing gives it a value".to_owned(),
        text => format!("the variable `{text}` is unbound: nothing gives it a value"),
    };
    let help = "use it in a positive atom of the body, or equate it to something that has a value";
    Err(placed.error(name.span, message).help(help))
}

struct Bound {
    has_value: IndexVec<Variable, bool>,
    has_changed: bool,
}

impl Bound {
    fn pass_over(&mut self, body: &[Literal]) {
        for literal in body {
            match literal {
                Literal::Atom(atom) => {
                    for variable in atom.variables() {
                        self.bind(variable);
                    }
                }
                Literal::Compare(Comparison::Equal, _, left, right) => {
                    self.assign(left, right);
                    self.assign(right, left);
                }
                Literal::Aggregate(aggregate) => {
                    if aggregate.outer.iter().all(|&outer| self.has_value[outer]) {
                        self.pass_over(&aggregate.body);
                        self.bind(aggregate.result);
                    }
                }
                Literal::Compare(..) | Literal::Negated(_) => {}
            }
        }
    }

    fn assign(&mut self, side: &Expr, value: &Expr) {
        if let Expr::Variable(variable) = *side
            && value.all_variables(|used| self.has_value[used])
        {
            self.bind(variable);
        }
    }

    fn bind(&mut self, variable: Variable) {
        self.has_changed |= !self.has_value[variable];
        self.has_value[variable] = true;
    }
}
