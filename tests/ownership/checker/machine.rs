//! A program, with its copies and destroys, as steps on cells.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Cells, Layout, Sort, Value};
use crate::module::{Signatures, gains, operands};
use crate::program::{Effect, Exit, Header, Place, Program};
use crate::rows::{Moment, PLACEMENTS, Rows, destroyed_at, row, select, show};

/// A value or a reference, and the variable that gets its loans.
#[derive(Clone)]
pub struct Link {
    pub source: Value,
    pub target: Value,
}

/// All of one statement that comes before its definitions.
#[derive(Clone, Default)]
pub struct Call {
    /// Enums, each with an index into [`Layout::variants`].
    pub cases: Vec<(Value, usize)>,
    pub copies: Vec<Value>,
    pub takes: Vec<Value>,
    pub reads: Vec<Value>,
    /// What is borrowed exclusively or passed as `inout`.
    pub changes: Vec<Value>,
    pub borrows: Vec<Link>,
    pub holds: Vec<Link>,
    pub gains: Vec<Link>,
}

#[derive(Clone)]
pub struct Destroy {
    pub value: Value,
    /// It does nothing if the place has no value.
    pub has_flag: bool,
}

#[derive(Clone)]
pub enum Step {
    Call(Call),
    Define(Vec<Value>),
    /// Those that the text has, which go in its order.
    Destroy(Vec<Destroy>),
    /// Those that the rows have for one moment. They give no order, but that of an `end`.
    DestroyRows {
        rows: Vec<Destroy>,
        ends: Vec<Value>,
    },
    End(Vec<Value>),
    /// Goes to any successor. With none, it is `unreachable`.
    Jump,
    Return,
}

pub struct Node {
    pub step: Step,
    pub next: Vec<usize>,
    /// Where the step is in the program.
    pub label: String,
}

pub struct Machine {
    pub layout: Layout,
    /// The entry is the first.
    pub nodes: Vec<Node>,
    /// The smallest places that may be destroyed alone.
    pub units: Vec<Value>,
    pub parameters: Cells,
    pub borrowed: Cells,
    pub inout: Cells,
    pub scoped: Cells,
}

impl Machine {
    /// Takes the places and headers from `original`. The code is `code`, with `rows` applied.
    pub fn new(
        original: &Program,
        code: &Program,
        signatures: &Signatures,
        rows: &Rows,
    ) -> Result<Self, String> {
        let layout = Layout::new(original);
        let cells = |header| layout.cells(original.declared(header).map(Place::root));
        let (borrowed, inout) = (cells(Header::Borrowed), cells(Header::Inout));
        let is_unit = |value: &&Value| {
            let has_deinit = (original.declared(Header::HasDeinit)).any(|p| p.0 == value.name);
            (has_deinit || value.leaves.is_power_of_two())
                && value.sort == Sort::Owning
                && value.whole == 0
                && value.leaves & borrowed == 0
        };
        let mut unplaced = select(rows, &PLACEMENTS);
        unplaced.extend(select(rows, &["destroy_if_held"]));
        let mut loader = Loader {
            layout: &layout,
            signatures,
            rows,
            placed: 0,
            nodes: Vec::new(),
        };
        loader.program(code)?;
        if loader.placed != unplaced.len() {
            return Err(show("no place for one of: ", &unplaced));
        }
        Ok(Machine {
            nodes: loader.nodes,
            units: layout.values.values().filter(is_unit).cloned().collect(),
            parameters: cells(Header::Owned) | borrowed | inout,
            borrowed,
            inout,
            scoped: layout.cells(original.scoped()),
            layout,
        })
    }
}

struct Loader<'a> {
    layout: &'a Layout,
    signatures: &'a Signatures,
    rows: &'a Rows,
    /// How many of the rows have found their place.
    placed: usize,
    nodes: Vec<Node>,
}

