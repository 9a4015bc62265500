//! Counts what the modules exercise, so that a generator gone narrow fails a test.

use std::collections::{BTreeMap, BTreeSet};

use super::judge::{is_accepted, modes_of};
use super::{SEEDS, for_samples, is_a_full_run};
use crate::module::{Function, Signatures, gains, operands};
use crate::parse::parse_module;
use crate::program::{Effect, Exit, Header, Place, Program, Statement};
use crate::rows::{ERRORS, FUNCTION_ERRORS, Rows, has_errors, is_error};

type Features = Vec<(&'static str, bool)>;

fn of_scopes(body: &Program, rows: &Rows) -> Features {
    let scoped = body.scoped();
    let has = |relation: &str, test: &dyn Fn(&Place) -> bool| {
        rows.iter()
            .any(|row| row[0] == relation && test(&row[row.len() - 1].as_str().into()))
    };
    let is_scoped = |place: &Place| scoped.contains(place.root());
    let within = |header, place: &Place| {
        body.declared(header)
            .any(|outer| outer.strictly_contains(place))
    };
    let is = |header, place: &Place| body.declared(header).any(|other| other == place);
    let leads_back = |from: usize| {
        body.blocks[from]
            .targets()
            .contains(&body.blocks[from].name)
    };
    vec![
        ("flag", has("destroy_if_held", &|_| true)),
        (
            "flag of a part",
            has("destroy_if_held", &|place| place.parent().is_some()),
        ),
        (
            "flag of a deinit",
            has("destroy_if_held", &|place| is(Header::HasDeinit, place)),
        ),
        (
            "flag in a variant",
            has("destroy_if_held", &|place| within(Header::Enum, place)),
        ),
        (
            "scoped and defined by a return",
            has("destroy_after_def", &is_scoped),
        ),
        (
            "copy of what is scoped",
            rows.iter()
                .any(|row| row[0] == "copy_required" && is_scoped(&row[2].as_str().into())),
        ),
        (
            "end of several",
            body.effects()
                .any(|effect| matches!(effect, Effect::End(places) if places.len() > 1)),
        ),
        (
            "scoped variant",
            has("destroy_after_use", &|place| {
                is_scoped(place) && within(Header::Enum, place)
            }),
        ),
        (
            "unscoped variant",
            has("destroy_after_use", &|place| {
                !is_scoped(place) && within(Header::Enum, place)
            }),
        ),
        (
            "inner case",
            body.effects().any(
                |effect| matches!(effect, Effect::Case { of, .. } if within(Header::Enum, of)),
            ),
        ),
        (
            "def in a variant",
            body.effects().any(
                |effect| matches!(effect, Effect::Def(places) if within(Header::Enum, &places[0])),
            ),
        ),
        ("loop", (0..body.blocks.len()).any(leads_back)),
        (
            "dead end",
            body.blocks
                .iter()
                .any(|block| block.exit == Exit::Unreachable),
        ),
    ]
}

fn of_loans(body: &Program) -> Features {
    let (references, exclusive) = (body.references(), body.exclusive_references());
    let scoped = body.scoped();
    let holds = |test: &dyn Fn(&Place, &Place) -> bool| {
        body.effects().any(
            |effect| matches!(effect, Effect::Holds { holder, source } if test(holder, source)),
        )
    };
    let is_holder = |place: &Place| holds(&|holder, _| holder.root() == place.root());
    let borrows = |test: &dyn Fn(&Place) -> bool| {
        body.effects()
            .any(|effect| matches!(effect, Effect::Borrow { target, .. } if test(target)))
    };
    let borrows_mut = |test: &dyn Fn(&Place) -> bool| {
        body.effects()
            .any(|effect| matches!(effect, Effect::BorrowMut { target, .. } if test(target)))
    };
    vec![
        (
            "exclusive borrow of a part",
            borrows_mut(&|target| target.parent().is_some()),
        ),
        (
            "exclusive reborrow",
            borrows_mut(&|target| exclusive.contains(target)),
        ),
        (
            "shared reborrow",
            borrows(&|target| exclusive.contains(target)),
        ),
        ("borrow of a holder", borrows(&is_holder)),
        (
            "holder of an exclusive loan",
            holds(&|_, source| exclusive.contains(source)),
        ),
        (
            "holder from a holder",
            holds(&|_, source| !references.contains(source)),
        ),
        (
            "holder that is a part",
            holds(&|holder, _| holder.parent().is_some()),
        ),
        (
            "scoped holder",
            holds(&|holder, _| scoped.contains(holder.root())),
        ),
    ]
}

fn result_holds_argument(statement: &Statement) -> bool {
    let calls = statement
        .iter()
        .filter(|effect| matches!(effect, Effect::Call { .. }));
    let arguments = Vec::from_iter(calls.flat_map(Effect::places));
    (statement.iter())
        .any(|effect| matches!(effect, Effect::Holds { source, .. } if arguments.contains(&source)))
}

fn of_calls(function: &Function, signatures: &Signatures) -> Features {
    let body = &function.body;
    let references = body.references();
    let inferred = |name: &String, mode| {
        signatures[name]
            .iter()
            .any(|p| p.is_inferred && p.mode == mode)
    };
    let calls = |test: &dyn Fn(&String) -> bool| {
        body.effects()
            .any(|effect| matches!(effect, Effect::Call { callee, .. } if test(callee)))
    };
    let mut changed = Vec::from_iter(
        body.statements()
            .flat_map(|effects| operands(effects, signatures)),
    );
    changed.retain(|operand| operand.mode == Header::Inout);
    let is_holder = |place: &Place| {
        body.effects().any(|effect| matches!(effect, Effect::Holds { holder, .. } if holder.root() == place.root()))
    };
    let mut gains = body
        .statements()
        .flat_map(|effects| gains(effects, signatures));
    let parameters = &signatures[&function.name];
    vec![
        ("recursion", calls(&|callee| *callee == function.name)),
        (
            "argument inferred owned",
            calls(&|callee| inferred(callee, Header::Owned)),
        ),
        (
            "argument inferred borrowed",
            calls(&|callee| inferred(callee, Header::Borrowed)),
        ),
        ("inout argument", !changed.is_empty()),
        (
            "result that holds an argument",
            body.statements().any(result_holds_argument),
        ),
        (
            "reference as inout",
            changed
                .iter()
                .any(|operand| references.contains(operand.place)),
        ),
        (
            "gain from a holder",
            gains.any(|gain| gain.may_be_kept && is_holder(gain.source)),
        ),
        (
            "borrowed and kept",
            parameters
                .iter()
                .any(|p| p.mode == Header::Borrowed && p.may_be_kept),
        ),
    ]
}

#[test]
fn modules_cover_every_feature_and_error() {
    let mut counts = BTreeMap::<String, u64>::new();
    let mut count = |feature: &str, present: bool| {
        *counts.entry(feature.to_owned()).or_default() += u64::from(present)
    };
    for_samples(1, |module, rows| {
        assert_eq!(parse_module(&module.to_string()).as_ref(), Ok(module));
        count("modules", true);
        count("modules with no error", is_accepted(rows));
        let signatures = modes_of(module, rows);
        for function in module.bodies() {
            let rows = &rows[&function.name];
            count("functions", true);
            let errors = BTreeSet::from_iter(
                rows.iter()
                    .filter(|row| is_error(row))
                    .map(|row| row[0].as_str()),
            );
            for relation in ERRORS.into_iter().chain(FUNCTION_ERRORS) {
                count(relation, errors.contains(relation));
            }
            // A feature counts only where the checker runs it.
            let features = [
                of_scopes(&function.body, rows),
                of_loans(&function.body),
                of_calls(function, &signatures),
            ];
            for (feature, present) in features.concat() {
                count(feature, present && !has_errors(rows));
            }
        }
        Ok(())
    });
    println!("{counts:#?}");
    let is_balanced = counts["modules with no error"] * 5 >= counts["modules"] * 2;
    counts.retain(|_, count| *count < SEEDS / 15);
    assert!(
        (is_balanced && counts.is_empty()) || !is_a_full_run(),
        "too rare: {counts:?}"
    );
}
