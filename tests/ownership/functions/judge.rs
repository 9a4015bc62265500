//! Holds the rows of a module to the checker and to the reference.
//!
//! Each failure starts with its kind and a colon, so that shrinking can keep to one kind.

use crate::Outcome;
use crate::checker::{run_rows, run_text};
use crate::module::{Module, Signatures};
use crate::parse::parse_module;
use crate::program::{Effect, Header, Place, Program};
use crate::reference::{self, CIRCULAR};
use crate::rows::{ModuleRows, PLACEMENTS, Row, Rows, compare, has_errors, is_error, row, show};

pub fn is_accepted(rows: &ModuleRows) -> bool {
    !rows.values().any(has_errors)
}

pub fn modes_of(module: &Module, rows: &ModuleRows) -> Signatures {
    module.signatures(|name, place| {
        rows[name].contains(&row(&format!("parameter_mode {place} owned")))
    })
}

/// Runs each function in which the rows show no error. Returns how many states it has visited.
pub fn run(module: &Module, rows: &ModuleRows) -> Result<usize, String> {
    let signatures = modes_of(module, rows);
    let mut states = 0;
    for function in module.bodies() {
        let rows = &rows[&function.name];
        if !has_errors(rows) {
            let run = run_rows(&function.with_modes(&signatures), &signatures, rows);
            let visited =
                run.map_err(|wrong| format!("{wrong} in {}\n{}", function.name, show("", rows)))?;
            states += visited.states;
        }
    }
    Ok(states)
}

pub fn compare_with_reference(module: &Module, rows: &ModuleRows) -> Outcome {
    let signatures = reference::least_modes(module);
    for function in module.bodies() {
        let inferred = signatures[&function.name].iter().filter(|p| p.is_inferred);
        let expected =
            inferred.map(|p| row(&format!("parameter_mode {} {}", p.place, p.mode.keyword())));
        let actual = rows[&function.name]
            .iter()
            .filter(|row| row[0] == "parameter_mode");
        compare(&expected.collect(), &actual.cloned().collect())
            .map_err(|rows| format!("wrong modes: in {}\n{rows}", function.name))?;
    }
    for function in module.bodies() {
        let expected = reference::results(&function.with_modes(&signatures), &signatures);
        let actual = &rows[&function.name];
        compare(&errors(&expected, &expected), &errors(actual, &expected))
            .map_err(|rows| format!("wrong errors: in {}\n{rows}", function.name))?;
        if !has_errors(actual) {
            compare(
                &placements(&function.body, &expected),
                &placements(&function.body, actual),
            )
            .map_err(|rows| format!("wrong placements: in {}\n{rows}", function.name))?;
        }
    }
    Ok(())
}

/// The errors, without what the manual leaves open: which loans of a circle are named, how the
/// loans of one borrow are numbered, and the kinds of a move-only error among the new effects.
fn errors(rows: &Rows, reference: &Rows) -> Rows {
    let mut errors = Rows::new();
    for row in rows.iter().filter(|row| is_error(row)) {
        let subject = row[2].split('#').next().unwrap_or_default();
        let with = |relation: &str| vec![relation.to_owned(), row[1].clone(), subject.to_owned()];
        if row[0] != "errors" || !reference.contains(&with(CIRCULAR)) {
            errors.insert(with(&row[0]));
        }
    }
    errors
}

/// The copies, and the destroys of the variables that have no scope.
fn placements(program: &Program, rows: &Rows) -> Rows {
    let scoped = program.scoped();
    let is_compared = |row: &&Row| match row[0].as_str() {
        "copy_required" => true,
        relation => {
            PLACEMENTS.contains(&relation)
                && !scoped.contains(Place::from(row[row.len() - 1].as_str()).root())
        }
    };
    rows.iter().filter(is_compared).cloned().collect()
}

/// Runs the annotated text of a module that has no errors, and checks the order of its destroys.
pub fn run_annotated(module: &Module, rows: &ModuleRows, text: &str) -> Outcome {
    let signatures = modes_of(module, rows);
    let mut annotated = parse_module(text).map_err(|error| format!("malformed: {error}"))?;
    for (function, after) in module.functions.iter().zip(&mut annotated.functions) {
        if function.body.blocks.is_empty() {
            continue;
        }
        let before = function.with_modes(&signatures);
        // The text may write the inferred modes or leave them out.
        after.body.headers.extend(
            before
                .headers
                .iter()
                .filter(|(header, _)| Header::MODES.contains(header))
                .cloned(),
        );
        run_text(&before, &signatures, &after.body)
            .map_err(|wrong| format!("{wrong} in {}", function.name))?;
        for (name, expected) in
            reference::destroys_in_order(&before, &signatures, &rows[&function.name])
        {
            let block =
                &after.body.blocks[after.body.block_index(&name).expect("no block is lost")];
            let is_destroy =
                |effect: &&Effect| matches!(effect, Effect::Destroy(_) | Effect::DestroyIfHeld(_));
            let destroys = block.statements.iter().flatten().filter(is_destroy);
            let actual = Vec::from_iter(destroys.flat_map(Effect::places).cloned());
            // Those of the edge into the block may come first.
            if !actual.ends_with(&expected) {
                return Err(format!(
                    "wrong order: {name} of {} should destroy {expected:?}",
                    function.name
                ));
            }
        }
    }
    Ok(())
}
