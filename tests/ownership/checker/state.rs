//! What one step does, on one path.

use super::claims::{Claim, Claims};
use super::layout::{Cells, Sort, Value, Variants};
use super::machine::{Call, Destroy, Machine, Step};

type Checked = Result<(), String>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub full: Cells,
    /// The variants that a `case` has found. An enum with none stands for each of its values at
    /// once: all its cells are filled and emptied, and none may be touched alone.
    found: Variants,
    /// A `case` on the way has named a variant that did not hold. No run takes such a path, so
    /// nothing on it is a fault. It is followed all the same, since a flag answers to all paths.
    pub is_impossible: bool,
    claims: Claims,
}

impl State {
    pub fn new(machine: &Machine) -> Self {
        State {
            full: machine.parameters,
            found: 0,
            is_impossible: false,
            claims: Claims::new(&machine.layout),
        }
    }

    /// The cells that lie in no absent variant.
    pub fn present(&self, machine: &Machine) -> Cells {
        let mut present = Cells::MAX;
        for (bit, variant) in machine.layout.variants.iter().enumerate() {
            if self.found & (1 << bit) != 0 {
                present &= !variant.excludes;
            }
        }
        present
    }

    /// Whether each variant that the value lies in is sure to hold.
    pub fn can_reach(&self, value: &Value) -> bool {
        value.within & !self.found == 0
    }

    pub fn step(&mut self, machine: &Machine, step: &Step) -> Checked {
        match step {
            Step::Call(call) => self.call(machine, call),
            Step::Define(values) => self.define(machine, values),
            Step::Destroy(destroys) => {
                for destroy in destroys {
                    if !destroy.has_flag {
                        self.reach(&destroy.value)?;
                    }
                    self.destroy(machine, destroy)?;
                }
                Ok(())
            }
            Step::DestroyRows { rows, ends } => self.destroy_in_best_order(machine, rows, ends),
            Step::End(variables) => {
                for variable in variables {
                    if self.full & variable.leaves != 0 {
                        return Err(format!("{} outlives its scope", variable.name));
                    }
                    self.found &= !variable.around;
                    self.claims.forget(variable);
                }
                Ok(())
            }
            Step::Jump => Ok(()),
            Step::Return => self.leave(machine),
        }
    }

    fn leave(&self, machine: &Machine) -> Checked {
        let names = |cells| machine.layout.names(cells);
        let owed = (machine.inout | machine.borrowed) & self.present(machine);
        if self.full & !owed != 0 {
            return Err(format!("{} leaks", names(self.full & !owed)));
        }
        if owed & !self.full != 0 {
            return Err(format!("{} is not given back", names(owed & !self.full)));
        }
        for variable in &machine.layout.variables {
            if variable.leaves & machine.inout != 0 && self.claims.of(variable) != Claim::default()
            {
                return Err(format!("{} takes a loan to the caller", variable.name));
            }
        }
        Ok(())
    }

    /// Copies come before takes. Reads come after, as the callee may end what it takes at once.
    fn call(&mut self, machine: &Machine, call: &Call) -> Checked {
        for (of, variant) in &call.cases {
            self.find(machine, of, *variant)?;
        }
        let others = || call.copies.iter().chain(&call.takes).chain(&call.reads);
        for value in others() {
            self.reach(value)?;
            self.claims.read(value.leaves);
        }
        for (index, value) in call.changes.iter().enumerate() {
            self.reach(value)?;
            self.claims.change(value.leaves);
            let mut others = others().chain(&call.changes[..index]);
            if others.any(|other| other.leaves & value.leaves != 0) {
                return Err(format!("{} is aliased while it is changed", value.name));
            }
            if value.leaves & machine.borrowed != 0 {
                return Err(format!("{} is changed though it is borrowed", value.name));
            }
        }
        for value in &call.copies {
            self.need(machine, value, value.leaves)?;
            if value.move_only || self.claims.of(value).exclusive != 0 {
                return Err(format!("move-only {} is copied", value.name));
            }
        }
        for value in &call.takes {
            self.end(machine, value)?;
        }
        for value in call.reads.iter().chain(&call.changes) {
            self.need(machine, value, value.leaves)?;
        }
        for value in others().chain(&call.changes) {
            self.claims.check(value, "read")?;
        }
        for value in call
            .changes
            .iter()
            .filter(|value| value.sort == Sort::Owning)
        {
            self.fill(value);
        }
        self.claims.pass_on(&machine.layout, call);
        Ok(())
    }

