//! Rust source: false errors in published crates, drops beside rustc's, and the time beside `cargo check`.
//!
//! ```sh
//! cargo bench --bench source [-- verdicts|drops|edits|table [NAME@VERSION ...]]
//! ```

mod crates;
mod drops;
mod edits;
mod elaboration;
#[path = "../support/mod.rs"]
mod support;
mod verdicts;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    // `cargo bench` passes this flag, and `cargo test --all-targets` does not.
    if !words.contains(&"--bench") {
        return Ok(());
    }
    words.retain(|&word| word != "--bench");
    match words[..] {
        [] => {
            verdicts::report(&verdicts::CRATES)?;
            drops::report(&drops::CRATES)?;
            edits::report(&edits::CRATES)?;
            edits::report_table()
        }
        ["verdicts"] => verdicts::report(&verdicts::CRATES),
        ["verdicts", ref crates @ ..] => verdicts::report(crates),
        ["drops"] => drops::report(&drops::CRATES),
        ["drops", ref crates @ ..] => drops::report(crates),
        ["edits"] => edits::report(&edits::CRATES),
        ["edits", ref crates @ ..] => edits::report(crates),
        ["table"] => edits::report_table(),
        _ => bail!("the sections are `verdicts`, `drops`, `edits` and `table`"),
    }
}
