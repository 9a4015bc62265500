//! How the stage that is being planned gets the value of each variable.

use index_vec::{IndexVec, index_vec};

use crate::engine::plan::Code;
use crate::language::{Expr, Term, Variable};

/// How often each variable occurs in what is still to be planned.
pub type Mentions = IndexVec<Variable, usize>;

pub struct Scope(IndexVec<Variable, Option<Code>>);

/// A variable whose value a later stage needs, and so must find in its binding.
pub struct Live {
    variable: Variable,
    code: Code,
}

impl Scope {
    pub fn new(variables: usize) -> Self {
        Self(index_vec![None; variables])
    }

    pub fn bind(&mut self, variable: Variable, code: Code) {
        self.0[variable] = Some(code);
    }

    pub fn get(&self, variable: Variable) -> Option<&Code> {
        self.0[variable].as_ref()
    }

    pub fn is_bound(&self, variable: Variable) -> bool {
        self.0[variable].is_some()
    }

    pub fn is_ready(&self, expr: &Expr) -> bool {
        expr.all_variables(|variable| self.is_bound(variable))
    }

    /// Whether `expr` has a variable whose value this stage has to compute.
    pub fn needs_computed(&self, expr: &Expr) -> bool {
        !expr.all_variables(|variable| !matches!(self.get(variable), Some(Code::Apply(..))))
    }

    /// The code of an expression that is ready.
    pub fn code(&self, expr: &Expr) -> Code {
        match expr {
            Expr::Variable(variable) => {
                let code = self.get(*variable).cloned();
                code.expect("the checker has seen that every variable is bound")
            }
            Expr::Constant(id) => Code::Constant(*id),
            Expr::Apply(functor, arguments) => {
                let arguments = arguments.iter().map(|argument| self.code(argument));
                Code::Apply(*functor, arguments.collect())
            }
        }
    }

    /// The code of a term, if its value is known.
    pub fn code_of_term(&self, term: Term) -> Option<Code> {
        match term {
            Term::Variable(variable) => self.get(variable).cloned(),
            Term::Constant(id) => Some(Code::Constant(id)),
            Term::Any => None,
        }
    }

    /// The bound variables that are still mentioned. Constants need no column, and are left out.
    pub fn live(&self, mentions: &Mentions) -> Vec<Live> {
        let mut live = Vec::new();
        for (variable, code) in self.0.iter_enumerated() {
            match code {
                None | Some(Code::Constant(_)) => {}
                Some(_) if mentions[variable] == 0 => {}
                Some(code) => live.push(Live {
                    variable,
                    code: code.clone(),
                }),
            }
        }
        live
    }

    /// Moves on to the next stage, and gives the columns of its binding. The variables of `key`
    /// come first, so that sorting the bindings orders the next lookups.
    pub fn next_stage(&mut self, mentions: &Mentions, key: &[Variable]) -> Vec<Code> {
        let mut live = self.live(mentions);
        live.sort_by_key(|live| (!key.contains(&live.variable), Place::of(&live.code)));
        for code in &mut self.0 {
            if !matches!(code, Some(Code::Constant(_))) {
                *code = None;
            }
        }
        let mut columns: Vec<Code> = Vec::new();
        for Live { variable, code } in live {
            // Variables that an equation has made the same share a column.
            if columns.last() != Some(&code) {
                columns.push(code);
            }
            self.bind(variable, Code::Binding(columns.len() - 1));
        }
        columns
    }
}

/// Columns that keep this order can be copied in runs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Binding(usize),
    Proposal(usize),
    Computed,
}

impl Place {
    fn of(code: &Code) -> Self {
        match *code {
            Code::Binding(column) => Self::Binding(column),
            Code::Proposal(column) => Self::Proposal(column),
            Code::Constant(_) | Code::Apply(..) => Self::Computed,
        }
    }
}
