//! What a runtime or a sanitizer wrote to standard error as a solution died. This is the one place
//! that reads their text.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use DiagnosticKind::{Exception, OutOfMemory, RecursionLimit, StackOverflow, UndefinedBehaviour};

/// A report is looked for this far from each end of standard error.
const SEARCHED_BYTES: usize = 64 << 10;

/// Enough to show a recursion's cycle.
const MAX_FRAMES: usize = 64;

/// An uncaught exception, a failed assertion, a panic or a sanitizer's report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// What it says about the solution.
    pub kind: DiagnosticKind,
    /// The line that names the error.
    pub headline: String,
    /// What stays the same when the same thing happens on another input.
    pub identity: String,
    /// The stack frames that it lists, innermost first.
    pub frames: Vec<SourceLocation>,
}

/// What a [`Diagnostic`] says about a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DiagnosticKind {
    /// An exception, an assertion or a panic.
    Exception,
    /// It was refused memory.
    OutOfMemory,
    /// Its stack was full.
    StackOverflow,
    /// It went past Python's limit on recursion, which it may raise itself.
    RecursionLimit,
    /// A sanitizer, or an assertion of the standard library, saw undefined behaviour.
    UndefinedBehaviour,
}

impl DiagnosticKind {
    /// Whether calls were nested too deeply.
    pub fn is_recursion_overflow(self) -> bool {
        matches!(self, Self::StackOverflow | Self::RecursionLimit)
    }
}

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SourceLocation {
    /// As the runtime names it.
    pub file: String,
    /// From 1.
    pub line: u32,
}

/// One runtime's way to report. The group `headline` is shown, and `identity` tells reports apart.
struct Pattern {
    /// Text that any match contains. Most output has none, and is passed over quickly.
    mark: &'static str,
    kind: DiagnosticKind,
    regex: Regex,
}

const PYTHON_MARK: &str = "Traceback (most recent call last)";

/// The first that matches is taken.
#[rustfmt::skip]
static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    let patterns = [
        ("AddressSanitizer", StackOverflow, r"ERROR: (?<headline>AddressSanitizer: (?<identity>stack-overflow))"),
        ("AddressSanitizer", OutOfMemory, r"ERROR: (?<headline>AddressSanitizer:? (?<identity>out of memory|allocator is out of memory|requested allocation size|failed to allocate).*)"),
        ("runtime error: ", UndefinedBehaviour, r"^(?<identity>.+:\d+):\d+: (?<headline>runtime error: .*)"),
        ("Assertion '", UndefinedBehaviour, r"c\+\+/.*: (?<headline>Assertion '(?<identity>.*)' failed)"),
        ("Assertion `", Exception, r"(?<headline>Assertion `(?<identity>.*)' failed)"),
        ("terminate called", OutOfMemory, r"(?<headline>terminate called after throwing an instance of '(?<identity>std::bad_alloc)')"),
        ("terminate called", Exception, r"(?<headline>terminate called after throwing an instance of '(?<identity>.*)'(?:\n +what\(\): .*)?)"),
        ("uncaught exception", OutOfMemory, r"(?<headline>uncaught exception of type (?<identity>std::bad_alloc))"),
        ("uncaught exception", Exception, r"(?<headline>uncaught exception of type (?<identity>[\w:]*\w).*)"),
        ("Assertion failed: ", Exception, r"(?<headline>Assertion failed: (?<identity>.*?)), (?:function|file) "),
        ("AddressSanitizer", Exception, r"ERROR: AddressSanitizer: (?<headline>(?<identity>ABRT))"),
        ("AddressSanitizer", UndefinedBehaviour, r"ERROR: (?<headline>AddressSanitizer: (?:attempting )?(?<identity>[\w-]+))"),
        ("StackOverflowError", StackOverflow, r"(?<headline>(?<identity>java\.lang\.StackOverflowError))"),
        ("OutOfMemoryError", OutOfMemory, r"(?<headline>(?<identity>java\.lang\.OutOfMemoryError).*)"),
        ("Exception in thread \"", Exception, r#"Exception in thread ".*?" (?<headline>(?<identity>[\w.$]+).*)"#),
        (PYTHON_MARK, OutOfMemory, r"^(?<headline>(?<identity>MemoryError).*)"),
        (PYTHON_MARK, RecursionLimit, r"^(?<headline>(?<identity>RecursionError).*)"),
        (PYTHON_MARK, Exception, r"^  File .*\n(?: .*\n)*(?<headline>(?<identity>[\w.]+).*)"),
        ("memory allocation of", OutOfMemory, r"(?<headline>(?<identity>memory allocation) of \d+ bytes failed)"),
        ("overflowed its stack", StackOverflow, r"(?<headline>thread .* has (?<identity>overflowed its stack))"),
        ("panicked at", Exception, r"panicked at (?<identity>.*:\d+):\d+:\n(?<headline>.*)"),
    ];
    patterns.map(|(mark, kind, pattern)| Pattern { mark, kind, regex: compile_regex(pattern) }).into()
});

