//! An annotated program as steps on cells. Each leaf is a cell, which is full or empty.

use std::collections::{BTreeMap, BTreeSet};

use crate::program::{Effect, Exit, Header, Place, Program, Statement};

/// A set of cells, one bit each.
pub type Cells = u128;

/// A place that is not a reference.
#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub leaves: Cells,
    /// The cells of the `has_deinit` places that it lies strictly within.
    pub whole: Cells,
    pub move_only: bool,
}

#[derive(Clone)]
pub enum Source {
    Value(Value),
    /// An index into [`Machine::references`].
    Reference(usize),
}

/// The operands and borrows of one statement.
#[derive(Clone, Default)]
pub struct Call {
    pub copies: Vec<Value>,
    pub takes: Vec<Value>,
    pub reads: Vec<Source>,
    pub borrows: Vec<(usize, Source)>,
}

#[derive(Clone)]
pub enum Step {
    Call(Call),
    Define(Vec<Value>),
    Destroy(Vec<Value>),
    /// Goes to any successor. With none, it is `unreachable`.
    Jump,
    Return,
}

pub struct Node {
    pub step: Step,
    pub next: Vec<usize>,
    /// Where the step is in the annotated program.
    pub label: String,
}

pub struct Machine {
    /// The entry is the first.
    pub nodes: Vec<Node>,
    pub references: Vec<String>,
    /// The smallest places that may be destroyed alone.
    pub units: Vec<Value>,
    pub parameters: Cells,
    pub borrowed: Cells,
    pub inout: Cells,
    values: BTreeMap<String, Value>,
}

impl Machine {
    /// Takes the places and headers from `original`, and the code from `annotated`.
    pub fn new(original: &Program, annotated: &Program) -> Result<Self, String> {
        let mut references = Vec::new();
        for effect in original.statements().flatten() {
            match effect {
                Effect::Borrow { reference, .. } if !references.contains(&reference.0) => {
                    references.push(reference.0.clone());
                }
                _ => {}
            }
        }
        let values = lay_out(original, &references);
        let cells = |header| {
            original
                .declared(header)
                .fold(0, |all, p| all | values[&p.0].leaves)
        };
        let (borrowed, inout) = (cells(Header::Borrowed), cells(Header::Inout));
        let is_unit = |value: &&Value| {
            let has_deinit = original
                .declared(Header::HasDeinit)
                .any(|p| p.0 == value.name);
            (has_deinit || value.leaves.is_power_of_two())
                && value.whole == 0
                && value.leaves & borrowed == 0
        };
        let mut machine = Machine {
            nodes: Vec::new(),
            references,
            units: values.values().filter(is_unit).cloned().collect(),
            parameters: cells(Header::Owned) | borrowed | inout,
            borrowed,
            inout,
            values,
        };
        machine.load(annotated)?;
        Ok(machine)
    }

    /// The leaves among `cells`, for messages.
    pub fn names(&self, cells: Cells) -> String {
        let name = |bit: u32| {
            let mut deepest_first = self.values.values().rev();
            let leaf = deepest_first.find(|value| value.leaves == cells & (1u128 << bit))?;
            Some(leaf.name.as_str())
        };
        Vec::from_iter((0..Cells::BITS).filter_map(name)).join(", ")
    }

    fn load(&mut self, program: &Program) -> Result<(), String> {
        let (mut starts, mut ends) = (BTreeMap::new(), Vec::new());
        for block in &program.blocks {
            starts.insert(&block.name, self.nodes.len());
            for statement in &block.statements {
                let effects: Vec<String> = statement.iter().map(Effect::to_string).collect();
                let label = format!("`{};` in {}", effects.join(", "), block.name);
                for step in self.steps(statement)? {
                    let (next, label) = (vec![self.nodes.len() + 1], label.clone());
                    self.nodes.push(Node { step, next, label });
                }
            }
            ends.push(self.nodes.len());
            self.nodes.push(Node {
                step: if block.exit == Exit::Return {
                    Step::Return
                } else {
                    Step::Jump
                },
                next: Vec::new(),
                label: format!("the end of {}", block.name),
            });
        }
        for (block, end) in program.blocks.iter().zip(ends) {
            self.nodes[end].next = block.targets().iter().map(|name| starts[name]).collect();
        }
        Ok(())
    }

