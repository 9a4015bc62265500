//! ownlog against polonius-engine on the facts of real crates, and alone on two sparse inputs.
//!
//! ```sh
//! cargo bench --bench crates [-- NAME@VERSION | DIR ...]
//! ```
//!
//! Times are of whole processes, loading included, with the files in the page cache.

mod comparison;
mod corpus;
mod ownlog;
mod peer;
mod sparse;
#[path = "../support/mod.rs"]
mod support;

use std::env;
use std::path::Path;

use anyhow::Result;

const DEFAULT_CRATES: [&str; 4] =
    ["clap@2.34.0", "regex-syntax@0.8.5", "serde_json@1.0.140", "semver@1.0.26"];

fn main() -> Result<()> {
    support::process::serve_as_launcher()?;
    let arguments: Vec<String> = env::args().skip(1).collect();
    let mut inputs: Vec<&str> = arguments.iter().map(String::as_str).collect();
    if let [peer::FLAG, directory] = inputs[..] {
        return peer::main(Path::new(directory));
    }
    // `cargo bench` passes this flag. `cargo test --all-targets` does not, and wants no benchmark.
    if !inputs.contains(&"--bench") {
        return Ok(());
    }
    inputs.retain(|&input| input != "--bench");
    if inputs.is_empty() {
        inputs.extend(DEFAULT_CRATES);
    }

    println!("{}", comparison::table(&inputs)?);
    println!("{}", comparison::LEGEND);
    print!("{}", sparse::table()?);
    Ok(())
}
