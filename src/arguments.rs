//! The command line.

mod bounds;
pub mod data;
pub mod options;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use karel_generator::{Ending, Family};
use karel_model::{Measure, Verdict};
use karel_oracle::Fault;

use bounds::BoundArguments;
use options::{
    FamilyArguments, LimitArguments, OutputArguments, SearchArguments, SolutionArguments, create_enum_parser,
    create_fault_parser, create_verdict_parser, parse_board_size,
};

/// Differential fuzzing and verification for Karel the Robot (ICPC World Finals 2019, problem I)
#[derive(Parser)]
#[command(
    name = "karel",
    version,
    max_term_width = 110,
    after_help = "\
Example:\n  karel stress solution.cpp\n\n\
A missing FILE, or `-`, is standard input.\n\
Exit status: 0 nothing wrong, 1 something found, 2 the job could not be done."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

// Only the chosen command's options are built, which keeps `karel solve` quick to start.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Find an input on which a solution fails, and shrink it
    #[command(
        after_help = "Examples:\n  karel stress solution.cpp\n  karel stress submissions --like contest\n  karel stress --time 60 -- pypy3 solution.py"
    )]
    Stress(StressArguments),
    /// Shrink a failing input that you already have
    #[command(after_help = "Example:\n  karel shrink failing.in solution.cpp")]
    Shrink(ShrinkArguments),
    /// Print the answers, as a contest solution does
    #[command(after_help = "Example:\n  karel solve case.in")]
    Solve(SolveArguments),
    /// Show what each run does, and why an `inf` never ends
    #[command(after_help = "Example:\n  karel explain case.in --html case.html")]
    Explain(ExplainArguments),
    /// Check inputs against the contest's rules
    #[command(after_help = "Examples:\n  karel validate case.in\n  karel validate data")]
    Validate(data::ValidateArguments),
    /// Print one input
    #[command(
        after_help = "Examples:\n  karel gen --list\n  karel gen --family depth --size 5000 --ending halts --seed 1"
    )]
    Gen(GenArguments),
    /// Write judge data as a problem package
    #[command(after_help = "Examples:\n  karel package karel\n  karel package karel.zip --format domjudge wrong.cpp")]
    Package(data::PackageArguments),
    /// Check test data, and show which faults and solutions it detects
    #[command(after_help = "Example:\n  karel grade data wrong.cpp --html grade.html")]
    Grade(data::GradeArguments),
    /// Run solutions on given tests, and give each a verdict
    #[command(
        after_help = "Examples:\n  karel judge data solution.cpp\n  karel judge data.zip submissions --csv > marks.csv"
    )]
    Judge(data::JudgeArguments),
    /// Print a certificate of the answers
    #[command(after_help = "Example:\n  karel prove case.in > case.cert")]
    Prove {
        /// The input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Check a certificate, and print the answers that it proves
    #[command(after_help = "Example:\n  karel check case.in case.cert")]
    Check {
        /// The input
        file: PathBuf,
        /// Its certificate
        #[arg(default_value = "-")]
        certificate: PathBuf,
    },
    /// Check the three engines against each other
    #[command(after_help = "Examples:\n  karel fuzz\n  karel fuzz --fault until-period-2")]
    Fuzz(FuzzArguments),
    /// Check every case up to a size
    #[command(after_help = "Examples:\n  karel exhaust\n  karel exhaust --commands 2 solution.cpp")]
    Exhaust(ExhaustArguments),
    /// Combine the results of shards
    #[command(after_help = "Example:\n  karel merge shard-1 shard-2")]
    Merge {
        /// Directories that shards were given as --out
        #[arg(required = true, value_name = "DIR")]
        directories: Vec<PathBuf>,
        /// Print the result as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  karel completions bash > ~/.local/share/bash-completion/completions/karel")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct StressArguments {
    /// Source files, executables, or directories or zip files of them
    #[arg(value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// Or any command, which reads standard input and writes standard output
    #[arg(last = true)]
    pub command: Vec<OsString>,
    #[command(flatten)]
    pub families: FamilyArguments,
    /// Search past failures with these verdicts
    #[arg(long, value_name = "VERDICT", value_delimiter = ',', value_parser = create_verdict_parser())]
    pub ignore: Vec<Verdict>,
    /// Seed the mutation stage with the inputs in this directory, and add new ones to it
    #[arg(long, value_name = "DIR", conflicts_with = "cases")]
    pub corpus: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchArguments,
    #[command(flatten)]
    pub limits: LimitArguments,
    #[command(flatten)]
    pub bounds: BoundArguments,
}

#[derive(Args)]
pub struct ShrinkArguments {
    /// An input on which the solution fails
    pub file: PathBuf,
    #[command(flatten)]
    pub solution: SolutionArguments,
    #[command(flatten)]
    pub output: OutputArguments,
    #[command(flatten)]
    pub limits: LimitArguments,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Engine {
    /// The memoized interpreter
    Memo,
    /// The bottom-up least fixpoint
    Fixpoint,
    /// One step at a time, until the run halts, repeats or is out of fuel
    Step,
}

#[derive(Args)]
pub struct SolveArguments {
    /// The input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Which engine answers
    #[arg(long, value_enum, default_value_t = Engine::Memo)]
    pub engine: Engine,
    /// Steps that the stepper may take in each run
    #[arg(long, value_name = "STEPS", default_value_t = 100_000_000)]
    pub fuel: u64,
}

#[derive(Args)]
pub struct ExplainArguments {
    /// The input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// List each call and loop with its pose before and after, to compare with debug prints
    #[arg(long)]
    pub trace: bool,
    /// Also write a page that plays the runs
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
pub struct GenArguments {
    /// The kind of input
    #[arg(long, value_name = "NAME", default_value = "small", value_parser = create_enum_parser::<Family>(), hide_possible_values = true)]
    pub family: Family,
    /// List the families
    #[arg(long, exclusive = true)]
    pub list: bool,
    /// The same seed gives the same input [default: random, and printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The index of the case for this seed
    #[arg(long = "case", value_name = "K", default_value_t = 0)]
    pub case_index: u64,
    /// In the family's own unit [default: at or near the largest]
    #[arg(long, value_name = "N")]
    pub size: Option<usize>,
    /// Which variant of a constructed family [default: halts]
    #[arg(long, value_parser = create_enum_parser::<Ending>())]
    pub ending: Option<Ending>,
    /// Then mutate the input to raise this measure
    #[arg(long, value_name = "MEASURE", value_parser = create_enum_parser::<Measure>())]
    pub maximize: Option<Measure>,
    /// Mutations to try
    #[arg(long = "tries", value_name = "N", default_value_t = 5000, requires = "maximize")]
    pub iterations: u64,
    /// Print the input that a cargo-fuzz target makes of this crash artifact
    #[arg(long, value_name = "FILE", exclusive = true)]
    pub artifact: Option<PathBuf>,
    #[command(flatten)]
    pub bounds: BoundArguments,
}

#[derive(Args)]
pub struct FuzzArguments {
    /// Inject a known fault, to see what a finding looks like
    #[arg(long, value_name = "NAME", value_parser = create_fault_parser(), hide_possible_values = true)]
    pub fault: Option<&'static Fault>,
    /// List the known faults
    #[arg(long, exclusive = true)]
    pub list_faults: bool,
    #[command(flatten)]
    pub families: FamilyArguments,
    /// Try only this input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["family", "skip_family", "shard"])]
    pub input: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchArguments,
}

#[derive(Args)]
pub struct ExhaustArguments {
    #[command(flatten)]
    pub solution: SolutionArguments,
    /// Check a known fault, not the engines
    #[arg(long, value_name = "NAME", value_parser = create_fault_parser(), hide_possible_values = true, conflicts_with_all = ["solution", "command"])]
    pub fault: Option<&'static Fault>,
    /// Maximum number of procedures
    #[arg(long = "procedures", value_name = "N", default_value_t = 3)]
    pub max_procedures: usize,
    /// Maximum total number of commands [default: 4, or 3 for a solution]
    #[arg(long = "commands", value_name = "N")]
    pub max_commands: Option<usize>,
    /// Maximum board size, in either orientation
    #[arg(long, value_name = "RxC", default_value = "2x2", value_parser = parse_board_size)]
    pub board: (usize, usize),
    #[command(flatten)]
    pub search: SearchArguments,
    #[command(flatten)]
    pub limits: LimitArguments,
}
