//! Attributing the failure of a finding to the runs of its input.

use std::collections::BTreeMap;

use karel_language::Answer;

use crate::{Finding, FindingKind, PrintedAnswer, compare_output};

/// The expected answers of a case, compared with the output of a finding if there is one.
pub struct AnswerComparison<'a> {
    /// The expected answer of each run.
    pub expected: &'a [Answer],
    /// The finding whose output is compared.
    pub finding: Option<&'a Finding>,
    /// The printed answer at each mismatching index. Index `expected.len()` is extra output.
    mismatches: BTreeMap<usize, Option<PrintedAnswer>>,
}

impl<'a> AnswerComparison<'a> {
    /// Compares the output of `finding` with `expected`.
    pub fn new(expected: &'a [Answer], finding: Option<&'a Finding>) -> Self {
        let mismatches = finding.iter().flat_map(|finding| compare_output(&finding.stdout, expected));
        Self { expected, finding, mismatches: mismatches.take_while(|&(index, _)| index <= expected.len()).collect() }
    }

    /// Every run index: first the failing run, then those with a wrong answer, then the rest.
    pub fn sort_runs_by_relevance(&self) -> Vec<usize> {
        let mut runs: Vec<usize> = (0..self.expected.len()).collect();
        runs.sort_by_key(|&run| (self.get_failing_run() != Some(run), !self.is_run_wrong(run)));
        runs
    }

    /// The index of the finding's failing run, unless only extra output is wrong.
    pub fn get_failing_run(&self) -> Option<usize> {
        self.finding?.run.filter(|&run| run < self.expected.len() && !self.has_only_extra_output())
    }

    /// Whether the verdict is about the output, although every answer in it is correct.
    pub fn has_only_extra_output(&self) -> bool {
        self.is_wrong_answer() && self.mismatches.keys().eq([&self.expected.len()])
    }

    /// Whether the answer at `index` of the output is wrong, missing or surplus.
    pub fn has_mismatch(&self, index: usize) -> bool {
        self.mismatches.contains_key(&index)
    }

    /// Whether the failure is attributed to `run`. A crash or a hang loses buffered output, even
    /// in the middle of an answer, so a missing or truncated answer does not count.
    pub fn is_run_wrong(&self, run: usize) -> bool {
        match self.mismatches.get(&run) {
            _ if self.get_failing_run() == Some(run) => true,
            Some(Some(PrintedAnswer::Inf | PrintedAnswer::Pose(_))) => true,
            Some(Some(PrintedAnswer::Other(_))) => self.is_wrong_answer(),
            Some(None) | None => false,
        }
    }

    fn is_wrong_answer(&self) -> bool {
        self.finding
            .is_some_and(|finding| matches!(finding.kind, FindingKind::Verdict(verdict) if verdict.is_wrong_answer()))
    }
}
