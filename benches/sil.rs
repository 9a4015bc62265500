//! How long `ownlog check` takes on 100 MB of SIL, made by repeating that of the tests.
//!
//! ```sh
//! cargo bench --bench sil
//! ```

mod support;

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use support::process::{Measurement, measure, serve_as_launcher};
use support::table::{Table, megabytes, seconds};

const BYTES: usize = 100_000_000;

fn main() -> Result<()> {
    serve_as_launcher()?;
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/swift/programs");
    let scratch = tempfile::tempdir()?;
    let mut table = Table::new(&["SIL", "Format", "MB", "Functions", "Seconds", "Peak MB"]);
    for stem in ["corners", "random"] {
        let swift = format!("{stem}.swift");
        fs::copy(programs.join(&swift), scratch.path().join(&swift))?;
        let sil = repeated(&fs::read_to_string(
            programs.join(stem).with_extension("sil"),
        )?);
        let path = scratch.path().join("large.sil");
        fs::write(&path, &sil)?;

        let functions = sil.matches("\nsil ").count();
        for format in ["human", "tsv"] {
            let run = check(&path, format)?;
            ensure!(
                format != "human" || run.stdout.contains(&format!("checked {functions} bodies")),
                "functions are missing"
            );
            table.push(vec![
                stem.to_owned(),
                format.to_owned(),
                megabytes(sil.len() as u64),
                functions.to_string(),
                seconds(run.seconds),
                megabytes(run.peak_bytes),
            ]);
        }
    }
    println!("{table}");
    Ok(())
}

/// The declarations once, and the functions again and again under new names.
fn repeated(sil: &str) -> String {
    let (declarations, functions) = sil.split_at(sil.find("\n// ").unwrap_or(0));
    let mut text = declarations.to_owned();
    for round in 0..BYTES.div_ceil(functions.len()) {
        text += &functions.replace("@$s1m", &format!("@$s{round}m"));
    }
    text
}

fn check(path: &Path, format: &str) -> Result<Measurement> {
    let format = format!("--format={format}");
    let arguments = ["check".as_ref(), format.as_ref(), path.as_os_str()];
    // Status 1 means that every function was analysed, and that some have errors.
    measure(env!("CARGO_BIN_EXE_ownlog"), &arguments, &[1])
}
