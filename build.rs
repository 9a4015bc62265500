//! Generates the parsers from `grammar/`, checks the rule files of `rules/`, and generates the Rust
//! interface to their relations. So a broken rule or a misspelt relation is a build error.

#[path = "build/interface.rs"]
mod interface;
#[path = "build/rule_files.rs"]
mod rule_files;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use rule_files::RuleFiles;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-changed=rules");
    match generate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn generate() -> Result<(), Box<dyn Error>> {
    lalrpop::Configuration::new().process_dir("grammar")?;

    let files = RuleFiles::read("rules".as_ref())?;
    files.check()?;
    let interface = interface::generate(&files.compile("schema")?, &files.compile("default")?)?;

    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("rule_files.rs"), files.embed())?;
    std::fs::write(out.join("schema.rs"), interface)?;
    Ok(())
}
