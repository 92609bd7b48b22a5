//! Results on standard output, progress and notes on standard error, and interruptions.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use karel_language::{is_unprintable, printable};
use karel_model::ProgressEvent;
use karel_runner::Monitor;

const PROGRESS_BAR_STEPS: u64 = 1000;

/// Without a terminal there is no progress bar, but after this long the remaining time is printed once.
const ESTIMATE_THRESHOLD: Duration = Duration::from_secs(45);

/// Set by the first interruption, to whether that was Ctrl-C.
static IS_KEYBOARD_INTERRUPT: OnceLock<bool> = OnceLock::new();

/// Whether the command was interrupted by Ctrl-C, as opposed to a scheduler or a hang-up.
pub fn is_keyboard_interrupt() -> bool {
    IS_KEYBOARD_INTERRUPT.get() == Some(&true)
}

/// Calls `write` with buffered standard output. A broken pipe is not an error, and does not change the exit status.
pub fn write_stdout(write: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>) -> anyhow::Result<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints `data` unchanged: an input, answers or another format that a program reads.
pub fn print_data(data: impl Display) -> anyhow::Result<()> {
    write_stdout(|stdout| write!(stdout, "{data}"))
}

/// Prints `text` for a person to read. It may quote untrusted text.
pub fn print_text(text: impl Display) -> anyhow::Result<()> {
    print_data(sanitize_lines(text))
}

/// Prints `json`, with each unprintable character as an escape sequence of the same value.
pub fn print_json(json: &str) -> anyhow::Result<()> {
    write_stdout(|stdout| {
        json.chars().try_for_each(|character| {
            if character == '\n' || !is_unprintable(character) {
                return write!(stdout, "{character}");
            }
            character.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(stdout, "\\u{unit:04x}"))
        })
    })
}

/// Prints `text` on standard error. It may quote untrusted text.
pub fn print_note(text: impl Display) {
    let _ = io::stderr().write_all(sanitize_lines(text).as_bytes());
}

/// Prints `error` and its causes on standard error.
pub fn print_error(error: impl Display) {
    print_note(format!("karel: {error:#}"));
}

fn sanitize_lines(text: impl Display) -> String {
    text.to_string().lines().map(|line| printable(line) + "\n").collect()
}

/// Where findings are reported while a search runs.
#[derive(Clone, Copy, PartialEq)]
pub enum FindingOutput {
    /// In full, each part as soon as it is known.
    Stdout,
    /// Only as a note, since standard output is reserved for the final result.
    Stderr,
}

/// The monitor of a long command. It draws a progress bar only on a terminal, and without colour.
pub struct Terminal {
    finding_output: FindingOutput,
    progress_bar: ProgressBar,
    /// The time of the first progress report, which is after compilation.
    start_time: OnceLock<Instant>,
    /// Whether the progress bar is hidden and the remaining time has not been printed yet.
    is_estimate_pending: AtomicBool,
}

impl Terminal {
    /// Installs signal handlers, so that an interrupted command can clean up and print its results.
    pub fn new(finding_output: FindingOutput) -> anyhow::Result<Self> {
        karel_runner::handle_signals(|is_keyboard| _ = IS_KEYBOARD_INTERRUPT.set(is_keyboard))?;
        let style =
            ProgressStyle::with_template("{elapsed:>4} [{bar:24}] {eta:>3} left  {wide_msg}")?.progress_chars("=> ");
        let progress_bar = ProgressBar::new(PROGRESS_BAR_STEPS).with_style(style);
        Ok(Self {
            finding_output,
            is_estimate_pending: progress_bar.is_hidden().into(),
            progress_bar,
            start_time: OnceLock::new(),
        })
    }
}

impl Monitor for Terminal {
    fn is_interrupted(&self) -> bool {
        IS_KEYBOARD_INTERRUPT.get().is_some()
    }

    fn report_progress(&self, fraction: f64, activity: &str) {
        self.progress_bar.set_position((fraction * PROGRESS_BAR_STEPS as f64) as u64);
        self.progress_bar.set_message(printable(activity));
        let elapsed = self.start_time.get_or_init(Instant::now).elapsed();
        if elapsed > ESTIMATE_THRESHOLD && fraction > 0.0 && self.is_estimate_pending.swap(false, Relaxed) {
            let remaining = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - fraction) / fraction)
                .unwrap_or(Duration::MAX);
            print_note(format!("{:.1}% done, about {} left", 100.0 * fraction, indicatif::HumanDuration(remaining)));
        }
    }

    fn notify(&self, event: ProgressEvent) {
        // If standard output fails here, it fails again for the summary, which reports that.
        let text = karel_report::render_event(event);
        self.progress_bar.suspend(|| match (event, self.finding_output) {
            (ProgressEvent::Shrunk { .. }, FindingOutput::Stdout) => _ = print_text(text),
            (ProgressEvent::Found { .. }, FindingOutput::Stdout) => _ = print_text(format!("{text}\n")),
            (ProgressEvent::Found { record, .. }, FindingOutput::Stderr) if record.save_error.is_none() => {}
            _ => print_note(text),
        });
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.progress_bar.finish_and_clear();
    }
}
