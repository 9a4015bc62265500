//! Standard output and standard error. A write that fails is remembered, never a panic.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use ownlog::{Error, Problem};

use crate::budget;
use crate::status::Status;

/// What a shell reports for a process that SIGPIPE or SIGINT ended.
const CLOSED_PIPE: u8 = 141;
const INTERRUPTED: i32 = 130;

pub struct Console {
    out: BufWriter<Stdout>,
    failure: Option<io::Error>,
    progress: Option<ProgressBar>,
    /// Whether standard output takes colour.
    pub colour: bool,
    pub colour_of_errors: bool,
    /// Whether a person is watching standard error.
    pub is_watched: bool,
}

impl Console {
    pub fn new() -> Self {
        Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            failure: None,
            progress: None,
            colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            colour_of_errors: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
            is_watched: io::stderr().is_terminal(),
        }
    }

    pub fn print(&mut self, text: impl AsRef<[u8]>) {
        let text = text.as_ref();
        if self.is_closed() || text.is_empty() {
            return;
        }
        let out = &mut self.out;
        let written = match &self.progress {
            Some(bar) if out.get_ref().is_terminal() => {
                bar.suspend(|| out.write_all(text).and_then(|()| out.flush()))
            }
            _ => out.write_all(text),
        };
        self.failure = written.err();
    }

    /// Whether nothing more can be printed.
    pub fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    fn flush(&mut self) {
        if !self.is_closed() {
            self.failure = self.out.flush().err();
        }
    }

    /// Writes a line to standard error, after all that was printed so far.
    pub fn remark(&mut self, text: &str) {
        self.flush();
        if self.is_closed() {
            return;
        }
        // If standard error fails, there is nowhere left to say so.
        let write = || drop(io::stderr().write_all(format!("{text}\n").as_bytes()));
        match &self.progress {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn error(&mut self, error: &Error) {
        let advised = budget::with_advice(error);
        let error = advised.as_ref().unwrap_or(error);
        self.remark(&error.render(self.colour_of_errors));
    }

    pub fn warn_of_all(&mut self, problems: &[Problem]) {
        for problem in problems {
            self.remark(&problem.render_warning(self.colour_of_errors));
        }
    }

    /// Shows a bar, if a person is watching several inputs go by.
    pub fn start_progress(&mut self, total: usize) -> Option<ProgressBar> {
        if !self.is_watched || total <= 1 {
            return None;
        }
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} inputs, {elapsed}").ok()?;
        self.progress = Some(ProgressBar::new(total as u64).with_style(style));
        self.progress.clone()
    }

    pub fn end_progress(&mut self) {
        if let Some(bar) = self.progress.take() {
            bar.finish_and_clear();
        }
    }

    pub fn finish(mut self, status: Status) -> ExitCode {
        self.flush();
        match self.failure.take() {
            None => ExitCode::from(status as u8),
            Some(failure) if failure.kind() == ErrorKind::BrokenPipe => ExitCode::from(CLOSED_PIPE),
            Some(failure) => {
                let _ = writeln!(
                    io::stderr(),
                    "error: cannot write to standard output: {failure}"
                );
                ExitCode::from(Status::BadInput as u8)
            }
        }
    }
}

/// From now on, Ctrl-C and a plain `kill` let the files that are being written be finished first,
/// stop the compilers, and remove their scratch directories.
pub fn finish_writes_on_signals() -> ownlog::Result<()> {
    static HANDLED: OnceLock<ownlog::Result<()>> = OnceLock::new();
    let install = || {
        let shutdown = ownlog::Shutdown::arm();
        ctrlc::set_handler(move || shutdown.run(|| std::process::exit(INTERRUPTED)))
            .map_err(|error| Error::new(format!("cannot handle signals: {error}")))
    };
    HANDLED.get_or_init(install).clone()
}
