//! Writes one random function twice, in Rust and as `.own`: its scopes and its control flow.
//!
//! Every value is move-only and scoped, as in Rust. Nothing is used after a move.

use std::collections::BTreeSet;

use super::types::{TYPES, Type};
use crate::builder::Builder;
use crate::dice::Dice;
use crate::module::Function;
use crate::program::{Effect, Header, Place, Program};

pub struct Twins {
    pub function: Function,
    /// The function, on one line.
    pub rust: String,
    /// All that own a value, with the parameters first.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    Shared,
    Exclusive,
    /// A guard of an exclusive loan, and one of shared loans.
    Lock,
    Watch,
}

#[derive(Clone)]
pub struct Variable {
    pub place: Place,
    /// Of no meaning for a reference.
    pub of: &'static Type,
    pub role: Role,
    /// It is declared with no value.
    pub is_late: bool,
}

struct Loop {
    head: usize,
    exit: usize,
    /// How many variables are in scope outside it.
    outside: usize,
    moved_at_head: BTreeSet<Place>,
    moved_at_exit: BTreeSet<Place>,
}

pub struct Writer {
    pub dice: Dice,
    pub has_loans: bool,
    pub rust: String,
    pub builder: Builder,
    pub in_scope: Vec<Variable>,
    /// The places that may have no value here. A move from a variant counts for all of its enum.
    pub moved: BTreeSet<Place>,
    program: Program,
    variables: Vec<Variable>,
    names: usize,
    loops: Vec<Loop>,
}

pub fn generate(seed: u64, has_loans: bool) -> Twins {
    let mut writer = Writer {
        dice: Dice::new(seed),
        has_loans,
        rust: String::new(),
        builder: Builder::new(),
        in_scope: Vec::new(),
        moved: BTreeSet::new(),
        program: Program::default(),
        variables: Vec::new(),
        names: 0,
        loops: Vec::new(),
    };
    // The first header has every leaf, so it has the first mention of every field.
    writer.program.headers.push((Header::MoveOnly, Vec::new()));
    let mut parameters = Vec::new();
    for _ in 0..=writer.dice.below(3) {
        let of = writer.any_type();
        let place = writer.declare(of, Role::Value);
        parameters.push(format!("mut {place}: {}", of.name));
        writer.program.declare(Header::Params, place.clone());
        writer.program.declare(Header::Owned, place);
    }
    writer.sequence(if has_loans { 11 } else { 16 });
    writer.close(0);
    let name = format!("f{seed}");
    writer.program.blocks = writer.builder.blocks;
    Twins {
        rust: format!("fn {name}({}) {{ {}}}", parameters.join(", "), writer.rust),
        function: Function {
            name,
            body: writer.program,
        },
        variables: writer.variables,
    }
}

impl Writer {
    pub fn write(&mut self, rust: &str, statement: Vec<Effect>) {
        self.rust += rust;
        self.rust += " ";
        if !statement.is_empty() {
            self.builder.push(statement);
        }
    }

