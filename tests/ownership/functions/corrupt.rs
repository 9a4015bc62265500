//! Small changes that make the rows of a function wrong, to show that a run notices.

use std::collections::BTreeMap;

use super::judge::modes_of;
use super::{SEEDS, for_samples, is_a_full_run};
use crate::checker::{Wrong, run_rows};
use crate::module::{Function, Signatures};
use crate::program::{Effect, Exit, Header, Place, Program};
use crate::rows::{Row, Rows, compare, has_errors, is_error, row};

/// The name of a change, and the rows that it gives.
type Corrupted = (&'static str, Rows);

fn changed(rows: &Rows, removed: Option<&Row>, added: Option<String>) -> Rows {
    let kept = rows.iter().filter(|&row| Some(row) != removed).cloned();
    kept.chain(added.as_deref().map(row)).collect()
}

fn of_scoped_destroys(program: &Program, rows: &Rows) -> Vec<Corrupted> {
    let scoped = program.scoped();
    let mut all = Vec::new();
    for old in rows {
        let (point, place) = (&old[1], &old[2]);
        let mut replace = |name, new| all.push((name, changed(rows, Some(old), new)));
        match old[0].as_str() {
            "destroy_if_held" => {
                replace("flagged destroy dropped", None);
                replace(
                    "flag dropped",
                    Some(format!("destroy_after_use {point} {place}")),
                );
            }
            "destroy_after_use" if scoped.contains(Place::from(place.as_str()).root()) => {
                replace("scoped destroy dropped", None);
                replace(
                    "flag added",
                    Some(format!("destroy_if_held {point} {place}")),
                );
                let (block, index) = point
                    .trim_end_matches("])")
                    .split_once('[')
                    .expect("a point");
                if let Some(earlier) = index.parse::<usize>().expect("a number").checked_sub(1) {
                    let early = format!("destroy_after_def {block}[{earlier}]) {place}");
                    replace("scoped destroy hastened", Some(early));
                }
            }
            _ => {}
        }
    }
    all
}

fn of_absent_variants(program: &Program, rows: &Rows) -> Vec<Corrupted> {
    let mut all = Vec::new();
    for block in &program.blocks {
        for (index, statement) in block.statements.iter().enumerate() {
            let [Effect::Case { of, variant }] = &statement[..] else {
                continue;
            };
            let mut others = program.declared(Header::Fields);
            if let Some(absent) = others.find(|leaf| of.contains(leaf) && !variant.contains(leaf)) {
                let destroy = format!("destroy_after_use Mid({}[{index}]) {absent}", block.name);
                all.push((
                    "absent variant destroyed",
                    changed(rows, None, Some(destroy)),
                ));
            }
        }
    }
    all
}

/// Whether the function has no error, and a fault on any of its paths would show.
fn is_all_run(function: &Function, signatures: &Signatures, rows: &Rows) -> bool {
    let run = || run_rows(&function.with_modes(signatures), signatures, rows);
    !has_errors(rows) && run().is_ok_and(|visited| !visited.has_impossible_path)
}

fn is_noticed<T>(verdict: &Result<T, Wrong>) -> bool {
    // `Malformed` would mean that the rows were never run.
    !matches!(verdict, Ok(_) | Err(Wrong::Malformed(_)))
}

fn assert_common(counts: &BTreeMap<String, u64>, kinds: usize) {
    println!("{counts:#?}");
    let is_enough = counts.len() == kinds && counts.values().all(|&count| count >= SEEDS / 30);
    assert!(is_enough || !is_a_full_run(), "{counts:?}");
}

#[test]
fn a_run_rejects_corrupted_destroys() {
    let mut counts = BTreeMap::new();
    for_samples(7, |module, rows| {
        let signatures = modes_of(module, rows);
        for function in module
            .bodies()
            .filter(|f| is_all_run(f, &signatures, &rows[&f.name]))
        {
            let (program, rows) = (function.with_modes(&signatures), &rows[&function.name]);
            let corrupted = [
                of_scoped_destroys(&program, rows),
                of_absent_variants(&program, rows),
            ];
            for (name, corrupted) in corrupted.concat() {
                *counts.entry(name.to_owned()).or_default() += 1;
                let verdict = run_rows(&program, &signatures, &corrupted);
                if !is_noticed(&verdict) {
                    let change = compare(rows, &corrupted).err().unwrap_or_default();
                    return Err(format!("{name}: gives {verdict:?}\n{change}"));
                }
            }
        }
        Ok(())
    });
    assert_common(&counts, 6);
}

/// The callee and its callers must agree on who ends a parameter.
#[test]
fn a_run_rejects_the_other_mode() {
    let mut counts = BTreeMap::new();
    for_samples(3, |module, rows| {
        let signatures = modes_of(module, rows);
        for function @ Function { name, body } in module.bodies() {
            // Nothing shows a leak on the way to `unreachable` or into an endless loop.
            let returns = body.blocks.iter().any(|block| block.exit == Exit::Return);
            if !returns || !is_all_run(function, &signatures, &rows[name]) {
                continue;
            }
            for (index, parameter) in signatures[name]
                .iter()
                .enumerate()
                .filter(|(_, p)| p.is_inferred)
            {
                let mut flipped = signatures.clone();
                flipped.get_mut(name).expect("a function")[index].mode = match parameter.mode {
                    Header::Owned => Header::Borrowed,
                    _ => Header::Owned,
                };
                let verdict = run_rows(&function.with_modes(&flipped), &signatures, &rows[name]);
                if !is_noticed(&verdict) {
                    return Err(format!(
                        "unnoticed: {} of {name} gives {verdict:?}",
                        parameter.place
                    ));
                }
                *counts
                    .entry(format!("was {}", parameter.mode.keyword()))
                    .or_default() += 1;
            }
        }
        Ok(())
    });
    assert_common(&counts, 2);
}

/// Not each time, since an error may stand for a path that no run takes.
#[test]
fn a_run_finds_the_fault_behind_each_relation_of_errors() {
    let mut counts = BTreeMap::new();
    for_samples(1, |module, rows| {
        let signatures = modes_of(module, rows);
        for function in module.bodies() {
            let rows = &rows[&function.name];
            let mut relations =
                Vec::from_iter(rows.iter().filter(|row| is_error(row)).map(|row| &row[0]));
            relations.dedup();
            if let [only] = relations[..] {
                let verdict = run_rows(&function.with_modes(&signatures), &signatures, rows);
                *counts.entry(only.clone()).or_default() +=
                    u64::from(matches!(verdict, Err(Wrong::Unsafe(_))));
            }
        }
        Ok(())
    });
    assert_common(&counts, 5);
}
