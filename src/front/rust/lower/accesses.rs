//! What each statement does to the places that it names.

use ownlog_datalog::data::Database;

use super::places::Places;
use crate::facts::schema::{Handling, MirAccess, MirAssign};
use crate::front::rust::mir::lexer::Token;
use crate::front::rust::mir::text::outer_tokens;
use crate::front::rust::mir::{Access, Local, Place, Projection, Statement, StatementKind};
use crate::front::rust::points::{Points, Step};

/// How the statements start that only name their places.
const INERT: [&str; 4] = [
    "FakeRead(ForLet(None)",
    "AscribeUserType(",
    "BackwardIncompatibleDropHint(",
    "backward incompatible drop(",
];

pub fn add<'t>(points: &Points<'_, 't>, places: &Places<'t>, facts: &mut Database) {
    for step in points.steps() {
        let statement = step.statement;
        if statement.code == "return" {
            add_access(&Local::new(0).into(), "read", step, places, facts);
        }
        if is_inert(statement) {
            continue;
        }
        for mention in &statement.mentions {
            let handling = handling(mention.access, statement);
            add_access(&mention.place, handling, step, places, facts);
            for projection in &mention.place.projections {
                if let &Projection::Index(local) = projection {
                    add_access(&local.into(), "read", step, places, facts);
                }
            }
        }
        add_assignment(step, places, facts);
    }
}

fn is_inert(statement: &Statement<'_>) -> bool {
    match statement.kind {
        StatementKind::Storage | StatementKind::Mention => true,
        StatementKind::Other => INERT.iter().any(|it| statement.code.starts_with(it)),
        _ => false,
    }
}

fn handling(access: Access, statement: &Statement<'_>) -> &'static str {
    let is_test = statement.kind == StatementKind::Branch || statement.code.starts_with("assert(");
    match access {
        _ if is_test => "read",
        Access::Write => "write",
        Access::Move => "move",
        Access::SharedBorrow => "shared",
        Access::MutableBorrow => "mutable",
        Access::RawMutableBorrow | Access::RawSharedBorrow => "raw",
        Access::Storage => "drop",
        Access::GuardBorrow | Access::Read => "read",
    }
}

fn add_access<'t>(
    place: &Place<'t>,
    handling: &str,
    step: Step<'_, 't>,
    places: &Places<'t>,
    facts: &mut Database,
) {
    if let Some(place) = places.symbol(place) {
        let handling = Handling(facts.symbols.intern(handling));
        facts.add(MirAccess {
            place,
            point: step.mid,
            handling,
        });
    }
}

fn add_assignment<'t>(step: Step<'_, 't>, places: &Places<'t>, facts: &mut Database) -> Option<()> {
    let statement = step.statement;
    let [target, source] = statement.mentions.as_slice() else {
        return None;
    };
    let is_plain = statement.kind == StatementKind::Assign
        && source.access != Access::GuardBorrow
        && is_one_operand(value_of(statement.code)?);
    if is_plain {
        let handling = Handling(facts.symbols.intern(handling(source.access, statement)));
        facts.add(MirAssign {
            point: step.mid,
            target: places.symbol(&target.place)?,
            source: places.symbol(&source.place)?,
            handling,
        });
    }
    Some(())
}

/// What follows the `=` of an assignment or a call.
pub fn value_of(code: &str) -> Option<&str> {
    let (_, equal) = outer_tokens(code).find(|(token, _)| *token == Token::Equal)?;
    Some(code[equal.end..].trim_start())
}

/// Whether it is a move, a copy or a borrow, and no cast of one, nor a call through a pointer.
fn is_one_operand(value: &str) -> bool {
    let starts_so = ["move ", "copy ", "&"]
        .iter()
        .any(|it| value.starts_with(it));
    let goes_on = |(token, _)| matches!(token, Token::Word("as") | Token::Arrow);
    starts_so && !value.contains("(fake)") && !outer_tokens(value).any(goes_on)
}
