//! Why a certificate proves nothing.

use karel_language::{Answer, Pose};

use super::claim::Entry;

/// Why a certificate proves nothing, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Rejection {
    /// The line at fault, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: Cause,
}

/// What is wrong with a line. It never quotes the certificate's own bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each has its sentence")]
pub enum Cause {
    // The claim does not follow.
    #[error("the walk ends at {end}, not at {claimed}")]
    WrongEnd { end: Pose, claimed: Pose },
    #[error("the walk ends at {0}, so this is not `inf`")]
    NotEndless(Pose),
    #[error("the lines above give {proved}, not {claimed}")]
    WrongAnswer { proved: Answer, claimed: Answer },
    #[error("the walk reaches `{0}`, which is on no earlier `halt` line")]
    NoEarlierHalt(Entry),
    #[error("the walk reaches `{0}`, which is on no line")]
    NoLine(Entry),
    #[error("an earlier line has the same place and pose")]
    Repeated,

    // The claim is about nothing in this case.
    #[error("expected a place in this case, such as `A`, `A:5` or `3:1`")]
    NoSuchPlace,
    #[error("no loop starts at that character")]
    NotALoop,
    #[error("the loop's condition holds at {0}, so it takes no line")]
    LoopIsSkipped(Pose),
    #[error("row {}, column {} is not a free cell", .row + 1, .column + 1)]
    NotFree { row: usize, column: usize },

    // The text is not a certificate.
    #[error("expected {0}")]
    Unexpected(Expected),
    #[error("expected {0}, found the end of the file")]
    CutShort(Expected),
    #[error("unknown certificate version: this checker reads version 1")]
    UnknownVersion,
    #[error("expected a pose: a row and a column from 1, then n, e, s or w")]
    NotAPose,
    #[error("extra text at the end of the line")]
    ExtraText,
    #[error("this is not text")]
    NotText,
    #[error("the line is longer than {max} bytes")]
    LongLine { max: usize },
    #[error("more than {max} blank lines in a row")]
    BlankLines { max: usize },

    // The certificate may be right.
    #[error("cannot read the certificate: {0}")]
    Unreadable(String),
    #[error("the certificate is too large: the lines so far fill the checker's 3.5 GB")]
    TooLarge,
}

/// What has to come next in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each has its words")]
pub enum Expected {
    #[error("`karel-certificate 1`")]
    Header,
    #[error("the `answer` of run {}", .run + 1)]
    Answer { run: usize },
    #[error("`end`")]
    End,
    #[error("nothing after `end`")]
    Nothing,
}

impl Rejection {
    /// Whether the checker could not get through the certificate, as opposed to finding it wrong.
    pub fn is_inconclusive(&self) -> bool {
        matches!(self.cause, Cause::Unreadable(_) | Cause::TooLarge)
    }
}
