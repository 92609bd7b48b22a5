//! Comparing output with answers, as the contest's judge does: by tokens, ignoring case and white space.

use karel_language::Answer;

/// The tokens of an output at the position of one answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PrintedAnswer {
    /// `inf`
    Inf,
    /// Two numbers and a heading, on the board or off it.
    Pose(String),
    /// Up to three tokens that are no answer.
    Other(String),
}

impl PrintedAnswer {
    /// The output's tokens, grouped as answers are: `inf` alone, and others in threes.
    pub fn parse_all(output: &str) -> impl Iterator<Item = Self> {
        // C's isspace, which judges use, also knows the vertical tab.
        let is_space = |letter: char| letter.is_ascii_whitespace() || letter == '\x0b';
        let is_inf = |token: &&str| token.eq_ignore_ascii_case("inf");
        let mut tokens = output.split(is_space).filter(|token| !token.is_empty()).peekable();
        std::iter::from_fn(move || {
            if tokens.next_if(is_inf).is_some() {
                return Some(Self::Inf);
            }
            let group: Vec<&str> = (0..3).map_while(|_| tokens.next_if(|token| !is_inf(token))).collect();
            match group[..] {
                [] => None,
                [row, column, heading] if is_number(row) && is_number(column) && is_heading(heading) => {
                    Some(Self::Pose(group.join(" ").to_ascii_lowercase()))
                }
                _ => Some(Self::Other(group.join(" "))),
            }
        })
    }

    /// Its tokens, with one space between them.
    pub fn text(&self) -> &str {
        match self {
            Self::Inf => "inf",
            Self::Pose(text) | Self::Other(text) => text,
        }
    }

    /// Whether a judge takes it for this answer.
    pub fn matches(&self, answer: Answer) -> bool {
        self.text() == answer.to_string()
    }
}

/// The first difference between an output and the expected answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputMismatch {
    /// The index and the answer of the run. `None` if the output continues after the last answer.
    pub expected: Option<(usize, Answer)>,
    /// The tokens at that position, truncated to [`Self::MAX_PRINTED_CHARS`]. `None` if the output has ended.
    pub printed: Option<String>,
}

impl OutputMismatch {
    /// The maximum length of [`Self::printed`].
    pub const MAX_PRINTED_CHARS: usize = 100;

    /// Returns `None` if `output` matches `expected`.
    pub fn find_first(output: &str, expected: &[Answer]) -> Option<Self> {
        let (index, printed) = compare_output(output, expected).next()?;
        Some(Self {
            expected: expected.get(index).map(|&answer| (index, answer)),
            printed: printed.map(|printed| printed.text().chars().take(Self::MAX_PRINTED_CHARS).collect()),
        })
    }
}

/// `01` is not a number to a judge.
fn is_number(token: &str) -> bool {
    token.parse::<i64>().is_ok_and(|number| number.to_string() == token)
}

fn is_heading(token: &str) -> bool {
    ["n", "e", "s", "w"].iter().any(|heading| token.eq_ignore_ascii_case(heading))
}

/// Every mismatch between `output` and `expected`: the index of the run, and the printed
/// answer. What follows the last answer has indices past the last run.
pub fn compare_output(output: &str, expected: &[Answer]) -> impl Iterator<Item = (usize, Option<PrintedAnswer>)> {
    let padded = PrintedAnswer::parse_all(output).map(Some).chain(std::iter::repeat(None)).enumerate();
    let indexed = padded.take_while(|(index, printed)| *index < expected.len() || printed.is_some());
    indexed.filter(|(index, printed)| match (printed, expected.get(*index)) {
        (Some(printed), Some(&answer)) => !printed.matches(answer),
        _ => true,
    })
}
