//! What each reference and holder points to, on one path.
//!
//! Nothing here knows whether a loan is live. An access that goes against a claim only spoils the
//! variable that has it, and the fault comes if that variable is read or destroyed afterwards.

use super::layout::{Cells, Layout, Sort, Value};
use super::machine::{Call, Link};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Claim {
    /// Nothing else may change these cells.
    pub cells: Cells,
    /// Nothing else may even read these.
    pub exclusive: Cells,
    /// These can be changed through it.
    writable: Cells,
    spoilt: Option<&'static str>,
}

const DANGLES: &str = "it dangles";
const BYPASSED: &str = "its loan is bypassed";

impl Claim {
    fn spoilt(how: &'static str) -> Claim {
        Claim {
            spoilt: Some(how),
            ..Claim::default()
        }
    }

    fn add(&mut self, other: Claim) {
        self.cells |= other.cells;
        self.exclusive |= other.exclusive;
        self.writable |= other.writable;
        if let Some(how) = self.spoilt.or(other.spoilt) {
            *self = Claim::spoilt(how);
        }
    }

    /// The claim of one that borrows `value`, whose own claim this is.
    fn lent(mut self, value: &Value, is_exclusive: bool) -> Claim {
        let cells = match value.sort {
            Sort::Shared => 0,
            Sort::Owning | Sort::Exclusive => value.leaves,
        };
        let mut own = Claim {
            cells,
            ..Claim::default()
        };
        if is_exclusive {
            (own.exclusive, own.writable) = (cells, cells);
        } else {
            self.writable = 0;
        }
        self.add(own);
        self
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Claims {
    /// One for each variable.
    held: Vec<Claim>,
    /// Those on their way to a variable that this statement sets or defines.
    arriving: Vec<(usize, Claim)>,
}

impl Claims {
    pub fn new(layout: &Layout) -> Self {
        let unset = |variable: &Value| match variable.sort {
            Sort::Owning => Claim::default(),
            Sort::Shared | Sort::Exclusive => Claim::spoilt(DANGLES),
        };
        Claims {
            held: layout.variables.iter().map(unset).collect(),
            arriving: Vec::new(),
        }
    }

    pub fn of(&self, value: &Value) -> Claim {
        self.held[value.variable]
    }

    /// `action` is what happens to the value, for the message.
    pub fn check(&self, value: &Value, action: &str) -> Result<(), String> {
        match self.of(value).spoilt {
            Some(how) => Err(format!("{} is {action} while {how}", value.name)),
            None => Ok(()),
        }
    }

    fn each(&mut self) -> impl Iterator<Item = &mut Claim> {
        let arriving = self.arriving.iter_mut().map(|(_, claim)| claim);
        self.held.iter_mut().chain(arriving)
    }

    fn spoil(&mut self, how: &'static str, is_hit: impl Fn(&Claim) -> bool) {
        for claim in self.each().filter(|claim| is_hit(claim)) {
            *claim = Claim::spoilt(how);
        }
    }

    pub fn read(&mut self, cells: Cells) {
        self.spoil(BYPASSED, |claim| claim.exclusive & cells != 0);
    }

    pub fn change(&mut self, cells: Cells) {
        self.spoil(BYPASSED, |claim| claim.cells & cells != 0);
    }

    /// A claim is on the values that were in its cells, so to fill them again does not help.
    pub fn lose(&mut self, cells: Cells) {
        self.spoil(DANGLES, |claim| claim.cells & cells != 0);
    }

    /// Moves claims as the statement does. Those of `holds` arrive with the definitions.
    pub fn pass_on(&mut self, layout: &Layout, call: &Call) {
        // A fault on an impossible path may have stopped the last statement halfway.
        self.arriving.clear();
        let before = self.held.clone();
        for Link { source, target } in &call.borrows {
            let claim = before[source.variable].lent(source, target.sort == Sort::Exclusive);
            self.arriving.push((target.variable, claim));
        }
        for gain in &call.gains {
            self.gain(layout, &before, gain);
        }
        // A result can borrow from an argument as the callee has left it.
        let gained = self.held.clone();
        for Link { source, target } in &call.holds {
            let mut claim = gained[source.variable];
            if source.sort == Sort::Exclusive {
                self.change(source.leaves);
                claim = claim.lent(source, true);
            }
            self.arriving.push((target.variable, claim));
        }

        for reference in call.borrows.iter().map(|link| &link.target) {
            // What was lent through the reference no longer goes through it.
            for claim in self.each() {
                claim.cells &= !reference.leaves;
                claim.exclusive &= !reference.leaves;
                claim.writable &= !reference.leaves;
            }
            self.forget(reference);
        }
        for link in &call.borrows {
            self.arrive(&link.target);
        }
    }

    /// The callee does the worst that it can: it stores the source wherever the target lets it.
    fn gain(&mut self, layout: &Layout, before: &[Claim], Link { source, target }: &Link) {
        let owners = |cells: Cells| {
            let variables = layout.variables.iter();
            variables.filter(move |variable| variable.leaves & cells != 0)
        };
        let mut stored = Claim::default();
        if source.sort == Sort::Owning {
            stored = before[source.variable];
        } else {
            for referent in owners(before[source.variable].cells).filter(|v| v.sort == Sort::Owning)
            {
                stored.add(before[referent.variable]);
            }
        }
        // The manual has a callee store loans only where `borrow_mut` and `holds` lead.
        stored.writable = 0;
        for variable in owners(target.leaves | before[target.variable].writable) {
            self.held[variable.variable].add(stored);
        }
    }

    pub fn forget(&mut self, variable: &Value) {
        self.held[variable.variable] = Claim::default();
    }

    pub fn arrive(&mut self, value: &Value) {
        for (_, claim) in self
            .arriving
            .extract_if(.., |(to, _)| *to == value.variable)
        {
            self.held[value.variable].add(claim);
        }
    }
}
