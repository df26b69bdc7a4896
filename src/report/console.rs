//! Where lines for a person go, above a progress bar.

use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use colored::Colorize;
use indicatif::{ProgressBar, ProgressStyle};

use crate::model::text::visible_lines;

/// Work that is over sooner than this needs no progress bar.
const QUIET_START: Duration = Duration::from_millis(150);
/// The width to lay out for when nobody is looking.
const PIPED_WIDTH: usize = 160;

/// Lost lines do not stop the work, whose files may still be written, so the cause waits here.
static WRITE_FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Fails if any line could not be written to standard output. A reader who has left is no error.
pub fn check_written() -> Result<()> {
    match WRITE_FAILURE.get().filter(|failure| failure.kind() != io::ErrorKind::BrokenPipe) {
        Some(failure) => bail!("cannot write to standard output: {failure}"),
        None => Ok(()),
    }
}

/// Turns colours on or off as `forced`; otherwise on for a terminal without `NO_COLOR`.
pub fn choose_colours(stream: impl AsFd, forced: Option<bool>) {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    colored::control::set_override(forced.unwrap_or(stream.as_fd().is_terminal() && !is_refused));
}

/// Standard output, or standard error when that is taken by data.
pub struct Console {
    uses_stderr: bool,
    width: usize,
    pending: String,
    bar: Option<ProgressBar>,
    started: Instant,
}

impl Console {
    /// `colour` forces colours on or off.
    pub fn new(uses_stderr: bool, colour: Option<bool>) -> Self {
        let (stdout, stderr) = (io::stdout(), io::stderr());
        let stream = if uses_stderr { stderr.as_fd() } else { stdout.as_fd() };
        choose_colours(stream, colour);
        let columns = rustix::termios::tcgetwinsize(stream).map(|size| usize::from(size.ws_col));
        let width = columns.ok().filter(|&columns| columns > 0).unwrap_or(PIPED_WIDTH);
        Self { uses_stderr, width, pending: String::new(), bar: None, started: Instant::now() }
    }

    /// How many columns a line may have.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Adds a line. It shows at the next [`Console::flush`].
    pub fn line(&mut self, text: impl AsRef<str>) {
        self.pending.push_str(text.as_ref().trim_end_matches(' '));
        self.pending.push('\n');
    }

    /// Shows the lines so far.
    pub fn flush(&mut self) {
        let text = std::mem::take(&mut self.pending);
        self.write(self.uses_stderr, &text);
    }

    /// Says on standard error that something deserves a look.
    pub fn warn(&mut self, text: impl AsRef<str>) {
        self.flush();
        let label = if io::stderr().is_terminal() {
            "warning:".yellow().bold()
        } else {
            "warning:".normal()
        };
        self.write(true, &format!("{label} {}\n", visible_lines(text.as_ref())));
    }

    fn write(&self, to_stderr: bool, text: &str) {
        let write = || match to_stderr {
            true => _ = io::stderr().write_all(text.as_bytes()),
            false => io::stdout()
                .write_all(text.as_bytes())
                .and_then(|()| io::stdout().flush())
                .unwrap_or_else(|failure| _ = WRITE_FAILURE.set(failure)),
        };
        match &self.bar {
            _ if text.is_empty() => {}
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Flushes, and on a terminal shows how far the work is.
    pub fn progress(&mut self, done: usize, total: usize, doing: &'static str) {
        self.flush();
        if self.bar.is_none() && self.started.elapsed() > QUIET_START && io::stderr().is_terminal()
        {
            let colours = if colored::control::SHOULD_COLORIZE.should_colorize() {
                ".cyan/black.bright"
            } else {
                ""
            };
            let template =
                format!("  {{bar:28{colours}}} {{pos}}/{{len}} {{msg}}, about {{eta}} left");
            let style =
                ProgressStyle::with_template(&template).map(|style| style.progress_chars("━╸─"));
            self.bar = style.ok().map(|style| ProgressBar::new(total as u64).with_style(style));
        }
        if let Some(bar) = &self.bar {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(doing);
        }
    }

    /// Takes the progress bar away.
    pub fn end_progress(&mut self) {
        self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.end_progress();
        self.flush();
    }
}
