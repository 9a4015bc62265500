//! Modules with calls, and bodies with many scopes, enums and loans, at two sizes.

use std::fs;

use anyhow::{Result, ensure};

use crate::shapes::each;
use crate::support::process::Measurement;
use crate::support::table::{Table, ratio, seconds};
use crate::{Bench, ownlog};

const SMALL: usize = 10_000;
const LARGE: usize = 100_000;

struct Case {
    name: &'static str,
    program: fn(usize) -> String,
    /// A program has as many rows as its size in this relation, with this ending.
    relation: &'static str,
    ending: &'static str,
}

const CASES: [Case; 7] = [
    Case {
        name: "a chain of calls that own",
        program: |size| call_chain(size, "consume(x);"),
        relation: "parameter_mode",
        ending: "owned",
    },
    Case {
        name: "a circle of calls that borrow",
        program: |size| call_chain(size, "call(f0, x);"),
        relation: "parameter_mode",
        ending: "borrowed",
    },
    Case {
        name: "variables in one scope",
        program: one_scope,
        relation: "destroy_after_use",
        ending: "",
    },
    Case {
        name: "scopes with a flag, one after another",
        program: flagged_scopes,
        relation: "destroy_if_held",
        ending: "",
    },
    Case {
        name: "matches, one after another",
        program: matches,
        relation: "destroy_after_use",
        ending: "",
    },
    Case {
        name: "exclusive borrows of one value",
        program: exclusive_borrows,
        relation: "copy_required",
        ending: "",
    },
    Case {
        name: "guards of one mutex",
        program: guards,
        relation: "destroy_after_use",
        ending: "",
    },
];

pub fn real_functions(bench: &Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&[
        "Program",
        "10,000 s",
        "Peak MB",
        "Time grows",
        "Memory grows",
    ]);
    for case in &CASES {
        let small = run(case, SMALL, bench)?;
        let large = run(case, LARGE, bench)?;
        table.push(vec![
            case.name.to_owned(),
            seconds(small.seconds),
            format!("{:.0}", small.peak_bytes as f64 / 1e6),
            ratio(large.seconds / small.seconds),
            ratio(large.peak_bytes as f64 / small.peak_bytes as f64),
        ]);
    }
    Ok(table)
}

fn run(case: &Case, size: usize, bench: &Bench<'_>) -> Result<Measurement> {
    let path = bench.scratch.join("functions.own");
    fs::write(&path, (case.program)(size))?;
    let measured = ownlog::rows("", &path)?;
    let mut count = 0;
    for row in measured.stdout.lines() {
        if row.split('\t').nth(1) == Some(case.relation) && row.ends_with(case.ending) {
            count += 1;
        }
    }
    ensure!(count == size, "{count} rows for {}", case.name);
    Ok(measured)
}

/// Each function passes its parameter to the next, and the `last` statement decides every mode.
fn call_chain(size: usize, last: &str) -> String {
    each(size, |i| {
        let next = i + 1;
        let call = format!("call(f{next}, x);");
        let statement = if next < size { &call } else { last };
        format!("fn f{i} {{ params {{ x }} block B {{ use(x); {statement} }} }}")
    })
}

fn one_scope(size: usize) -> String {
    let definitions = each(size, |i| format!("def(v{i});"));
    let ends = each(size, |i| format!("end(v{});", size - 1 - i));
    format!("block B {{\n{definitions}{ends}}}\n")
}

fn flagged_scopes(size: usize) -> String {
    let scopes = each(size, |i| {
        let next = i + 1;
        format!(
            "block S{i} {{ def(v{i}); goto T{i}, E{i}; }}\n\
             block T{i} {{ consume(v{i}); goto E{i}; }}\n\
             block E{i} {{ end(v{i}); goto S{next}; }}"
        )
    });
    format!("{scopes}block S{size} {{ }}\n")
}

fn matches(size: usize) -> String {
    let enums: String = (0..size).map(|i| format!("e{i},")).collect();
    let matches = each(size, |i| {
        let next = i + 1;
        format!(
            "block M{i} {{ def(e{i}); goto A{i}, B{i}; }}\n\
             block A{i} {{ case(e{i}.A); consume(e{i}.A.x); goto M{next}; }}\n\
             block B{i} {{ case(e{i}.B); use(e{i}.B.y); goto M{next}; }}"
        )
    });
    format!("enum {{ {enums} }}\n{matches}block M{size} {{ }}\n")
}

fn exclusive_borrows(size: usize) -> String {
    let borrows = each(size, |i| {
        format!("consume(x); borrow_mut(r{i}, x); use(r{i});")
    });
    format!("block B {{ def(x);\n{borrows}}}\n")
}

fn guards(size: usize) -> String {
    let guards = each(size, |i| {
        format!("borrow_mut(r{i}, m); def(g{i}), holds(g{i}, r{i}); use(g{i}); end(g{i});")
    });
    format!("inout {{ m }}\nblock B {{\n{guards}}}\n")
}
