//! Standard output and standard error. A write that fails is remembered, never a panic.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use ownlog::{Error, Problem};

use crate::{Status, budget};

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
        let (text, out) = (text.as_ref(), &mut self.out);
        if self.failure.is_none() && !text.is_empty() {
            self.failure = match &self.progress {
                Some(bar) if out.get_ref().is_terminal() => {
                    bar.suspend(|| out.write_all(text).and_then(|()| out.flush()))
                }
                _ => out.write_all(text),
            }
            .err();
        }
    }

    /// Whether nothing more can be printed.
    pub fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    fn flush(&mut self) {
        self.failure = self.failure.take().or_else(|| self.out.flush().err());
    }

    /// Writes a line to standard error, after all that was printed so far.
    pub fn remark(&mut self, text: &str) {
        self.flush();
        // If standard error fails, there is nowhere left to say so.
        let write = || drop(io::stderr().write_all(format!("{text}\n").as_bytes()));
        match &self.progress {
            _ if self.is_closed() => {}
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn error(&mut self, error: &Error) {
        let advised = budget::with_advice(error);
        let error = advised.as_ref().unwrap_or(error);
        self.remark(&error.render(self.colour_of_errors));
    }

    pub fn warn(&mut self, problem: &Problem) {
        self.remark(&problem.render_warning(self.colour_of_errors));
    }

    pub fn start_progress(&mut self, total: usize) {
        let style =
            || ProgressStyle::with_template("{wide_bar} {pos}/{len} inputs, {elapsed}").ok();
        self.progress = (self.is_watched && total > 1)
            .then(style)
            .flatten()
            .map(|style| ProgressBar::new(total as u64).with_style(style));
    }

    pub fn progress(&self) -> Option<ProgressBar> {
        self.progress.clone()
    }

    pub fn end_progress(&mut self) {
        self.progress
            .take()
            .iter()
            .for_each(ProgressBar::finish_and_clear);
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

/// From now on, Ctrl-C and a plain `kill` let the files that are being written be finished first.
pub fn finish_writes_on_signals() -> ownlog::Result<()> {
    let shutdown = ownlog::Shutdown::arm();
    let handled = ctrlc::set_handler(move || shutdown.run(|| std::process::exit(INTERRUPTED)));
    handled.map_err(|error| Error::new(format!("cannot handle signals: {error}")))
}
