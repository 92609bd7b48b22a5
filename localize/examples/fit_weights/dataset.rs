//! The training faults, and the observations on each, which are collected once and then cached.

use std::fs;
use std::num::NonZeroUsize;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use karel_generator::shrink_case;
use karel_language::Case;
use karel_localize::{Observations, collect_observations};
use karel_model::{Finding, FindingKind, Limits, Verdict};
use karel_mutation::{Program, apply_mutants, generate_pool};
use karel_oracle::{create_minimal_case, create_test, find_subruns};
use karel_runner::{
    Control, Deadline, Executor, Host, Instrumentation, LaunchMode, Monitor, Quiet, Sandbox, Solution, Submission,
    Timeouts,
};
use serde::{Deserialize, Serialize};

/// The mechanical mutants of each solution that stand for the simple slips which the written faults lack.
const MECHANICAL_FAULT_COUNT: usize = 3;
const MECHANICAL_KIND: &str = "mechanical";

/// A fault with what localization observed of it.
#[derive(Serialize, Deserialize)]
pub struct Example {
    pub solution: String,
    pub name: String,
    pub kind: String,
    pub extension: String,
    pub faulty_lines: Vec<u32>,
    pub observations: Observations,
}

impl Example {
    pub fn is_mechanical(&self) -> bool {
        self.kind == MECHANICAL_KIND
    }
}

#[derive(Deserialize)]
struct Fault {
    name: String,
    kind: String,
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
struct Edit {
    line: u32,
    faulty: String,
}

/// A clock that runs slower than time, for a machine that has other work.
struct SlowClock {
    start: Instant,
    slowdown: u32,
}

impl Monitor for SlowClock {
    fn now(&self) -> Instant {
        self.start + self.start.elapsed() / self.slowdown
    }
}

/// Collects the observations on the faults under `training_directory` that are not yet in `cache_directory`.
pub fn collect_examples(training_directory: &Path, cache_directory: &Path, slowdown: u32) -> Result<()> {
    let clock = SlowClock { start: Instant::now(), slowdown };
    let host =
        Arc::new(Host::new(Limits::default(), Sandbox::detect(), NonZeroUsize::new(2).context("2 is not 0")?, &Quiet));
    let directories = list_paths(training_directory)?;
    // The first fault of each solution, and then the second of each, so that an interrupted collection is a fair sample.
    for round in 0..20 {
        for directory in &directories {
            let is_source = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == "solution" || stem == "Main");
            let source_path = list_paths(directory)?.into_iter().find(is_source).context("a solution has no source")?;
            let solution = directory.file_name().unwrap_or_default().display().to_string();
            // Creating the directory claims the fault, so that several collections can run at once.
            let example_directory = cache_directory.join(format!("{solution}-{round}"));
            if fs::create_dir(&example_directory).is_err() {
                continue;
            }
            let build = |path: &Path| Solution::build(Submission::read_file(path, host.sandbox)?, host.clone(), &Quiet);
            let faults: Vec<Fault> = serde_json::from_slice(&fs::read(directory.join("faults.json"))?)?;
            let (name, kind, text, faulty_lines, inputs) = match faults.get(round) {
                Some(Fault { name, kind, edits }) => {
                    let witness = karel_language::read(&fs::read(directory.join(format!("witnesses/{name}.in")))?)?;
                    let text = apply_edits(&fs::read_to_string(&source_path)?, edits);
                    (name.clone(), kind.clone(), text, edits.iter().map(|edit| edit.line).collect(), vec![witness])
                }
                None if round < faults.len() + MECHANICAL_FAULT_COUNT => {
                    let (text, line) = create_mechanical_fault(&build(&source_path)?, round)?;
                    (
                        format!("mutant-{round}"),
                        MECHANICAL_KIND.to_owned(),
                        text,
                        vec![line],
                        generate_pool(1).take(40).collect(),
                    )
                }
                None => continue,
            };
            let faulty_path = example_directory.join(source_path.file_name().unwrap_or_default());
            fs::write(&faulty_path, &text)?;
            let Ok(faulty) = build(&faulty_path) else { continue };
            let Some(finding) = inputs.iter().find_map(|input| create_finding(&faulty, input, &clock)) else {
                continue;
            };
            let deadline = Deadline::after(Timeouts::LOCALIZATION, &clock);
            let observations = collect_observations(&faulty, &finding, deadline, &clock);
            println!(
                "{solution}/{name}: {} on {} bytes, {:.1?}",
                finding.kind,
                finding.input.to_string().len(),
                deadline.elapsed()
            );
            let extension = source_path.extension().unwrap_or_default().display().to_string();
            let example = Example { solution, name, kind, extension, faulty_lines, observations };
            fs::write(example_directory.join("example.json"), serde_json::to_vec(&example)?)?;
        }
    }
    Ok(())
}