    fn find(&mut self, machine: &Machine, of: &Value, variant: usize) -> Checked {
        self.reach(of)?;
        self.need(machine, of, of.leaves)?;
        let others = machine.layout.variants[variant].siblings & !(1 << variant);
        self.is_impossible |= self.found & others != 0;
        self.found &= !others;
        self.found |= 1 << variant;
        self.full = (self.full | of.leaves) & self.present(machine);
        Ok(())
    }

    fn define(&mut self, machine: &Machine, values: &[Value]) -> Checked {
        for value in values.iter().filter(|value| value.whole != 0) {
            self.need(machine, value, value.whole)?;
            self.claims.check(value, "released")?;
        }
        for value in values {
            self.reach(value)?;
            if value.whole == 0 && self.full & value.leaves != 0 {
                return Err(format!("the old value of {} leaks", value.name));
            }
            if value.leaves & machine.borrowed != 0 {
                return Err(format!("{} is changed though it is borrowed", value.name));
            }
            self.claims.lose(value.leaves);
            self.fill(value);
        }
        for value in values {
            if !value.is_part {
                self.claims.forget(value);
            }
            self.claims.arrive(value);
        }
        Ok(())
    }

    fn destroy_in_best_order(
        &mut self,
        machine: &Machine,
        rows: &[Destroy],
        ends: &[Value],
    ) -> Checked {
        let end = |value: &Value| ends.iter().position(|end| end.variable == value.variable);
        let mut left = Vec::from_iter(rows);
        while !left.is_empty() {
            let goes_before = |first: &Value, second: &Value| {
                let is_written_first = end(first).zip(end(second)).is_some_and(|(a, b)| a < b);
                let borrows = first.variable != second.variable
                    && self.full & first.leaves != 0
                    && self.claims.of(first).cells & second.leaves != 0;
                is_written_first || borrows
            };
            let is_free = |row: &&Destroy| {
                !left
                    .iter()
                    .any(|other| goes_before(&other.value, &row.value))
            };
            // If none is free, any order shows the fault.
            let next = left.iter().position(is_free).unwrap_or_default();
            self.destroy(machine, left.remove(next))?;
        }
        Ok(())
    }

    fn destroy(&mut self, machine: &Machine, Destroy { value, has_flag }: &Destroy) -> Checked {
        let present = value.leaves & self.present(machine);
        if present == 0 || (*has_flag && present & self.full == 0) {
            return Ok(());
        }
        self.claims.check(value, "destroyed")?;
        self.end(machine, value)
    }

    /// A take or a destroy.
    fn end(&mut self, machine: &Machine, value: &Value) -> Checked {
        let fault = if value.sort != Sort::Owning {
            "has no value to give"
        } else if value.leaves & self.present(machine) & !self.full != 0 {
            "dies twice"
        } else if value.leaves & machine.borrowed != 0 {
            "dies though it is borrowed"
        } else if value.whole != 0 {
            "is split from a has_deinit place"
        } else {
            self.empty(value.leaves);
            // An enum of one variant is no more than that variant, so a destroy may name either.
            self.found &= !value.around | machine.layout.sole_variants;
            return Ok(());
        };
        Err(format!("{} {fault}", value.name))
    }

    fn reach(&self, value: &Value) -> Checked {
        if self.can_reach(value) {
            return Ok(());
        }
        Err(format!("{} may lie in an absent variant", value.name))
    }

    fn need(&self, machine: &Machine, value: &Value, cells: Cells) -> Checked {
        if value.sort == Sort::Owning && cells & self.present(machine) & !self.full != 0 {
            return Err(format!("{} is used while dead", value.name));
        }
        Ok(())
    }

    /// The place has a new value, with any variants.
    fn fill(&mut self, value: &Value) {
        self.full |= value.leaves;
        self.found &= !value.around;
    }

    pub fn empty(&mut self, cells: Cells) {
        self.claims.lose(cells & self.full);
        self.full &= !cells;
    }
}
