//! Has rustc write the facts and the MIR of one crate, and stands in for it under cargo.
//!
//! All that depends on rustc's unstable flags is here. The file needs only `std`, because it is
//! also compiled alone, for a program that uses the library and has no `ownlog` for cargo to call.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output, Stdio};

/// Set for cargo, so that a process knows that it is called in the place of rustc.
pub const IS_WRAPPER: &str = "OWNLOG_WRAPS_RUSTC";
/// Set for a second run of cargo, to the flags of [`Rustc::dump_again`], one on each line.
pub const AGAIN: &str = "OWNLOG_DUMP_AGAIN";

/// The status of a compiler that has panicked.
const PANICKED: i32 = 101;

/// Flags for every run. Only errors matter, and each must be counted.
const COMMON_FLAGS: [&str; 2] = ["--cap-lints=allow", "-Zdeduplicate-diagnostics=no"];

/// The `nll` dump is quadratic in the size of a body, and `renumber` is the same MIR without the
/// tables of regions. Those are needed only for a body that passes bounds on to its parent.
const FIRST_DUMP: &str = "-Zdump-mir=renumber | nll & {closure# | nll & {constant#";

/// Where this lint is on, rustc crashes while it writes facts, whatever the cap on lints.
const LINT_OFF: &str = "-Zcrate-attr=allow(tail_expr_drop_order)";

/// rustc panics when it has reported this many errors.
const STOP_AT_ERROR: &str = "-Ztreat-err-as-bug=";

/// The files that are written for one crate.
#[derive(Clone, Debug)]
pub struct Layout(pub PathBuf);

impl Layout {
    /// For the crate that cargo calls `NAME-HASH`, whose output goes to `directory`.
    pub fn beside(directory: &Path, name: &str) -> Self {
        Self(directory.join(format!("{name}.ownlog")))
    }

    /// A directory of facts for each body.
    pub fn facts(&self) -> PathBuf {
        self.0.join("facts")
    }

    pub fn mir(&self) -> PathBuf {
        self.0.join("mir")
    }

    /// rustc's diagnostics.
    pub fn messages(&self) -> PathBuf {
        self.0.join("messages")
    }

    /// rustc's exit status. It is empty after a signal.
    pub fn status(&self) -> PathBuf {
        self.0.join("status")
    }

    /// It exists if rustc could not write the facts of some body.
    pub fn incomplete(&self) -> PathBuf {
        self.0.join("incomplete")
    }

    /// The root source file, and on the next line `test` if it was compiled with its tests.
    pub fn target(&self) -> PathBuf {
        self.0.join("target")
    }

    /// What a second run writes.
    pub fn again(&self) -> Self {
        Self(self.0.join("again"))
    }

    /// Where the files of a second run are kept, so that a third can follow.
    pub fn kept(&self, number: usize) -> Self {
        Self(self.0.join(format!("kept-{number}")))
    }

    pub fn replace_with(&self, other: &Self) -> io::Result<()> {
        remove_tree(&self.0)?;
        fs::rename(&other.0, &self.0)
    }

    /// These write no facts without `-Znll-facts`.
    fn fact_flags(&self) -> [OsString; 2] {
        [joined("-Znll-facts-dir=", &self.facts()), LINT_OFF.into()]
    }

    fn mir_flags(&self) -> [OsString; 4] {
        [
            joined("-Zdump-mir-dir=", &self.mir()),
            "-Zmir-include-spans=on".into(),
            "-Zidentify-regions".into(),
            "-Zdump-mir-exclude-alloc-bytes".into(),
        ]
    }
}

/// For a second run that dumps as the first did, and stops at the error with this number.
pub fn flags_to_stop_at(error: usize) -> Vec<String> {
    let stop = format!("{STOP_AT_ERROR}{error}");
    vec![FIRST_DUMP.to_owned(), "-Znll-facts".to_owned(), stop]
}