impl Loader<'_> {
    fn push(&mut self, step: Step, label: &str) {
        let (next, label) = (vec![self.nodes.len() + 1], label.to_owned());
        self.nodes.push(Node { step, next, label });
    }

    fn program(&mut self, program: &Program) -> Result<(), String> {
        let start = |name: &str| format!("Start({name}[0])");
        self.moment(
            Moment::OnEdge("Entry", &start(&program.blocks[0].name)),
            &[],
            "the entry",
        )?;
        let (mut starts, mut exits) = (BTreeMap::new(), Vec::new());
        for block in &program.blocks {
            starts.insert(&block.name, self.nodes.len());
            for index in 0..=block.last() {
                let effects = block.statements.get(index).map_or(&[][..], Vec::as_slice);
                self.statement(&format!("Mid({}[{index}])", block.name), effects)?;
            }
            exits.push(self.nodes.len());
            let step = match block.exit {
                Exit::Return => Step::Return,
                Exit::Goto(_) | Exit::Unreachable => Step::Jump,
            };
            self.push(step, &format!("the end of {}", block.name));
        }
        for (block, exit) in program.blocks.iter().zip(exits) {
            let from = format!("Mid({}[{}])", block.name, block.last());
            self.nodes[exit].next.clear();
            for to in BTreeSet::from_iter(block.targets()) {
                let edge = self.nodes.len();
                let label = format!("the edge from {} to {to}", block.name);
                self.moment(Moment::OnEdge(&from, &start(to)), &[], &label)?;
                match self.nodes.get_mut(edge) {
                    Some(destroy) => {
                        destroy.next = vec![starts[to]];
                        self.nodes[exit].next.push(edge);
                    }
                    None => self.nodes[exit].next.push(starts[to]),
                }
            }
        }
        Ok(())
    }

    fn statement(&mut self, mid: &str, effects: &[Effect]) -> Result<(), String> {
        let (mut defs, mut ends, mut destroys) = (Vec::new(), Vec::new(), Vec::new());
        let mut mixes = false;
        for effect in effects {
            match effect {
                Effect::Def(places) => defs.extend(self.layout.values(places)?),
                Effect::End(places) => ends.extend(self.layout.values(places)?),
                Effect::Destroy(places) | Effect::DestroyIfHeld(places) => {
                    let has_flag = matches!(effect, Effect::DestroyIfHeld(_));
                    let values = self.layout.values(places)?.into_iter();
                    destroys.extend(values.map(|value| Destroy { value, has_flag }));
                    continue;
                }
                _ => {}
            }
            mixes = true;
        }
        if destroys.is_empty() {
            let call = self.call(mid, effects)?;
            self.push(Step::Call(call), mid);
        } else if mixes {
            return Err("a destroy shares its statement with another effect".to_owned());
        } else {
            self.push(Step::Destroy(destroys), mid);
        }
        self.moment(Moment::AfterUse(mid), &ends, mid)?;
        if !ends.is_empty() {
            self.push(Step::End(ends), mid);
        }
        if !defs.is_empty() {
            self.push(Step::Define(defs), mid);
        }
        self.moment(Moment::AfterDef(mid), &[], mid)
    }

    fn moment(&mut self, moment: Moment, ends: &[Value], label: &str) -> Result<(), String> {
        let mut rows = Vec::new();
        for row in destroyed_at(self.rows, moment) {
            let (value, has_flag) = (self.layout.value(&row.place)?, row.has_flag);
            rows.push(Destroy { value, has_flag });
        }
        self.placed += rows.len();
        if !rows.is_empty() {
            let ends = ends.to_vec();
            self.push(Step::DestroyRows { rows, ends }, label);
        }
        Ok(())
    }

    fn call(&mut self, mid: &str, effects: &[Effect]) -> Result<Call, String> {
        let layout = self.layout;
        let link = |source, target| -> Result<Link, String> {
            let (source, target) = (layout.value(source)?, layout.value(target)?);
            Ok(Link { source, target })
        };
        let mut call = Call::default();
        for (number, operand) in operands(effects, self.signatures).into_iter().enumerate() {
            let copy = || row(&format!("copy_required {mid} {} {number}", operand.place));
            let list = match operand.mode {
                Header::Owned if operand.copied => &mut call.copies,
                Header::Owned if self.rows.contains(&copy()) => {
                    self.placed += 1;
                    &mut call.copies
                }
                Header::Owned => &mut call.takes,
                _ if operand.copied => return Err(format!("nothing owns the copy at {mid}")),
                Header::Inout => &mut call.changes,
                _ => &mut call.reads,
            };
            list.push(layout.value(operand.place)?);
        }
        for gain in gains(effects, self.signatures)
            .iter()
            .filter(|gain| gain.may_be_kept)
        {
            call.gains.push(link(gain.source, gain.target)?);
        }
        for effect in effects {
            match effect {
                Effect::Borrow { reference, target } => {
                    call.reads.push(layout.value(target)?);
                    call.borrows.push(link(target, reference)?);
                }
                Effect::BorrowMut { reference, target } => {
                    call.changes.push(layout.value(target)?);
                    call.borrows.push(link(target, reference)?);
                }
                Effect::Holds { holder, source } => call.holds.push(link(source, holder)?),
                Effect::Case { of, variant } => {
                    let index = layout.variants.iter().position(|v| v.name == variant.0);
                    let index = index.ok_or_else(|| format!("{variant} is no variant"))?;
                    call.reads.push(layout.value(of)?);
                    call.cases.push((layout.value(of)?, index));
                }
                _ => {}
            }
        }
        // An inner enum is there only once the outer variant is.
        call.cases.sort_by_key(|(of, _)| of.name.len());
        Ok(call)
    }
}