    pub fn any_type(&mut self) -> &'static Type {
        TYPES[self.dice.below(TYPES.len())]
    }

    pub fn declare(&mut self, of: &'static Type, role: Role) -> Place {
        let place = Place(format!("v{}", self.names));
        self.names += 1;
        let variable = Variable {
            place: place.clone(),
            of,
            role,
            is_late: false,
        };
        if !matches!(role, Role::Shared | Role::Exclusive) {
            of.declare(&place, &mut self.program);
            self.variables.push(variable.clone());
        }
        self.in_scope.push(variable);
        place
    }

    /// Ends the variables in scope from the `first` on, in Rust's order.
    fn end(&mut self, first: usize) {
        let ended = self.in_scope[first..].iter().rev();
        let owning =
            ended.filter(|variable| !matches!(variable.role, Role::Shared | Role::Exclusive));
        let places = Vec::from_iter(owning.map(|variable| variable.place.clone()));
        if !places.is_empty() {
            self.builder.push(vec![Effect::End(places)]);
        }
    }

    fn close(&mut self, first: usize) {
        self.end(first);
        self.forget(first);
    }

    fn forget(&mut self, first: usize) {
        for variable in self.in_scope.drain(first..) {
            self.moved.retain(|place| !variable.place.contains(place));
        }
    }

    fn sequence(&mut self, length: usize) {
        let mut left = length / 2 + self.dice.below(length / 2 + 1);
        while left > 0 {
            let size = if self.dice.chance(35) {
                1 + self.dice.below(left)
            } else {
                1
            };
            left -= size;
            match self.dice.below(10) {
                _ if size == 1 => self.statement(),
                0..4 if self.matches(size) => {}
                0..5 => self.choice(size),
                5..7 => self.repeat(size),
                _ => {
                    let first = self.in_scope.len();
                    self.rust += "{ ";
                    if self.has_loans {
                        self.lend_outwards();
                    }
                    self.sequence(size + 1);
                    self.close(first);
                    self.rust += "} ";
                }
            }
        }
    }

    fn choice(&mut self, size: usize) {
        self.rust += "match choose(2) { ";
        self.arms(2, size, |writer, index| {
            writer.rust += ["0 => { ", "_ => { "][index]
        });
    }

    /// Writes the arms of a `match`, and its end. `open` starts each, with a brace.
    pub fn arms(&mut self, count: usize, size: usize, mut open: impl FnMut(&mut Self, usize)) {
        let arms = self.builder.fork(count);
        let join = self.builder.block();
        let falls_through = self.dice.below(count);
        let (first, moved_before) = (self.in_scope.len(), self.moved.clone());
        let mut moved_at_join = BTreeSet::new();
        for (index, arm) in arms.into_iter().enumerate() {
            self.builder.current = arm;
            self.moved.clone_from(&moved_before);
            open(self, index);
            self.sequence(size.div_ceil(count) + 1);
            if index == falls_through || self.dice.chance(70) {
                self.close(first);
                self.builder.goto(&[join]);
                moved_at_join.append(&mut self.moved);
            } else {
                self.leave(first);
                self.forget(first);
            }
            self.rust += "} ";
        }
        self.rust += "} ";
        self.builder.current = join;
        self.moved = moved_at_join;
    }

    /// `first` is where the scope of the current arm starts.
    fn leave(&mut self, first: usize) {
        if !self.loops.is_empty() && self.dice.chance(70) {
            let goes_on = self.dice.chance(50);
            return self.jump(goes_on);
        }
        // With no `end`, ownlog goes by the first definition and lets holders go first, where Rust
        // goes by the declaration alone.
        let is_same_order =
            !self.has_loans && !self.in_scope.iter().any(|variable| variable.is_late);
        let is_implicit = is_same_order && self.dice.chance(70);
        let before = self.builder.blocks[self.builder.current].statements.len();
        self.end(if is_implicit { first } else { 0 });
        // What a returning statement defines dies after all the rest. In Rust it has its usual turn.
        if self.builder.blocks[self.builder.current].statements.len() == before {
            self.builder.push(Vec::new());
        }
        self.rust += "return; ";
    }

    /// Any call can unwind in Rust, and its borrow checker follows that path too. This adds the same
    /// path to both programs.
    pub fn may_return(&mut self) {
        let arms = self.builder.fork(2);
        self.rust += "if choose(2) == 1 { return; } ";
        self.builder.current = arms[1];
        self.end(0);
        self.builder.current = arms[0];
    }

    fn repeat(&mut self, size: usize) {
        let head = self.builder.block();
        self.builder.goto(&[head]);
        self.builder.current = head;
        let ways = self.builder.fork(2);
        // The loop may leave this place without a value, and so must define it before a use.
        if let Some(part) = self
            .part(|part| part.can_move)
            .filter(|_| self.dice.chance(50))
        {
            self.moved.insert(part.place);
        }
        let outside = self.in_scope.len();
        self.loops.push(Loop {
            head,
            exit: ways[0],
            outside,
            moved_at_head: self.moved.clone(),
            moved_at_exit: self.moved.clone(),
        });
        self.rust += "while choose(2) == 1 { ";
        self.builder.current = ways[1];
        self.sequence(size + 1);
        self.jump(true);
        self.forget(outside);
        self.rust += "} ";
        self.builder.current = ways[0];
        self.moved = self.loops.pop().expect("this loop").moved_at_exit;
    }

    /// A `continue` or a `break`.
    fn jump(&mut self, goes_on: bool) {
        let innermost = self.loops.last_mut().expect("a loop");
        let (head, exit, outside) = (innermost.head, innermost.exit, innermost.outside);
        let mut moved = self.moved.clone();
        moved.retain(|place| {
            self.in_scope[..outside]
                .iter()
                .any(|v| v.place.contains(place))
        });
        if goes_on {
            moved.retain(|place| {
                !innermost
                    .moved_at_head
                    .iter()
                    .any(|outer| outer.contains(place))
            });
            for place in moved {
                self.restore(&place);
            }
        } else {
            innermost.moved_at_exit.extend(moved);
        }
        self.end(outside);
        self.rust += if goes_on { "continue; " } else { "break; " };
        self.builder.goto(&[if goes_on { head } else { exit }]);
    }
}
