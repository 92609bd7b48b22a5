//! Groups of options that several commands share, and the parsers of their values.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use karel_generator::Family;
use karel_harness::{Families, SearchOptions};
use karel_model::{Limits, Shard, Verdict};
use karel_oracle::{FAULTS, Fault};
use karel_runner::Monitor;
use karel_runner::{Host, Sandbox, Submission};
use strum::VariantArray;

/// Returns a parser for the name of one of the `items`. The names also appear in completions and suggestions.
fn create_name_parser<T: Sync>(
    items: &'static [T],
    get_name: fn(&T) -> &'static str,
) -> impl TypedValueParser<Value = &'static T> {
    let find = move |text: String| items.iter().find(|item| get_name(item) == text).expect("only listed names pass");
    PossibleValuesParser::new(items.iter().map(get_name)).map(find)
}

/// Returns a parser for the name of a variant of `T`.
pub fn create_enum_parser<T: VariantArray + Copy + Send + Sync + Into<&'static str>>()
-> impl TypedValueParser<Value = T> {
    create_name_parser(T::VARIANTS, |&value| value.into()).map(|&value| value)
}

/// Returns a parser for a verdict as it is printed, or with a dash for its space.
pub fn create_verdict_parser() -> impl TypedValueParser<Value = Verdict> {
    let to_dashed = |verdict: &Verdict| verdict.to_string().replace(' ', "-");
    let to_possible_value = |verdict: &Verdict| PossibleValue::new(to_dashed(verdict)).alias(verdict.to_string());
    let find =
        move |text: String| Verdict::VARIANTS.iter().find(|verdict| to_dashed(verdict) == text.replace(' ', "-"));
    PossibleValuesParser::new(Verdict::VARIANTS.iter().map(to_possible_value))
        .map(move |text| *find(text).expect("it is listed"))
}

pub fn create_fault_parser() -> impl TypedValueParser<Value = &'static Fault> {
    create_name_parser(FAULTS, |fault| fault.name)
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a positive number of seconds")
}

pub fn parse_board_size(text: &str) -> Result<(usize, usize), &'static str> {
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(rows, columns)| Some((rows.parse().ok()?, columns.parse().ok()?)));
    size.ok_or("expected ROWSxCOLUMNS, such as 2x3")
}

/// Returns a random seed that is short enough to type, and exact in any JSON reader.
pub fn generate_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

#[derive(Args)]
pub struct JobArguments {
    /// How many cases to try at once [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl JobArguments {
    pub fn get_count(&self) -> NonZeroUsize {
        let job_count = self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into()));
        job_count.unwrap_or_else(|| SearchOptions::new(0).jobs)
    }
}

#[derive(Args)]
pub struct FamilyArguments {
    /// Try only these families (see `karel gen --list`)
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = create_enum_parser::<Family>(), hide_possible_values = true)]
    family: Vec<Family>,
    /// Exclude these families
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = create_enum_parser::<Family>(), hide_possible_values = true)]
    skip_family: Vec<Family>,
}

impl FamilyArguments {
    pub fn to_families(&self) -> anyhow::Result<Families> {
        let included = if self.family.is_empty() { Family::ALL } else { &self.family };
        let families = Families::only(included.iter().copied().filter(|family| !self.skip_family.contains(family)));
        ensure!(families.iter().next().is_some(), "--skip-family leaves no family to try");
        Ok(families)
    }
}

