//! The schemas of the JSON documents about test data, and of errors. Searches store a
//! [`Summary`](crate::Summary) and findings a [`FindingRecord`](crate::FindingRecord).
//!
//! Each field name is a key that users depend on. Keys are written in declaration order, which is alphabetical.
#![allow(missing_docs, reason = "the fields mirror those of the result types")]

use karel_generator::Family;
use serde::{Deserialize, Serialize};

use crate::{Measure, SkippedFile};

/// `karel-error`: what `--json` prints when a command fails.
#[derive(Debug, Serialize, Deserialize)]
pub struct Error {
    pub error: String,
    pub format: String,
    pub version: u32,
}

/// `karel-validation`: the output of `karel validate --json`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Validation {
    pub files: Vec<ValidatedFile>,
    pub format: String,
    pub skipped: Vec<SkippedFile>,
    pub valid: bool,
    pub version: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ValidatedFile {
    pub column: Option<usize>,
    pub error: Option<String>,
    pub line: Option<usize>,
    pub name: String,
    pub valid: bool,
}

/// `karel-judging`: the output of `karel judge --json`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Judging {
    pub data: String,
    pub format: String,
    pub interrupted: bool,
    /// In MiB.
    pub memory_limit: u64,
    pub problems: Vec<TestProblem>,
    pub skipped: Vec<SkippedFile>,
    pub skipped_solutions: Vec<SkippedFile>,
    pub solutions: Vec<JudgedSolution>,
    /// In seconds.
    pub time_limit: f64,
    pub version: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TestProblem {
    pub detail: String,
    pub kind: String,
    pub test: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct JudgedSolution {
    pub author: Option<String>,
    pub first_failure: Option<String>,
    pub message: Option<String>,
    pub name: String,
    pub not_run: Vec<String>,
    pub passed: usize,
    pub tests: Vec<TestResult>,
    pub toolchain: Option<String>,
    pub verdict: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub memory_mib: f64,
    pub message: Option<String>,
    #[serde(default)]
    pub mismatch: Option<OutputMismatch>,
    pub name: String,
    pub seconds: f64,
    pub unrepeated: Option<String>,
    pub verdict: String,
}

/// The first wrong answer on one test. `run` counts from 1.
#[derive(Debug, Serialize, Deserialize)]
pub struct OutputMismatch {
    pub expected: Option<String>,
    pub printed: Option<String>,
    pub run: Option<usize>,
}

/// `karel-grade`: the output of `karel grade --json`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Grade {
    pub data: String,
    pub extremes: Vec<MeasureMaximum>,
    pub faults: Vec<FaultResult>,
    pub files: usize,
    pub format: String,
    pub inf_runs: u64,
    pub interrupted: bool,
    /// Present with `--mutants`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mutation: Option<Vec<Mutation>>,
    pub problems: Vec<TestProblem>,
    pub runs: u64,
    pub skipped: Vec<SkippedFile>,
    pub skipped_solutions: Vec<SkippedFile>,
    pub solutions: Vec<GradedSolution>,
    pub survivors: Vec<Survivor>,
    pub tests: Vec<String>,
    pub unsaved: Option<String>,
    pub version: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Mutation {
    pub killed: usize,
    pub name: String,
    pub survivors: Vec<SurvivingMutant>,
    pub total: usize,
    pub unresolved: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SurvivingMutant {
    pub edited: String,
    pub file: String,
    pub input: String,
    pub line: u32,
    pub original: String,
    pub source: String,
    pub verdict: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct MeasureMaximum {
    pub ceiling: Option<u64>,
    pub family: Family,
    pub log10: f64,
    pub measure: Measure,
    pub percent_of_ceiling: Option<f64>,
    /// Formatted, since it may have hundreds of digits.
    pub reached: String,
    pub test: String,
    pub unit: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct FaultResult {
    pub cause: String,
    pub name: String,
    pub verdicts: Vec<Option<String>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GradedSolution {
    pub message: Option<String>,
    pub name: String,
    pub not_run: Vec<String>,
    pub verdict: String,
    pub verdicts: Vec<Option<String>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Survivor {
    pub cause: Option<String>,
    pub input: Option<String>,
    pub name: String,
}

/// `karel-manifest`: the `manifest.json` of a package, which says how to regenerate each file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub command: String,
    pub format: String,
    /// The version of `karel`.
    pub karel: String,
    /// In MiB.
    pub memory_limit: u64,
    pub seed: u64,
    pub solutions: Vec<String>,
    /// In MiB.
    pub stack_limit: Option<u64>,
    pub tests: Vec<ManifestTest>,
    /// In seconds.
    pub time_limit: f64,
    pub version: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ManifestTest {
    pub answer: String,
    pub answer_command: String,
    pub call_depth: u32,
    pub description: String,
    pub input: String,
    pub input_command: Option<String>,
}
