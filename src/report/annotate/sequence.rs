//! Turns the destroys of one moment into statements.
//!
//! A statement does all its destroys at once, so a holder cannot share one with what it borrows.
//! And a scoped holder keeps its loans until it is ended, or destroyed whole. One that has been
//! taken, in whole or in part, must be ended before what it borrows is destroyed.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::insertions::{Dying, Released};

/// What is to be written for one moment.
#[derive(Default)]
pub struct Sequence<'a> {
    pub destroys: &'a [Dying],
    /// The variables of the statement, if it is an `end`.
    pub written_ends: &'a [&'a str],
    /// The holders whose loans last until now, and that may be ended.
    pub released: Vec<&'a Released>,
    /// Whether those must be ended even if none expires, and no destroy here waits for that.
    pub must_close: bool,
}

pub enum Step {
    /// A statement to insert.
    New(String),
    /// This many more of the written ends.
    WrittenEnds(usize),
}

/// The statements of a moment that has no `end`.
pub fn statements(sequence: &Sequence<'_>) -> Vec<String> {
    let text = |step| match step {
        Step::New(text) => Some(text),
        Step::WrittenEnds(_) => None,
    };
    steps(sequence).into_iter().filter_map(text).collect()
}

pub fn steps(sequence: &Sequence<'_>) -> Vec<Step> {
    let mut writer = Writer::new(sequence);
    for parts in sequence.destroys.chunk_by(|a, b| a.variable == b.variable) {
        writer.destroy_variable(parts);
    }
    writer.close_group();
    writer.place_written_ends();
    if sequence.must_close || sequence.released.iter().any(|holder| holder.expires) {
        writer.add_ends();
    }
    writer.steps
}

struct Writer<'a> {
    steps: Vec<Step>,
    /// The destroys of the statement that is being made.
    group: Vec<&'a Dying>,
    group_has_holder: bool,
    /// For each variable, how many of its destroys are still to come.
    awaited: FxHashMap<&'a str, usize>,
    /// The released holders that are not destroyed whole.
    open: FxHashMap<&'a str, &'a Released>,
    /// The written ends that have no place yet, of which the first `ready` wait for nothing.
    written: &'a [&'a str],
    ready: usize,
    ready_has_holder: bool,
    /// The open holders that the statement does not end.
    unwritten: FxHashSet<&'a str>,
    /// Those of them that wait for nothing.
    to_end: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    fn new(sequence: &Sequence<'a>) -> Self {
        let mut awaited = FxHashMap::default();
        for dying in sequence.destroys {
            *awaited.entry(dying.variable.as_str()).or_default() += 1;
        }
        let holders = sequence.released.iter();
        let mut open: FxHashMap<&str, &Released> = holders.map(|&it| (&*it.variable, it)).collect();
        for dying in sequence.destroys {
            open.remove(&*dying.place);
        }
        let mut unwritten: FxHashSet<&str> = open.keys().copied().collect();
        for variable in sequence.written_ends {
            unwritten.remove(variable);
        }
        let holders = sequence.released.iter().map(|it| &*it.variable);
        let to_end = holders
            .filter(|holder| unwritten.contains(holder) && !awaited.contains_key(holder))
            .collect();
        let mut writer = Self {
            steps: Vec::new(),
            group: Vec::new(),
            group_has_holder: false,
            awaited,
            open,
            written: sequence.written_ends,
            ready: 0,
            ready_has_holder: false,
            unwritten,
            to_end,
        };
        writer.note_ready_ends();
        writer
    }

    /// `parts` are all within one variable.
    fn destroy_variable(&mut self, parts: &'a [Dying]) {
        let first = &parts[0];
        let is_end_complete = self.ready == self.written.len();
        if is_end_complete || first.is_lent && self.ready_has_holder {
            self.place_written_ends();
        }
        if first.is_lent {
            self.add_ends();
            if self.group_has_holder {
                self.close_group();
            }
        }
        for part in parts {
            let differs = |last: &&Dying| last.is_conditional != part.is_conditional;
            if self.group.last().is_some_and(differs) {
                self.close_group();
            }
            self.group.push(part);
            self.group_has_holder |= part.is_holder;
        }
        self.note_destroyed(&first.variable, parts.len());
    }

    fn note_destroyed(&mut self, variable: &'a str, parts: usize) {
        let awaited = self.awaited.entry(variable).or_default();
        *awaited -= parts;
        if *awaited == 0 && self.unwritten.contains(variable) {
            self.to_end.push(variable);
        }
        self.note_ready_ends();
    }

    fn note_ready_ends(&mut self) {
        while let Some(next) = self.written.get(self.ready)
            && self.awaited.get(next).is_none_or(|&count| count == 0)
        {
            self.ready_has_holder |= self.open.contains_key(next);
            self.ready += 1;
        }
    }

    fn close_group(&mut self) {
        let Some(first) = self.group.first() else {
            return;
        };
        let word = if first.is_conditional {
            "destroy_if_held"
        } else {
            "destroy"
        };
        let places = self.group.drain(..).map(|it| &it.place).join(", ");
        self.steps.push(Step::New(format!("{word}({places});")));
        self.group_has_holder = false;
    }

    fn place_written_ends(&mut self) {
        if self.ready == 0 {
            return;
        }
        self.close_group();
        self.steps.push(Step::WrittenEnds(self.ready));
        self.written = &self.written[self.ready..];
        self.ready = 0;
        self.ready_has_holder = false;
    }

    fn add_ends(&mut self) {
        if self.to_end.is_empty() {
            return;
        }
        self.close_group();
        let (inout, own): (Vec<&str>, _) =
            (self.to_end.drain(..)).partition(|it| self.open[it].is_inout);
        for (word, holders) in [("end", own), ("destroy_if_held", inout)] {
            if !holders.is_empty() {
                let holders = holders.join(", ");
                self.steps.push(Step::New(format!("{word}({holders});")));
            }
        }
    }
}
