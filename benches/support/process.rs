//! The wall time and peak memory of a command.
//!
//! Linux carries a process's peak RSS across `exec`, so a child of a large benchmark would report
//! the benchmark's. Each run is therefore started by a launcher, a fresh copy of this binary that
//! has done nothing else. Its own size, about 3 MB, is the least that can be reported.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, mem};

use anyhow::{Context, Result, bail, ensure};

const LAUNCH: &str = "--launch-and-measure";
const MOST_RUNS: usize = 7;
/// No further run starts once the earlier ones have taken this long.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Measurement {
    /// The median over the runs.
    pub seconds: f64,
    /// The largest over the runs.
    pub peak_bytes: u64,
    pub stdout: String,
}

/// Acts as the launcher, and exits, if this process was started as one. `main` calls this first.
pub fn serve_as_launcher() -> Result<()> {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    match &arguments[..] {
        [flag, stdout, program, arguments @ ..] if flag == LAUNCH => {
            let mut command = Command::new(program);
            launch(command.args(arguments).stdout(File::create(stdout)?))?;
            std::process::exit(0)
        }
        _ => Ok(()),
    }
}

/// Runs a command several times. An exit status that is not in `accepted` is an error.
pub fn measure(
    program: impl AsRef<OsStr>,
    arguments: &[&OsStr],
    accepted: &[i32],
) -> Result<Measurement> {
    let program = program.as_ref();
    let stdout = tempfile::NamedTempFile::new()?;
    let mut peak_bytes = 0;
    let seconds = median_seconds(|| {
        let launcher = Command::new(env::current_exe()?)
            .arg(LAUNCH)
            .arg(stdout.path())
            .arg(program)
            .args(arguments)
            .stdin(Stdio::null())
            .output()?;
        let stderr = String::from_utf8_lossy(&launcher.stderr);
        let report = String::from_utf8(launcher.stdout)?;
        let [status, seconds, bytes] = report.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("cannot run {program:?}: {stderr}");
        };
        let status = ExitStatus::from_raw(status.parse()?);
        ensure!(
            status.code().is_some_and(|code| accepted.contains(&code)),
            "{program:?} {arguments:?} ended with {status}\n{stderr}"
        );
        peak_bytes = peak_bytes.max(bytes.parse()?);
        Ok(seconds.parse()?)
    })?;
    Ok(Measurement {
        seconds,
        peak_bytes,
        stdout: fs::read_to_string(stdout.path())?,
    })
}

/// The median of what `run` returns. A slow `run` is repeated less often, or not at all.
pub fn median_seconds(mut run: impl FnMut() -> Result<f64>) -> Result<f64> {
    let start = Instant::now();
    let mut times = vec![run()?];
    while times.len() < MOST_RUNS && start.elapsed() < PATIENCE {
        times.push(run()?);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]))
}

/// Runs `command`, then prints its raw wait status, its seconds and its peak RSS in bytes.
fn launch(command: &mut Command) -> Result<()> {
    let start = Instant::now();
    let status = command.status().context("the command did not start")?;
    let seconds = start.elapsed().as_secs_f64();

    // SAFETY: `rusage` holds only integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: the pointer is to a live `rusage`.
    if unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage) } != 0 {
        return Err(io::Error::last_os_error().into());
    }
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    println!("{} {seconds} {}", status.into_raw(), usage.ru_maxrss * unit);
    Ok(())
}
