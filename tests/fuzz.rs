//! The fuzz targets on seeded mutations of good inputs. `OWNLOG_SCALE=N` runs N times as many.

mod fuzz_targets;
#[allow(dead_code, unused_imports, reason = "only the seeds are used here")]
mod random;

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

/// Bytes that often matter to a lexer or to the fact reader.
const PIECES: [&[u8]; 16] = [
    b"\"",
    b"\\",
    b"\t",
    b"\n",
    b"\r",
    b" ",
    b"'",
    b";",
    b",",
    b".",
    b"/*",
    b"\0",
    b"\xff",
    b"\xef\xbb\xbf",
    "é".as_bytes(),
    b"-2147483648",
];

/// Words, and single bytes of anything else.
fn words(text: &[u8]) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.chunk_by(|a, b| is_word(a) && is_word(b)).collect()
}

fn mutate(rng: &mut Rng, samples: &[Vec<u8>]) -> Vec<u8> {
    let [mut text, donor] = [(); 2].map(|()| words(&samples[rng.usize(..samples.len())]));
    for _ in 0..rng.usize(1..4) {
        let (at, from) = (rng.usize(..=text.len()), rng.usize(..donor.len()));
        let (removed, added) = match rng.u8(..4) {
            0 => (rng.usize(1..6), &[][..]),
            1 => (0, &PIECES[rng.usize(..PIECES.len())..][..1]),
            2 => (1, &donor[from..=from]),
            _ => (0, &donor[from..donor.len().min(from + rng.usize(1..12))]),
        };
        text.splice(at..text.len().min(at + removed), added.iter().copied());
    }
    text.concat()
}

/// Some mutations must be accepted and some refused, or one half of the target goes untested.
fn run(target: fn(&[u8]) -> bool, samples: &[Vec<u8>], count: u64) {
    for sample in samples {
        assert!(
            target(sample),
            "a sample is refused:\n{}",
            String::from_utf8_lossy(sample)
        );
    }
    let mut verdicts = [0; 2];
    for seed in random::seeds(count) {
        let input = mutate(&mut Rng::with_seed(seed), samples);
        let verdict = random::catching(|| {
            verdicts[usize::from(target(&input))] += 1;
            Ok(())
        });
        verdict
            .unwrap_or_else(|failure| panic!("seed {seed}: {failure}\n{}", input.escape_ascii()));
    }
    let total: u64 = verdicts.iter().sum();
    assert!(
        verdicts.iter().all(|&count| count >= total / 50),
        "refused and accepted: {verdicts:?}"
    );
}

fn entries(directory: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(directory).unwrap();
    let mut paths: Vec<PathBuf> = listing.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn example_programs() -> Vec<Vec<u8>> {
    let topics = entries(Path::new("facts"))
        .into_iter()
        .filter(|path| path.is_dir());
    let files = topics.flat_map(|topic| entries(&topic));
    files
        .filter(|path| path.extension() == Some("own".as_ref()))
        .map(|path| fs::read(path).unwrap())
        .chain([include_bytes!("fuzz_targets/functions.own").to_vec()])
        .collect()
}

/// A fact directory in the form that the target takes.
fn packed(directory: &Path) -> Vec<u8> {
    let mut data = Vec::new();
    for path in entries(directory).iter().filter(|path| path.is_file()) {
        let contents = fs::read_to_string(path).unwrap().replace('@', "_");
        if !contents.is_empty() {
            data.extend(format!("@{}\n{contents}", path.file_stem().unwrap().display()).bytes());
        }
    }
    data
}

#[test]
fn mutated_programs() {
    run(fuzz_targets::program, &example_programs(), 5000);
}

#[test]
fn mutated_rules() {
    run(
        fuzz_targets::rules,
        &[
            include_bytes!("fuzz_targets/seed.dl").to_vec(),
            include_bytes!("fuzz_targets/results.dl").to_vec(),
        ],
        3000,
    );
}

#[test]
fn mutated_fact_directories() {
    let rules = ownlog::RuleSet::builtin("default").unwrap();
    let mut samples = vec![packed(Path::new("facts/retry"))];
    for program in example_programs() {
        let scratch = tempfile::tempdir().unwrap();
        let bodies = rules
            .program("example.own", str::from_utf8(&program).unwrap())
            .unwrap();
        bodies[0].facts.export(scratch.path()).unwrap();
        samples.push(packed(scratch.path()));
    }
    run(fuzz_targets::facts, &samples, 1000);
}
