//! Why a derivation stops early.

use ownlog_text::{Error, Location};

use super::budget::{Culprit, Overrun};

#[derive(Clone, Debug)]
pub enum Halt {
    /// A row needs this many columns, which is more than fit.
    TooFewColumns(usize),
    /// A value needs more bits than a column has.
    TooFewBits,
    /// A plan has used up its allowance of work. The rows that it derived stand.
    Wasteful,
    OverBudget(Overrun),
    /// A functor was given what it cannot take, such as a divisor of zero.
    Failed(Error),
}

impl Halt {
    /// Names the rule that was at work, if a budget ran out and no rule is named yet.
    pub fn during(mut self, rule: &Location) -> Self {
        if let Self::OverBudget(overrun) = &mut self
            && overrun.culprit.is_none()
        {
            overrun.culprit = Some(Culprit::Busy(rule.clone()));
        }
        self
    }
}

impl From<Overrun> for Halt {
    fn from(overrun: Overrun) -> Self {
        Self::OverBudget(overrun)
    }
}