pub fn load_examples(cache_directory: &Path) -> Result<Vec<Example>> {
    let files =
        list_paths(cache_directory)?.into_iter().filter_map(|directory| fs::read(directory.join("example.json")).ok());
    files.map(|bytes| Ok(serde_json::from_slice(&bytes)?)).collect()
}

fn list_paths(directory: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(directory).with_context(|| format!("cannot list {}", directory.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn apply_edits(text: &str, edits: &[Edit]) -> String {
    let edit_line = |(line, number): (&str, u32)| match edits.iter().find(|edit| edit.line == number) {
        Some(edit) => format!("{}{}\n", &line[..line.len() - line.trim_start().len()], edit.faulty),
        None => format!("{line}\n"),
    };
    text.lines().zip(1..).map(edit_line).collect()
}

/// The text of a mutant of `correct` that `seed` selects among those that replace one token, and its line.
fn create_mechanical_fault(correct: &Solution, seed: usize) -> Result<(String, u32)> {
    let deadline = Deadline::after(Timeouts::LOCALIZATION * 10, &Quiet);
    let program = Program::parse(correct, deadline).context("a solution has no grammar")?;
    let mut mutants = program.generate_mutants(deadline);
    mutants.retain(|mutant| {
        !mutant.operator.adds_capacity()
            && [&mutant.before, &mutant.after].iter().all(|it| (1..20).contains(&it.len()) && !it.contains([' ', ';']))
    });
    let mutant = &mutants[seed * 7919 % mutants.len()];
    Ok((apply_mutants(&program.trees[0], [mutant]), mutant.line))
}

/// A quick stand-in for triage: it takes a second for a timeout, and shrinks for two.
fn create_finding(solution: &Solution, input: &Case, monitor: &dyn Monitor) -> Option<Finding> {
    solution.calibrate(&create_test(&create_minimal_case()), monitor).ok()?;
    [Instrumentation::Plain, Instrumentation::Sanitizers].into_iter().find_map(|instrumentation| {
        solution.prepare_build(instrumentation, &|_| Control::Continue).ok().filter(|&is_built| is_built)?;
        let mut executor = Executor::new(solution, instrumentation, monitor);
        let mut execute = |case: &Case, mode, timeout| executor.execute_within(&create_test(case), mode, timeout).ok();
        let first = execute(input, LaunchMode::ForkServer, Duration::from_secs(1))?;
        let (verdict, deadline) = (first.verdict()?, Deadline::after(Duration::from_secs(2), monitor));
        let timeout = solution.timeouts().hang_timeout().max(if verdict == Verdict::TimeLimit {
            Duration::ZERO
        } else {
            2 * first.execution.time
        });
        let (Continue(shrunk) | Break(shrunk)) = shrink_case(input, find_subruns, |case| match deadline.is_expired() {
            true => Break(()),
            false => {
                Continue(execute(case, LaunchMode::ForkServer, timeout).is_some_and(|it| it.verdict() == Some(verdict)))
            }
        });
        let stderr = execute(&shrunk, LaunchMode::NewProcess, 4 * timeout)?.execution.stderr;
        Some(Finding {
            stderr,
            ..Finding::new(solution.name(), FindingKind::Verdict(verdict), shrunk, input.clone(), None)
        })
    })
}