/// For a second run that dumps the regions of the items with these names, or with none of all.
/// It writes facts as Polonius Alpha needs them: NLL leaves out what a drop reads through, if the
/// variable's origins outlive the function on any path.
pub fn flags_for_regions(names: &[&str]) -> Vec<String> {
    let filters: Vec<String> = names.iter().map(|name| format!("nll & {name}")).collect();
    let filter = if filters.is_empty() {
        "nll".to_owned()
    } else {
        filters.join(" | ")
    };
    let dump = format!("-Zdump-mir={filter}");
    vec![dump, "-Znll-facts".to_owned(), "-Zpolonius=next".to_owned()]
}

fn joined(flag: &str, path: &Path) -> OsString {
    [flag.as_ref(), path.as_os_str()].into_iter().collect()
}

/// The compiler with the arguments for one crate.
pub struct Rustc {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    /// Runs a command to its end.
    pub run: fn(&mut Command) -> io::Result<Output>,
}

impl Rustc {
    /// Fills `layout`.
    pub fn dump(&self, layout: &Layout) -> io::Result<Output> {
        let mut output = in_emptied(&layout.0, || {
            (self.run)(self.dumping(layout).args([FIRST_DUMP, "-Znll-facts"]))
        })?;
        // rustc goes on with the other bodies after such a crash, but it does not finish the crate.
        let stderr = String::from_utf8_lossy(&output.stderr);
        if output.status.code() == Some(PANICKED) && stderr.contains("/rustc_borrowck/src/") {
            fs::write(layout.incomplete(), "")?;
            output = (self.run)(&mut self.command())?;
        }
        fs::write(layout.messages(), &output.stderr)?;
        let status = output.status.code().map(|code| code.to_string());
        fs::write(layout.status(), status.unwrap_or_default())?;
        Ok(output)
    }

    /// Fills [`Layout::again`] with what `flags` ask for.
    pub fn dump_again(&self, layout: &Layout, flags: &[String]) -> io::Result<Output> {
        let again = layout.again();
        let mut command = self.dumping(&again);
        command.args(flags);
        let is_to_stop = flags.iter().any(|flag| flag.starts_with(STOP_AT_ERROR));
        let run = if is_to_stop {
            run_until_panic
        } else {
            self.run
        };
        in_emptied(&again.0, || run(&mut command))
    }

    fn dumping(&self, layout: &Layout) -> Command {
        let mut command = self.command();
        command.args(layout.fact_flags()).args(layout.mir_flags());
        command
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // A crash would leave its report in the user's directory.
        command
            .env("RUSTC_BOOTSTRAP", "1")
            .env("RUSTC_ICE", "0")
            .env("RUST_BACKTRACE", "0");
        command.args(&self.arguments).args(COMMON_FLAGS);
        command
    }
}

/// After a panic rustc goes on with the other bodies, so it is killed while it prints a backtrace.
fn run_until_panic(command: &mut Command) -> io::Result<Output> {
    command
        .env("RUST_BACKTRACE", "full")
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let stderr = child.stderr.take().expect("it is piped");
    for line in BufReader::new(stderr).lines() {
        if line?.starts_with("thread 'rustc'") {
            child.kill()?;
            break;
        }
    }
    child.wait_with_output()
}

/// Does `work` with `directory` empty. Its old files, often thousands, are removed meanwhile.
fn in_emptied<T>(directory: &Path, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let old = directory.with_extension("old");
    remove_tree(&old)?;
    if directory.exists() {
        fs::rename(directory, &old)?;
    }
    fs::create_dir_all(directory)?;
    let removal = std::thread::spawn(move || remove_tree(&old));
    let result = work();
    // What is left is removed the next time.
    let _ = removal.join();
    result
}

