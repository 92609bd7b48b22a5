//! The source lines of a solution that may be faulty, and the evidence against them.

use serde::{Deserialize, Serialize};

/// A source line, with the evidence against it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    /// The path, as the user gave it.
    pub file: String,
    /// The line number, from 1.
    pub line: u32,
    /// The source text of the line.
    pub text: String,
    /// By descending strength.
    #[serde(rename = "clues")]
    pub evidence: Vec<Evidence>,
}

/// One piece of evidence against a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Evidence {
    /// With the line replaced by `edited`, the solution passes all `failing` and all `passing` inputs.
    #[serde(rename = "mends")]
    Fix { edited: String, failing: u64, passing: u64 },
    /// With the statement `inserted` at the line, the solution passes all `failing` and all `passing` inputs.
    Insertion { inserted: String, failing: u64, passing: u64 },
    /// With some edit of the line, it passes `fixed` of the `failing` inputs. The edit is not offered, as it
    /// fails another input or was not tried on all.
    #[serde(rename = "mends-some")]
    PartialFix {
        /// Empty, except in findings of release 0.2.0.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        edited: String,
        #[serde(rename = "mended")]
        fixed: u64,
        failing: u64,
    },
    /// Larger sizes or wider types on this line and some others together fix the failure.
    #[serde(rename = "mends-with-others")]
    MultiLineFix,
    /// The line defines a constant that is used on this other line, where changing it by one fixes the failure.
    #[serde(rename = "defines-used-at")]
    ConstantUsedAt(u32),
    /// The line is the innermost frame of a crash or an exception.
    #[serde(rename = "died")]
    CrashSite,
    /// The line is the innermost frame of the sanitizer report with this headline.
    Sanitizer(String),
    /// The line is an outer frame of a crash or a sanitizer report.
    Caller,
    /// The line declares or sizes the variable of this name, which a suspect line uses.
    Declares(String),
    /// The line assigns to the variable of this name, which a suspect line reads.
    Assigns(String),
    /// The line is a loop that was still executing after this many iterations, if they were counted.
    Loop(Option<u64>),
    /// The line is a recursive call.
    Recursion,
    /// `behaviour` occurs in `failing[0]` of `failing[1]` failing executions, and likewise for `passing`.
    #[serde(rename = "contrast")]
    Spectrum { behaviour: Behaviour, failing: [u64; 2], passing: [u64; 2] },
    /// The compiler's warning about the line.
    Warning(String),
}

/// A predicate on one line in one execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Behaviour {
    /// The line is executed.
    #[serde(rename = "runs")]
    Executes,
    /// The code that it guards is executed.
    Guards,
    /// The code that it guards is skipped.
    Skips,
    /// A particular branch reaches it.
    Branch,
    /// It is executed more than once.
    Repeats,
    /// It compares equal values.
    Equal,
    /// It compares a smaller value with a larger one.
    #[serde(rename = "below")]
    Less,
    /// It compares a larger value with a smaller one.
    #[serde(rename = "above")]
    Greater,
    /// Its execution count, or a compared value, is at least this.
    Reaches(u32),
}