    fn steps(&self, statement: &Statement) -> Result<Vec<Step>, String> {
        let (mut call, mut defs, mut destroys) = (Call::default(), Vec::new(), Vec::new());
        for effect in statement {
            match effect {
                Effect::Def(places) => defs.extend(self.values(places)?),
                Effect::Destroy(places) => destroys.extend(self.values(places)?),
                Effect::Use(places) => {
                    for place in places {
                        call.reads.push(self.source(place)?);
                    }
                }
                Effect::Consume(operands) => {
                    for operand in operands {
                        let list = if operand.copied {
                            &mut call.copies
                        } else {
                            &mut call.takes
                        };
                        list.push(self.value(&operand.place)?);
                    }
                }
                Effect::Borrow { reference, target } => {
                    let Source::Reference(reference) = self.source(reference)? else {
                        return Err(format!("{reference} is not a reference"));
                    };
                    call.reads.push(self.source(target)?);
                    call.borrows.push((reference, self.source(target)?));
                }
            }
        }
        let is_destroy = |effect: &Effect| matches!(effect, Effect::Destroy(_));
        if destroys.is_empty() {
            let define = (!defs.is_empty()).then_some(Step::Define(defs));
            Ok([Step::Call(call)].into_iter().chain(define).collect())
        } else if statement.iter().all(is_destroy) {
            Ok(vec![Step::Destroy(destroys)])
        } else {
            Err("a destroy shares its statement with another effect".to_owned())
        }
    }

    fn source(&self, place: &Place) -> Result<Source, String> {
        match self.references.iter().position(|name| *name == place.0) {
            Some(index) => Ok(Source::Reference(index)),
            None => self.value(place).map(Source::Value),
        }
    }

    fn value(&self, place: &Place) -> Result<Value, String> {
        let value = self.values.get(&place.0).cloned();
        value.ok_or_else(|| format!("{place} is not a value of the program"))
    }

    fn values(&self, places: &[Place]) -> Result<Vec<Value>, String> {
        places.iter().map(|place| self.value(place)).collect()
    }
}

/// Gives each leaf a cell, and describes every place in terms of cells.
fn lay_out(program: &Program, references: &[String]) -> BTreeMap<String, Value> {
    fn path(place: &Place) -> Vec<&str> {
        place.0.split('.').collect()
    }
    let mut paths = BTreeSet::new();
    for place in program
        .named_places()
        .filter(|place| !references.contains(&place.0))
    {
        let path = path(place);
        paths.extend((1..=path.len()).map(|length| path[..length].to_vec()));
    }
    let within =
        |inner: &[&str], outer: &[&str]| inner.len() > outer.len() && inner.starts_with(outer);
    let is_leaf = |path: &&Vec<&str>| !paths.iter().any(|other| within(other, path));
    let leaves: Vec<_> = paths.iter().filter(is_leaf).collect();
    assert!(leaves.len() <= Cells::BITS as usize, "too many leaves");
    let cells = |path: &[&str]| -> Cells {
        let own = leaves
            .iter()
            .enumerate()
            .filter(|(_, leaf)| leaf.starts_with(path));
        own.map(|(bit, _)| 1 << bit).sum()
    };
    let declared = |header| program.declared(header).map(path);
    let describe = |path: &Vec<&str>| {
        let wholes = declared(Header::HasDeinit).filter(|outer| within(path, outer));
        let value = Value {
            name: path.join("."),
            leaves: cells(path),
            whole: wholes.fold(0, |all, outer| all | cells(&outer)),
            move_only: declared(Header::MoveOnly).any(|inner| inner.starts_with(path)),
        };
        (value.name.clone(), value)
    };
    paths.iter().map(describe).collect()
}
