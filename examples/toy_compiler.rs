//! A compiler for a toy language that leaves ownership to `ownlog::compiler`, and an interpreter
//! that would notice if that went wrong.
//!
//! ```text
//! cargo run --example toy_compiler [FILE]
//! ```
//!
//! It prints the compiled code, and then each thing that the program prints, copies and destroys.
//! `toy_compiler/samples/` has programs.
//!
//! | Source | Meaning |
//! | --- | --- |
//! | `struct P { a: Text, n: Int }`, `enum E { A(Text), B }` | `P("a", 1)`, `A("a")` and `B` are values. A `unique` type cannot be copied |
//! | `fn f(a: T, owned b: T, borrowed c: T, inout d: T) -> T { … }` | The mode of `a` is inferred. The program starts in `main` |
//! | `let x = …;`, `let x: T;` | `x` dies after its last use |
//! | `scoped x = …;`, `scoped x: T;` | `x` dies at the end of its block |
//! | `let r = &x.a;`, `let w = &mut x;` | A reference stands for its referent, unless it is given another `&` |
//! | `if n { … } else { … }`, `while n { … }` | With `break`, `continue` and `return`. 0 is false |
//! | `match e { A(text) => { … } B => { … } }` | `text` stands for the field itself |
//! | `+`, `-`, `<`, `==` | On `Int`. `+` also makes a new `Text` of two |
//! | `print(x)`, `drop(x)`, `mutex("name")`, `lock(m)` | A `Guard` borrows its `Mutex`, and unlocks it when it dies |
//!
//! Only `describe` and `insert` talk to ownlog, so read those first.

mod toy_compiler {
    // From text to blocks.
    pub mod ir;
    mod items;
    pub mod lower;
    mod lower_expressions;
    mod lower_statements;
    pub mod parse;
    mod syntax;
    mod tokens;
    mod types;

    // Ownership.
    pub mod describe;
    mod flags;
    pub mod insert;

    // What becomes of the code.
    pub mod listing;
    pub mod machine;
    pub mod memory;

    #[cfg(test)]
    mod tests;
}

use std::io::{Write, stdout};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use ownlog::compiler::{Analyser, Source};
use toy_compiler::describe::{Description, describe};
use toy_compiler::insert::insert;
use toy_compiler::ir::Program;
use toy_compiler::listing::listing;
use toy_compiler::lower::lower;
use toy_compiler::machine::run;
use toy_compiler::parse::parse;

fn compile(analyser: &Analyser, source: &Arc<Source>) -> Result<Program> {
    let mut program = lower(&parse(source)?, source)?;
    let Description { module, places } = describe(&program, source);
    let results = analyser.analyse_module(&module)?;
    if results.has_errors() {
        bail!(results.render(false));
    }
    insert(&mut program, &results, &places);
    Ok(program)
}

fn read_source() -> Result<Arc<Source>> {
    let Some(path) = std::env::args_os().nth(1) else {
        let tour = include_str!("toy_compiler/samples/tour.toy");
        return Ok(Source::new("tour.toy", tour));
    };
    let name = path.to_string_lossy();
    let text = std::fs::read_to_string(&path).with_context(|| format!("error: {name}"))?;
    Ok(Source::new(name, text))
}

fn compile_and_run() -> Result<()> {
    let program = compile(&Analyser::new(), &read_source()?)?;
    let mut out = stdout().lock();
    writeln!(out, "{}", listing(&program))?;
    let run = run(&program);
    for event in &run.events {
        writeln!(out, "{event}")?;
    }
    if let Some(failure) = run.failure {
        bail!("error: the program was stopped: {failure:?}");
    }
    writeln!(
        out,
        "\ncopies: {}, destroys: {}, leaks: 0",
        run.copies, run.destroys
    )?;
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = compile_and_run() else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{}", format!("{error:#}").trim_end());
    ExitCode::FAILURE
}
