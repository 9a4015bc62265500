//! How long `ownlog check` takes on 100 MB of SIL, made by repeating that of the tests.
//!
//! ```sh
//! cargo bench --bench sil
//! ```

mod support;

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use support::process::{measure, serve_as_launcher};
use support::table::{Table, megabytes, seconds};

const BYTES: usize = 100_000_000;
const TARGET_SECONDS: f64 = 5.0;

fn main() -> Result<()> {
    serve_as_launcher()?;
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/swift/programs");
    let scratch = tempfile::tempdir()?;
    let mut table = Table::new(&["SIL", "Format", "MB", "Functions", "Seconds", "Peak MB"]);
    let mut slowest: f64 = 0.0;
    for stem in ["corners", "random"] {
        let swift = format!("{stem}.swift");
        fs::copy(programs.join(&swift), scratch.path().join(&swift))?;
        let text = fs::read_to_string(programs.join(stem).with_extension("sil"))?;
        let (declarations, functions) = text.split_at(text.find("\n// ").unwrap_or(0));
        let repeats = BYTES.div_ceil(functions.len());
        let mut sil = declarations.to_owned();
        (0..repeats).for_each(|round| sil += &functions.replace("@$s1m", &format!("@$s{round}m")));
        let path = scratch.path().join("large.sil");
        fs::write(&path, &sil)?;

        let count = repeats * functions.matches("\nsil ").count();
        for format in ["human", "tsv"] {
            let arguments = [
                "check".as_ref(),
                "--format".as_ref(),
                OsStr::new(format),
                path.as_os_str(),
            ];
            // Status 1 means that every function was analysed, and that some have errors.
            let run = measure(env!("CARGO_BIN_EXE_ownlog"), &arguments, &[1])?;
            ensure!(
                format != "human" || run.stdout.contains(&format!("checked {count} bodies")),
                "functions are missing"
            );
            slowest = slowest.max(run.seconds);
            table.push(vec![
                stem.to_owned(),
                format.to_owned(),
                megabytes(sil.len() as u64),
                count.to_string(),
                seconds(run.seconds),
                megabytes(run.peak_bytes),
            ]);
        }
    }
    println!(
        "{table}\nThe target is {TARGET_SECONDS} s: {}.",
        if slowest < TARGET_SECONDS {
            "met"
        } else {
            "missed"
        }
    );
    Ok(())
}
