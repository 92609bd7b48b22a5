//! The arguments of the commands about test data.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, value_parser};
use karel_model::Subtask;
use karel_runner::{Host, Monitor};
use karel_testdata::JudgeOptions;
use karel_testdata::package::Format;

use super::bounds::BoundArguments;
use super::options::{JobArguments, LimitArguments, OutputArguments, create_enum_parser};

#[derive(Args)]
pub struct ValidateArguments {
    /// Inputs, or directories or zip files of tests
    #[arg(default_value = "-")]
    pub files: Vec<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub bounds: BoundArguments,
}

#[derive(Args)]
pub struct JudgeArguments {
    /// A problem package, or a directory or zip file of tests
    pub data: PathBuf,
    /// Source files, executables, or directories or zip files of them
    #[arg(value_name = "SOLUTION", required_unless_present = "command")]
    pub solutions: Vec<PathBuf>,
    /// Or any command, which reads standard input and writes standard output
    #[arg(last = true)]
    pub command: Vec<OsString>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Print the table as CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Also write the result as a page
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    /// Write a page for each author into this directory, with the shrunk first failure and its suspect lines
    #[arg(long, value_name = "DIR")]
    pub feedback: Option<PathBuf>,
    #[command(flatten)]
    pub execution: ExecutionArguments,
}

#[derive(Args)]
pub struct GradeArguments {
    /// A problem package, or a directory or zip file of tests
    pub data: PathBuf,
    /// Solutions, or directories of them, to run on every test
    #[arg(value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// Stress each solution that passes every test, to find a test that it fails
    #[arg(long)]
    pub stress: bool,
    /// Mutate each solution that passes every test, and show the wrong mutants that pass too
    #[arg(long, requires = "solutions")]
    pub mutants: bool,
    /// Also write the grade as a page
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    /// The seed of the search for suggested tests
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub output: OutputArguments,
    #[command(flatten)]
    pub execution: ExecutionArguments,
}

#[derive(Args)]
pub struct PackageArguments {
    /// A new or empty directory, or a new .zip file
    #[arg(value_name = "DIR")]
    pub destination: PathBuf,
    /// Wrong solutions of your own, or directories of them. Tests are added until each fails
    #[arg(value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// A correct solution of your own. It must pass, and is filed under accepted/. May be repeated
    #[arg(long, value_name = "SOLUTION")]
    pub accepted: Vec<PathBuf>,
    /// Add tests that kill the mutants of each accepted solution
    #[arg(long, requires = "accepted")]
    pub mutants: bool,
    /// A scored group with tests of its own, such as 30:procedures=0,rows=10. May be repeated
    #[arg(long = "subtask", value_name = "POINTS[:MEASURE=N,...]")]
    pub subtasks: Vec<Subtask>,
    /// The layout [default: legacy, or domjudge for a path that ends in .zip]
    #[arg(long, value_parser = create_enum_parser::<Format>())]
    pub format: Option<Format>,
    /// The same seed gives the same tests [default: random, and printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Keep only the strongest N tests, including the samples, or N of each subtask
    #[arg(long = "tests", value_name = "N", value_parser = value_parser!(u16).range(3..))]
    pub max_tests: Option<u16>,
    #[command(flatten)]
    pub execution: ExecutionArguments,
    #[command(flatten)]
    pub bounds: BoundArguments,
}

#[derive(Args)]
pub struct ExecutionArguments {
    /// Run every test, even on a solution that keeps exceeding the time limit
    #[arg(long)]
    all_tests: bool,
    #[command(flatten)]
    jobs: JobArguments,
    #[command(flatten)]
    limits: LimitArguments,
}

impl ExecutionArguments {
    pub fn to_options(&self) -> JudgeOptions {
        JudgeOptions { runs_all_tests: self.all_tests }
    }

    /// Makes `mib` the memory limit, unless one was given.
    pub fn set_default_memory_limit(&mut self, mib: u64) {
        self.limits.memory_limit.get_or_insert(mib);
    }

    pub fn get_job_count(&self) -> NonZeroUsize {
        self.jobs.get_count()
    }

    /// Returns the host of solutions that cannot read `protected_paths`.
    pub fn create_host<'a>(
        &self,
        protected_paths: impl IntoIterator<Item = &'a PathBuf>,
        monitor: &dyn Monitor,
    ) -> Host {
        self.limits.create_host(self.get_job_count(), protected_paths, monitor)
    }
}
