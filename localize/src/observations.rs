//! Everything that was observed about one failure. It is serializable, so that weights can be fitted offline.

use std::collections::BTreeMap;

use karel_model::{DiagnosticKind, LocalizationObstacle};
use karel_mutation::{LineOutline, Operator, Reach};
use serde::{Deserialize, Serialize};

/// The frames after the first that are suspects.
const CALLER_COUNT: usize = 2;

/// A line of one of a solution's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Line {
    /// The index of the file.
    pub file: usize,
    /// From 1.
    pub number: u32,
}

/// The input of the ranking.
#[derive(Default, Serialize, Deserialize)]
pub struct Observations {
    /// For each file, the outline of each line.
    pub(crate) outlines: Vec<BTreeMap<u32, LineOutline>>,
    /// For each site of the schema, its first line.
    pub(crate) site_lines: Vec<Line>,
    /// The first is the failing input's.
    pub(crate) executions: Vec<ProbedExecution>,
    /// Whether the failing input did not end within its fuel.
    pub(crate) is_hang: bool,
    /// Whether the failing input is too small to exceed a bound.
    pub(crate) is_input_tiny: bool,
    pub(crate) trials: Vec<Trial>,
    /// The lines with a type that could be wider or a size that could be larger.
    pub(crate) capacities: Vec<(Line, Operator)>,
    pub(crate) capacity_fix: Option<CapacityFix>,
    pub(crate) reports: Vec<Report>,
    pub(crate) warnings: Vec<LineWarning>,
    /// Why some observations are missing.
    pub(crate) obstacle: Option<LocalizationObstacle>,
}

/// An execution of the unmutated schema that passed, or that failed as the finding does.
#[derive(Serialize, Deserialize)]
pub struct ProbedExecution {
    pub fails: bool,
    pub reach: Reach,
}

/// A mutant that was executed on the failing input.
#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub line: Line,
    pub operator: Operator,
    /// The text that the mutant replaces.
    pub before: String,
    /// The edited line, or the inserted statement.
    pub edited: String,
    /// `None` if it still fails that input.
    pub screening: Option<Screening>,
}

/// How a mutant that passes the failing input does on a sample of the others.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Screening {
    /// Of the failing inputs, how many it passes, and how many were tried.
    pub fixed: [u64; 2],
    /// Of the passing inputs, how many it fails, and how many were tried.
    pub broken: [u64; 2],
    pub confirmation: Confirmation,
}

/// The result of an edit on all inputs.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Confirmation {
    Untried,
    Refuted,
    /// It passes them all: this many that the original fails, and this many that it passes.
    Confirmed {
        failing: u64,
        passing: u64,
    },
}

/// The fewest lines found whose wider types or larger sizes together make the failing input pass.
#[derive(Serialize, Deserialize)]
pub struct CapacityFix {
    /// Each with its edited text.
    pub lines: Vec<(Line, String)>,
    pub confirmation: Confirmation,
}

/// A crash or a sanitizer's report.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub kind: DiagnosticKind,
    pub headline: String,
    /// The frames in the solution's own files, innermost first.
    pub frames: Vec<Line>,
}

#[derive(Serialize, Deserialize)]
pub struct LineWarning {
    pub line: Line,
    pub message: String,
    /// Whether it implies undefined behaviour, or is a likely mistake.
    pub is_serious: bool,
}

impl Screening {
    /// Whether it passed every input of the sample.
    pub fn is_clean(&self) -> bool {
        self.fixed[0] == self.fixed[1] && self.broken[0] == 0
    }

    /// From 0 to 1: high if it fixes most failing inputs and breaks few passing ones.
    pub fn compute_score(&self) -> f64 {
        let get_ratio = |[count, total]: [u64; 2]| count as f64 / total.max(1) as f64;
        get_ratio(self.fixed) * (1.0 - get_ratio(self.broken)).powi(4)
    }
}

impl Confirmation {
    pub fn is_confirmed(self) -> bool {
        matches!(self, Self::Confirmed { .. })
    }
}

impl Report {
    /// The innermost frame, or the commonest one if the stack overflowed.
    pub fn find_first_frame(&self) -> Line {
        let count = |line: &&Line| self.frames.iter().filter(|frame| frame == line).count();
        *self.frames.iter().max_by_key(count).filter(|_| self.kind.is_recursion_overflow()).unwrap_or(&self.frames[0])
    }

    /// The next few frames.
    pub fn list_callers(&self) -> impl Iterator<Item = Line> {
        let first = self.find_first_frame();
        self.frames.iter().copied().filter(move |&frame| frame != first).take(CALLER_COUNT)
    }
}

impl Observations {
    /// The line that defines the constant whose use `trial` changes, if it changes one.
    pub(crate) fn find_mutated_constant(&self, trial: &Trial) -> Option<Line> {
        let uses = &self.get_outline(trial.line).filter(|_| trial.operator == Operator::Constant)?.uses;
        Some(Line { number: uses.iter().find(|variable| variable.name == trial.before)?.line, ..trial.line })
    }

    pub(crate) fn get_outline(&self, line: Line) -> Option<&LineOutline> {
        self.outlines.get(line.file)?.get(&line.number)
    }

    pub(crate) fn iter_outlines(&self) -> impl Iterator<Item = (Line, &LineOutline)> {
        let files = self.outlines.iter().enumerate();
        files.flat_map(|(file, outline)| outline.iter().map(move |(&number, facts)| (Line { file, number }, facts)))
    }

    /// The line that starts the branch or the loop around `line`.
    pub(crate) fn find_controller(&self, line: Line) -> Option<Line> {
        Some(Line { number: self.get_outline(line)?.controller?, ..line })
    }
}
