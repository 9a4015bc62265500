//! No command changes a file that it did not create and was not told to write: random commands in a
//! random tree, which the user goes on filling with files, links and pipes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use fastrand::Rng;
use walkdir::WalkDir;

use crate::random::seeds;
use crate::support::Sandbox;

const PROGRAMS: [&str; 4] = [
    "block B { def(x); }",
    "move_only { x } block B { def(x); consume(x); use(x); }",
    "fn f { block B { def(x); } } fn g { block B { def(y); consume(y); use(y); } }",
    "fn f { block B { } } fn h { block B { def(z); } }",
];
const INPUTS: [&str; 6] = ["t/a.own", "t/b.own", "t/a.own::f", "t", "t/body", "out"];
const OUTPUTS: [&str; 6] = ["out", "out/f", "t", "t/body", "t/a.expected", "safe"];
const PICTURES: [&str; 2] = ["t/g.dot", "out/g.dot"];
const DIRECTORIES: [&str; 10] = [
    "out",
    "out/f",
    "safe",
    "t",
    "t/body",
    "t/body/expected",
    "t/a.expected",
    "t/a.expected/f",
    "t/a.expected/backup",
    "t/a.expected/mine",
];
const NAMES: [&str; 8] = [
    "source.json",
    "notes.txt",
    "notes.facts",
    "errors.facts",
    "destroy_after_def.facts",
    "move_only.facts",
    "errors.facts.txt",
    "g.dot",
];
const LINK_TARGETS: [&str; 6] = [
    "safe",
    "safe/errors.facts",
    "safe/absent",
    "t/a.own",
    "t/body/def_at.facts",
    "rules.dl",
];
const OUTPUT_FILES: [&str; 2] = ["errors.facts", "destroy_after_def.facts"];

#[derive(Debug, PartialEq)]
enum Entry {
    File { text: Vec<u8>, mode: u32 },
    Link(PathBuf),
    Pipe,
}

/// All but the directories, by their real paths.
type Snapshot = BTreeMap<PathBuf, Entry>;

fn snapshot(root: &Path) -> Snapshot {
    let mut entries = Snapshot::new();
    for entry in WalkDir::new(root) {
        let entry = entry.unwrap();
        let path = entry.path();
        let found = match entry.file_type() {
            kind if kind.is_dir() => continue,
            kind if kind.is_symlink() => Entry::Link(path.read_link().unwrap()),
            kind if kind.is_fifo() => Entry::Pipe,
            _ => Entry::File {
                text: fs::read(path).unwrap(),
                mode: entry.metadata().unwrap().permissions().mode(),
            },
        };
        entries.insert(path.to_owned(), found);
    }
    entries
}

/// A command, with the user's files that it is told to write.
struct Step {
    line: String,
    /// Real paths of files that it may replace.
    may_replace: Vec<PathBuf>,
    /// Paths of expectations that it may remove.
    may_remove: Vec<PathBuf>,
}

struct Tree {
    sandbox: Sandbox,
    root: PathBuf,
    rng: Rng,
    /// What the user made, and ownlog has not been told to replace.
    users: BTreeSet<PathBuf>,
    /// Each pipe has a reader, so that no writer waits.
    readers: Vec<File>,
    log: String,
}

