//! Compares the fate of each drop under `examples/drops/drops.dl` with rustc's drop elaboration.
//!
//! rustc renumbers the blocks between the two, so a drop is known by its place and its line. Where
//! several have both in common, their fates are compared as a whole.

mod dump;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use dump::Elaborated;

const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/drops/drops.dl");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Certain,
    Removed,
    Flagged,
}

/// A part of the place that some drops on one line are of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub body: String,
    pub line: usize,
    pub place: String,
    pub part: String,
}

#[derive(Debug)]
pub struct Verdict {
    pub site: Site,
    pub ownlog: Fate,
    /// Nothing if rustc has no such drop by then, or has not elaborated the body.
    pub rustc: Option<Fate>,
}

/// Has the compiler, which is to be run as the next thing, write into `directory`.
pub fn add_flags(compiler: &mut Command, directory: &Path) {
    let joined = |flag: &str, name: &str| {
        OsString::from_iter([flag.into(), directory.join(name).into_os_string()])
    };
    compiler
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_INCREMENTAL", "0")
        .args(["--cap-lints=allow", "-Znll-facts", "-Zalways-encode-mir"])
        .args([
            "-Zdump-mir=renumber | ElaborateDrops",
            "-Zmir-include-spans=on",
        ])
        .args([
            joined("-Znll-facts-dir=", "facts"),
            joined("-Zdump-mir-dir=", "mir"),
        ]);
}

/// From what the compiler has written into `directory`.
pub fn compare(directory: &Path) -> Result<Vec<Verdict>> {
    let mut dumps = BTreeMap::new();
    for entry in fs::read_dir(directory.join("mir"))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if let Some(stem) = name.strip_suffix(".after.mir") {
            let body = stem
                .split('.')
                .nth(1)
                .context("a dump has its body's name")?;
            dumps.insert(body.to_owned(), directory.join("mir").join(stem));
        }
    }
    let mut verdicts = Vec::new();
    for (body, sites) in fates_of_ownlog(&directory.join("facts"))? {
        let texts = dumps.get(&body).map(|stem| {
            ["before.mir", "after.mir"]
                .map(|end| fs::read_to_string(stem.with_added_extension(end)))
        });
        let elaborated = match texts {
            Some([before, after]) => Elaborated::parse(&before?, &after?),
            None => Elaborated::default(),
        };
        for (site, own) in sites {
            let others = elaborated.fates(site.line, &site.place, &site.part);
            pair(&site, own, others, &mut verdicts);
        }
    }
    Ok(verdicts)
}

/// Equal fates go together first.
fn pair(site: &Site, own: Vec<Fate>, mut others: Vec<Fate>, verdicts: &mut Vec<Verdict>) {
    let mut add = |ownlog, rustc| {
        let site = site.clone();
        verdicts.push(Verdict {
            site,
            ownlog,
            rustc,
        });
    };
    let mut unpaired = Vec::new();
    for fate in own {
        match others.iter().position(|&other| other == fate) {
            Some(index) => add(fate, Some(others.remove(index))),
            None => unpaired.push(fate),
        }
    }
    for fate in unpaired {
        add(fate, others.pop());
    }
}

/// By the names of the bodies.
fn fates_of_ownlog(facts: &Path) -> Result<BTreeMap<String, BTreeMap<Site, Vec<Fate>>>> {
    let output = Command::new(env!("CARGO_BIN_EXE_ownlog"))
        .args(["check", "--format=tsv", "--rules", RULES])
        .arg(facts)
        .output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success() && stderr.is_empty(),
        "ownlog says: {stderr}"
    );
    let mut bodies: BTreeMap<String, BTreeMap<Site, Vec<Fate>>> = BTreeMap::new();
    for row in String::from_utf8(output.stdout)?.lines() {
        let [path, _, _, line, place, part, fate] = row.split('\t').collect::<Vec<_>>()[..] else {
            bail!("not a row of `drop_fate`: {row}");
        };
        let site = Site {
            body: path.rsplit('/').next().unwrap_or(path).to_owned(),
            line: line.parse()?,
            place: place.to_owned(),
            part: part.to_owned(),
        };
        let fate = match fate {
            "certain" => Fate::Certain,
            "removed" => Fate::Removed,
            "flagged" => Fate::Flagged,
            _ => bail!("not a fate: {row}"),
        };
        let sites = bodies.entry(site.body.clone()).or_default();
        sites.entry(site).or_default().push(fate);
    }
    Ok(bodies)
}
