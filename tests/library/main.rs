//! `ownlog::compiler`.

mod bad_input;
mod destroys;
mod mistakes;
mod modules;
mod own_rules;
mod same_as_text;
#[path = "../support/mod.rs"]
mod support;
mod translate;

use ownlog::compiler::{Block, Body, Effect, Place, Statement};

fn straight(statements: &[&[Effect<Place>]]) -> Body {
    let mut body = Body::new();
    let mut block = body.block(Block(0));
    for effects in statements {
        block.statement(effects);
    }
    body
}

/// A statement of a body that is [`straight`].
fn at(index: usize) -> Statement {
    let block = Block(0);
    Statement { block, index }
}