#[derive(Args)]
pub struct OutputArguments {
    /// The output directory for findings. Nothing in it is overwritten
    #[arg(long = "out", value_name = "DIR", default_value = SearchOptions::DEFAULT_OUTPUT_DIRECTORY)]
    pub output_directory: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArguments {
    /// Case k depends only on the seed and k [default: random, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Start no case after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Try the first N cases, counted over all shards
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Run only part I of N, and save its result for `karel merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Continue until there are this many distinct findings
    #[arg(long, value_name = "N", default_value = "1")]
    max_findings: NonZeroUsize,
    #[command(flatten)]
    jobs: JobArguments,
    #[command(flatten)]
    pub output: OutputArguments,
}

impl SearchArguments {
    /// Returns the options of a search whose cases do not depend on a seed.
    pub fn to_unseeded_options(&self) -> SearchOptions {
        let Self { time, cases, shard, max_findings, .. } = *self;
        SearchOptions {
            time,
            cases,
            shard,
            max_findings,
            output_directory: self.output.output_directory.clone(),
            jobs: self.jobs.get_count(),
            ..SearchOptions::new(self.seed.unwrap_or(0))
        }
    }

    pub fn to_options(&self) -> anyhow::Result<SearchOptions> {
        if self.shard.is_some() && self.seed.is_none() {
            bail!("--shard needs --seed, the same for every shard");
        }
        Ok(SearchOptions { seed: self.seed.unwrap_or_else(generate_seed), ..self.to_unseeded_options() })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits of a solution")]
pub struct LimitArguments {
    /// CPU time for one input
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    time_limit: Duration,
    /// Resident memory [default: 2048, or in a package the most that its judge allows]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..=1 << 24))]
    pub memory_limit: Option<u64>,
    /// Stack [default: as judges give it: up to the memory limit, and 64 MiB in Java]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..=1 << 24).try_map(check_stack_limit))]
    stack_limit: Option<u64>,
    /// Run solutions with your own rights: your files, environment and network
    #[arg(long)]
    no_sandbox: bool,
    /// More languages, or other commands for ours, in the format of problemtools' languages.yaml
    #[arg(long, value_name = "FILE")]
    languages: Option<PathBuf>,
}

fn check_stack_limit(mib: u64) -> Result<u64, String> {
    match karel_runner::LINKED_STACK_MIB {
        Some(linked_mib) => {
            Err(format!("on this system the stack is set by linking, and sources get {linked_mib} MiB"))
        }
        None => Ok(mib),
    }
}

impl LimitArguments {
    /// Returns the host for at most `max_jobs` executions at once, none of which can read `protected_paths`.
    pub fn create_host<'a>(
        &self,
        max_jobs: NonZeroUsize,
        protected_paths: impl IntoIterator<Item = &'a PathBuf>,
        monitor: &dyn Monitor,
    ) -> Host {
        let memory_mib = self.memory_limit.unwrap_or(Limits::default().memory_mib);
        let limits = Limits { time: self.time_limit, memory_mib, stack_mib: self.stack_limit };
        let mut host = Host::new(limits, self.select_sandbox(), max_jobs, monitor);
        host.protected_paths.extend(protected_paths.into_iter().cloned());
        if host.sandbox.is_enabled()
            && let Some(cache) = karel_runner::BuildCache::open_default()
        {
            host.set_build_cache(cache);
        }
        host
    }

    fn select_sandbox(&self) -> Sandbox {
        if self.no_sandbox { Sandbox::Disabled } else { Sandbox::detect() }
    }
}

#[derive(Args)]
pub struct SolutionArguments {
    /// A source file, an executable, or a directory or zip file with one program
    #[arg(conflicts_with = "command")]
    solution: Option<PathBuf>,
    /// Or any command, which reads standard input and writes standard output
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl SolutionArguments {
    pub fn new(solution: Option<PathBuf>, command: Vec<OsString>) -> Self {
        Self { solution, command }
    }

    pub fn is_given(&self) -> bool {
        self.solution.is_some() || !self.command.is_empty()
    }

    /// Takes the snapshot of the solution.
    pub fn read_submission(&self, sandbox: Sandbox) -> anyhow::Result<Submission> {
        ensure!(self.is_given(), "give a SOLUTION, or a command after `--`");
        Ok(match &self.solution {
            Some(path) => Submission::read_file(path, sandbox)?,
            None => Submission::from_command(&self.command)?,
        })
    }
}