pub fn remove_tree(directory: &Path) -> io::Result<()> {
    match fs::remove_dir_all(directory) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// If cargo has called this process in the place of rustc, does rustc's work and gives its status.
///
/// A program that sets [`Loader::wrapper`](crate::Loader::wrapper) to itself calls this first.
pub fn wrap_rustc() -> Option<ExitCode> {
    let failures = PathBuf::from(env::var_os(IS_WRAPPER)?);
    let mut arguments = env::args_os().skip(1);
    let program = arguments.next()?;
    // A build script inherits the variable, and may run ownlog itself.
    if Path::new(&program).file_stem()? != "rustc" && env::var_os("RUSTC")? != program {
        return None;
    }
    match wrap(program, arguments.collect(), &failures) {
        Ok(code) => Some(ExitCode::from(code.unwrap_or(PANICKED) as u8)),
        Err(error) => {
            let _ = writeln!(
                io::stderr(),
                "error: cannot run rustc for its facts: {error}"
            );
            Some(ExitCode::FAILURE)
        }
    }
}

/// Cargo names the crates that compile. Those that do not are listed in the directory `failures`.
fn wrap(program: OsString, arguments: Vec<OsString>, failures: &Path) -> io::Result<Option<i32>> {
    let call = Call::new(&arguments)?;
    let Some((layout, source)) = call.checked_crate() else {
        return Ok(Command::new(program).args(arguments).status()?.code());
    };
    let rustc = Rustc {
        program,
        arguments: call.for_dumping(),
        run: Command::output,
    };
    let output = match env::var(AGAIN) {
        Ok(flags) => rustc.dump_again(&layout, &Vec::from_iter(flags.lines().map(String::from)))?,
        Err(_) => rustc.dump(&layout)?,
    };
    let mode = if call.has("--test") { "test" } else { "" };
    let source = env::current_dir()?.join(source);
    fs::write(layout.target(), format!("{}\n{mode}", source.display()))?;
    if let Some(name) = layout.0.file_name().filter(|_| !output.status.success()) {
        fs::write(failures.join(name), layout.0.to_string_lossy().as_bytes())?;
    }
    io::stdout().write_all(&output.stdout)?;
    io::stderr().write_all(&output.stderr)?;
    Ok(output.status.code())
}

/// The arguments that rustc is called with.
struct Call(Vec<String>);

impl Call {
    /// Cargo passes arguments that are too long for a command line in a file.
    fn new(arguments: &[OsString]) -> io::Result<Self> {
        let mut expanded = Vec::new();
        for argument in arguments.iter().map(|argument| argument.to_string_lossy()) {
            match argument.strip_prefix('@') {
                Some(file) => expanded.extend(fs::read_to_string(file)?.lines().map(String::from)),
                None => expanded.push(argument.into_owned()),
            }
        }
        Ok(Self(expanded))
    }

    fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|argument| argument == flag)
    }

    fn after(&self, flag: &str) -> Option<&str> {
        let at = self.0.iter().position(|argument| argument == flag)?;
        Some(self.0.get(at + 1)?)
    }

    fn with_prefix(&self, prefix: &str) -> Option<&str> {
        self.0
            .iter()
            .find_map(|argument| argument.strip_prefix(prefix))
    }

    /// Where to dump, and the root source file, if cargo is checking a crate. It also links build
    /// scripts and macros, and a build script may probe the compiler: those must see the real one.
    fn checked_crate(&self) -> Option<(Layout, &str)> {
        let name = self.after("--crate-name")?;
        let emitted = self.with_prefix("--emit=")?;
        let is_linked = emitted.split(',').any(|kind| kind == "link");
        if is_linked || env::var("CARGO_CRATE_NAME").ok()? != name {
            return None;
        }
        let suffix = self.with_prefix("extra-filename=").unwrap_or_default();
        let layout = Layout::beside(
            self.after("--out-dir")?.as_ref(),
            &format!("{name}{suffix}"),
        );
        // Cargo starts with `--crate-name NAME`.
        let mut rest = self.0.iter().skip(2);
        let source = rest.find(|argument| !argument.starts_with('-'))?;
        Some((layout, source))
    }

    /// The arguments without colour in messages, and with the real names of files in spans.
    fn for_dumping(&self) -> Vec<OsString> {
        let mut kept = Vec::new();
        let mut arguments = self.0.iter();
        while let Some(argument) = arguments.next() {
            if argument == "--remap-path-prefix" {
                arguments.next();
            } else if argument.starts_with("--json=") {
                kept.push(argument.replace("diagnostic-rendered-ansi,", "").into());
            } else if !argument.starts_with("--remap-path-prefix=") {
                kept.push(argument.into());
            }
        }
        kept
    }
}