/// `File "a.py", line 3` in Python, and `a.cpp:3` or `(A.java:3)` elsewhere.
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| compile_regex(r#"File "(.+)", line (\d+)|([^\s:('"]+\.[A-Za-z+]{1,4}):(\d+)"#));

/// Runtimes colour their reports if the environment says so.
static COLOUR: LazyLock<Regex> = LazyLock::new(|| compile_regex(r"\x1b\[[0-9;]*[mK]"));

fn compile_regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?mR){pattern}")).expect("the patterns are well formed")
}

impl Diagnostic {
    /// The report in a solution's standard error, if there is one.
    pub fn parse(stderr: &str) -> Option<Self> {
        if stderr.is_empty() {
            return None;
        }
        let text = &COLOUR.replace_all(&remove_middle(stderr), "").replace("\r\n", "\n");
        let mut candidates = PATTERNS.iter().filter(|pattern| text.contains(pattern.mark));
        let (pattern, found) =
            candidates.find_map(|pattern| Some((pattern, pattern.regex.captures_iter(text).last()?)))?;
        // Python lists its frames above the exception, and outermost first.
        let frames = if pattern.mark == PYTHON_MARK {
            let traceback = &text[text.rfind(PYTHON_MARK)?..];
            parse_locations(traceback).collect::<Vec<_>>().into_iter().rev().take(MAX_FRAMES).collect()
        } else {
            let line_start = text[..found.get(0)?.start()].rfind('\n').unwrap_or(0);
            parse_locations(&text[line_start..]).take(MAX_FRAMES).collect()
        };
        let headline = found["headline"].split_whitespace().collect::<Vec<_>>().join(" ");
        Some(Self { kind: pattern.kind, headline, identity: found["identity"].to_owned(), frames })
    }
}

/// Every line of a source file that a text names.
pub fn parse_locations(report: &str) -> impl Iterator<Item = SourceLocation> {
    FRAME.captures_iter(report).filter_map(|found| {
        let (_, [file, line]) = found.extract();
        Some(SourceLocation { file: file.to_owned(), line: line.parse().ok()? })
    })
}

/// The index of the line of a compiler's message on which its first error stands. Warnings may come before.
pub fn find_first_error_line(message: &str) -> usize {
    message.lines().position(|line| line.contains("error:") || line.starts_with("error[")).unwrap_or(0)
}

/// The text without its middle. A report ends the output, but a long one has its headline far above.
fn remove_middle(text: &str) -> String {
    if text.len() <= 2 * SEARCHED_BYTES {
        return text.to_owned();
    }
    let bytes = text.as_bytes();
    String::from_utf8_lossy(&[&bytes[..SEARCHED_BYTES], &bytes[bytes.len() - SEARCHED_BYTES..]].join(&b'\n'))
        .into_owned()
}
