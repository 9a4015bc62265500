//! What a statement does to a borrowed place when it invalidates the loan.

use super::mir::{Access, Place, Statement};
use super::points::Points;

#[derive(Clone, Copy)]
pub enum Breach {
    Assignment,
    Move,
    Drop,
    SharedBorrow,
    MutableBorrow,
    Use,
}

impl Breach {
    pub fn of<'t>(
        statement: &Statement<'t>,
        borrowed: &Place<'t>,
        points: &Points<'_, 't>,
    ) -> Self {
        if statement.mentions.is_empty() {
            // The body ends.
            return Self::Drop;
        }
        let mut mentions = statement.mentions.iter();
        let Some(mention) = mentions.rfind(|it| it.place.overlaps(borrowed)) else {
            // This is the call that activates a two-phase borrow.
            return Self::MutableBorrow;
        };
        match mention.access {
            Access::Write => Self::Assignment,
            Access::Move => Self::Move,
            Access::Storage if is_replaced(statement, &mention.place, points) => Self::Assignment,
            Access::Storage => Self::Drop,
            Access::SharedBorrow | Access::GuardBorrow => Self::SharedBorrow,
            Access::MutableBorrow | Access::RawMutableBorrow => Self::MutableBorrow,
            Access::Read | Access::RawSharedBorrow => Self::Use,
        }
    }

    /// Its `Action` in `rules/schema.dl`. The rules tell them apart by it, and exports store it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Assignment => "assigned to",
            Self::Move => "moved",
            Self::Drop => "dropped",
            Self::SharedBorrow => "borrowed as shared",
            Self::MutableBorrow => "borrowed as mutable",
            Self::Use => "used",
        }
    }
}

/// Whether a drop is that of the old value in an assignment.
fn is_replaced<'t>(drop: &Statement<'t>, dropped: &Place<'t>, points: &Points<'_, 't>) -> bool {
    let next = points.after(drop);
    next.is_some_and(|next| next.statement.target() == Some(dropped))
}
