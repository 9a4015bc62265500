//! Small bodies, where fixed costs are all: through the command, and through the library.

use std::fs;
use std::time::Instant;

use ::ownlog::compiler::{Analyser, Block, Body, Effect, Place, Property};
use anyhow::{Result, ensure};

use crate::support::process::median_seconds;
use crate::support::table::Table;
use crate::{Bench, ownlog};

const ROUNDS: u32 = 2_000;

const TEN_LINES: &str = "block B0 {
    def(x);
    goto B1, B2;
}
block B1 { use(x); goto B3; }
block B2 {
    consume(x);
    consume(x); goto B3;
}
block B3 { }
";

/// Twenty statements over five values, with a branch and a loop. It needs two copies.
fn body(with_fields_and_references: bool) -> Body {
    use Effect::*;
    let [a, b, c, d, e, field, other, reference] = [0, 1, 2, 3, 4, 5, 6, 7].map(Place);
    let mut body = Body::new();
    let (borrow, read, part) = if with_fields_and_references {
        body.field(c, field);
        body.field(c, other);
        body.declare(e, Property::MoveOnly);
        (
            Borrow {
                reference,
                place: d,
            },
            Use(reference),
            field,
        )
    } else {
        (Use(d), Use(d), c)
    };
    let blocks: [(&[Effect<Place>], &[Block]); 5] = [
        (
            &[Def(a), Def(b), Def(c), Def(d), borrow, Use(a)],
            &[Block(1), Block(2)],
        ),
        (&[Consume(a), Use(a), Consume(part), read], &[Block(3)]),
        (&[Use(c), read, Use(a)], &[Block(3)]),
        (
            &[Def(e), Consume(b), Use(e), Consume(e)],
            &[Block(3), Block(4)],
        ),
        (&[Def(a), Use(a), Consume(a)], &[]),
    ];
    for (id, (effects, successors)) in (0..).zip(blocks) {
        let mut block = body.block(Block(id));
        for &effect in effects {
            block.statement(&[effect]);
        }
        block.goto(successors);
    }
    body
}

pub fn small_bodies(bench: &Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&["Small body", "Time"]);
    let path = bench.scratch.join("ten.own");
    fs::write(&path, TEN_LINES)?;
    let run = ownlog::time("check {}", &[&path])?;
    ensure!(run.stdout.contains("1 copy"), "the program needs one copy");
    table.push(vec![
        "`check` on ten lines, start to exit".to_owned(),
        format!("{:.1} ms", run.seconds * 1e3),
    ]);

    let mut analyser = Analyser::new();
    for (name, body) in [
        ("whole variables", body(false)),
        ("with fields and a reference", body(true)),
    ] {
        let time = median_seconds(|| {
            let start = Instant::now();
            for _ in 0..ROUNDS {
                let ownership = analyser.analyse(&body)?;
                ensure!(
                    ownership.copies.len() == 2 && ownership.errors.is_empty(),
                    "the body needs two copies"
                );
            }
            Ok(start.elapsed().as_secs_f64() / f64::from(ROUNDS))
        })?;
        table.push(vec![
            format!("Library, 20 statements, {name}"),
            format!("{:.0} µs", time * 1e6),
        ]);
    }
    Ok(table)
}