impl Tree {
    fn new(seed: u64) -> Self {
        let sandbox = Sandbox::with(&[
            ("t/a.own", PROGRAMS[2]),
            ("t/b.own", PROGRAMS[1]),
            ("t/body/cfg_edge.facts", "p q\n"),
            ("t/body/def_at.facts", "x p\n"),
            ("safe/errors.facts", "\"p\"\t\"L\"\n"),
            ("rules.dl", ".include \"default\""),
        ]);
        let root = sandbox.path("").canonicalize().unwrap();
        Self {
            users: snapshot(&root).into_keys().collect(),
            sandbox,
            root,
            rng: Rng::with_seed(seed),
            readers: Vec::new(),
            log: format!("OWNLOG_SEED={seed}\n"),
        }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn add_something(&mut self) {
        let directory = self.pick(&DIRECTORIES);
        let name = format!("{directory}/{}", self.pick(&NAMES));
        let path = self.root.join(&name);
        if self.rng.u8(..8) == 0 && self.root.join(directory).symlink_metadata().is_err() {
            return self.add_link(directory, "safe");
        }
        if path.symlink_metadata().is_ok() || fs::create_dir_all(path.parent().unwrap()).is_err() {
            return;
        }
        match self.rng.u8(..6) {
            0 | 1 => {
                let target = self.pick(&LINK_TARGETS);
                return self.add_link(&name, target);
            }
            // A pipe for an input relation would be read, and waited for.
            2 if !name.ends_with("move_only.facts") => {
                self.sandbox.fifo(&name);
                let mut options = File::options();
                options.read(true).custom_flags(libc::O_NONBLOCK);
                self.readers.push(options.open(&path).unwrap());
                self.log += &format!("mkfifo {name}\n");
            }
            _ => {
                let mode = [0o644, 0o600, 0o755, 0o444][self.rng.usize(..4)];
                fs::write(&path, "mine\n").unwrap();
                fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
                self.log += &format!("write {name} {mode:o}\n");
            }
        }
        self.users.insert(path.canonicalize().unwrap());
    }

    fn add_link(&mut self, name: &str, target: &str) {
        self.sandbox.link(name, self.root.join(target));
        self.users.insert(place_of(&self.root.join(name)));
        self.log += &format!("link {name} -> {target}\n");
    }

    fn random_step(&mut self) -> Step {
        let input = self.pick(&INPUTS);
        let output = self.pick(&OUTPUTS);
        let picture = self.pick(&PICTURES);
        let mut may_replace = Vec::new();
        let mut may_remove = Vec::new();
        let line = match self.rng.u8(..8) {
            choice @ 0..=2 => {
                // A link in the place of a fact file says where that is to go, and a file within an
                // earlier export is a part of it.
                may_replace = self.named_below(output, &["move_only.facts"]);
                may_replace.retain(|path| path.is_symlink() || is_in_an_export(path));
                let command = if choice == 0 { "reduce" } else { "facts" };
                format!("{command} {input} -o {output}")
            }
            3 => {
                may_replace = self.named_below(output, &OUTPUT_FILES);
                format!("check {input} -o {output}")
            }
            4 => {
                may_replace.push(self.root.join(picture));
                format!("graph {input} -o {picture}")
            }
            5 | 6 => {
                may_remove = self.expectations();
                format!("test --bless {input}")
            }
            _ => format!("{} {input}", self.pick(&["test", "check", "annotate"])),
        };
        let mut may_replace: Vec<PathBuf> = may_replace.iter().flat_map(fs::canonicalize).collect();
        let read = self.root.join(input.trim_end_matches("::f"));
        may_replace.retain(|path| !is_read(path, &read));
        Step {
            line: format!("{line} --rules rules.dl"),
            may_replace,
            may_remove,
        }
    }

    fn named_below(&self, directory: &str, names: &[&str]) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        let walk = WalkDir::new(self.root.join(directory)).follow_links(true);
        for entry in walk.into_iter().flatten() {
            paths.extend(names.iter().map(|name| entry.path().join(name)));
        }
        paths
    }

    /// The files for relations in the directories of bodies, as they are reached through no link.
    fn expectations(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for directory in ["t/a.expected", "t/a.expected/f", "t/body/expected"] {
            for name in OUTPUT_FILES.iter().chain(&["move_only.facts"]) {
                paths.push(self.root.join(directory).join(name));
            }
        }
        paths
    }

    /// Says whether the command changed anything.
    fn run(&mut self, step: &Step) -> bool {
        let before = snapshot(&self.root);
        let run = self.sandbox.run(&step.line);
        self.log += &format!("ownlog {}: {}\n", step.line, run.status);
        let log = &self.log;
        assert!(run.status <= 2, "{log}{}", run.stderr);
        let after = snapshot(&self.root);
        self.users.retain(|path| {
            let is_expectation = step.may_remove.contains(path);
            let is_allowed = match (&before[path], after.get(path)) {
                (old, Some(new)) if old == new => return true,
                (Entry::File { mode, .. }, _) if mode & 0o222 == 0 => false,
                (_, None) => is_expectation && run.stdout.contains(name_of(path)),
                (Entry::File { mode: old, .. }, Some(Entry::File { mode: new, .. })) => {
                    old == new && (is_expectation || step.may_replace.contains(path))
                }
                _ => false,
            };
            assert!(is_allowed, "{log}changed {}", path.display());
            false
        });
        for path in after.keys() {
            let is_temporary = path.to_string_lossy().contains(".ownlog-");
            assert!(!is_temporary, "{log}left {}", path.display());
        }
        before != after
    }
}

/// Whether a command that is given `input` and the rule file reads `path`.
fn is_read(path: &Path, input: &Path) -> bool {
    let is_source = path.ends_with("a.own") || path.ends_with("body/def_at.facts");
    path.ends_with("rules.dl") || (is_source && path.starts_with(input))
}

fn is_in_an_export(path: &Path) -> bool {
    path.with_file_name("subset_base.facts").exists()
}

fn name_of(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

/// The real path of a link itself.
fn place_of(link: &Path) -> PathBuf {
    let directory = link.parent().unwrap().canonicalize().unwrap();
    directory.join(name_of(link))
}

#[test]
fn no_command_changes_what_is_the_users() {
    let mut writing_steps = 0;
    for seed in seeds(30) {
        let mut tree = Tree::new(seed);
        for _ in 0..12 {
            tree.add_something();
            if tree.rng.u8(..4) == 0 {
                let program = tree.pick(&PROGRAMS);
                tree.sandbox.write("t/a.own", program);
                tree.log += &format!("t/a.own is {program}\n");
            }
            let step = tree.random_step();
            writing_steps += usize::from(tree.run(&step));
        }
    }
    let cases = seeds(30).count();
    assert!(writing_steps >= cases, "the commands hardly ever wrote");
}
