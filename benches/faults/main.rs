//! Scores a `karel` binary on faults in correct solutions. `README.md` describes the data and the parts.

mod dataset;
mod judge;
mod ochiai;
mod scores;

use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use serde_json::Value;
use strum::Display;

use dataset::{Fault, Language};
use judge::{Build, Judge, Test};
use scores::Outcome;

const BOUNDS: [&str; 6] = ["--max-rows", "20", "--max-columns", "20", "--max-procedures", "10"];

#[derive(Parser)]
struct Arguments {
    #[arg(value_enum, default_value_t = Part::Package)]
    part: Part,
    /// Only the faults whose name, kind or language contains one of these
    filters: Vec<String>,
    #[arg(long = "half", value_enum, value_delimiter = ',', default_value = "training")]
    halves: Vec<Half>,
    /// The binary to score
    #[arg(long, default_value = env!("CARGO_BIN_EXE_karel"))]
    karel: PathBuf,
    #[arg(long, default_value = "1")]
    seed: String,
    /// Keep to 20×20 boards and 10 procedures
    #[arg(long)]
    bounded: bool,
    /// Processor time for one input, in seconds
    #[arg(long, default_value_t = 10)]
    time_limit: u64,
    /// With `package`: list every test that kills a fault, not only the first
    #[arg(long)]
    matrix: bool,
    /// With `stress`: also rank the lines of C++ solutions by plain Ochiai
    #[arg(long)]
    ochiai: bool,
    /// The directory for builds and verdicts
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/faults"))]
    cache: PathBuf,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Check that each fault fails its witness, and that the correct solution passes it
    Witnesses,
    /// Judge each fault on the tests of `karel package`
    Package,
    /// Run `karel stress` on each fault
    Stress,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Display)]
#[strum(serialize_all = "lowercase")]
enum Half {
    Training,
    Test,
}

impl Arguments {
    fn selects_fault(&self, fault: &Fault) -> bool {
        let text = format!("{} {} {}", fault.name, fault.kind, fault.correct.language);
        self.filters.is_empty() || self.filters.iter().any(|filter| text.contains(filter))
    }

    /// Runs `karel` in `directory`, with the seed and the bounds after `arguments`, and returns its stdout.
    fn run_karel(&self, directory: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = Command::new(path::absolute(&self.karel)?)
            .args(arguments)
            .args(["--seed", &self.seed, "--time-limit", &self.time_limit.to_string()])
            .args(if self.bounded { &BOUNDS[..] } else { &[] })
            .current_dir(directory)
            .output()
            .with_context(|| format!("cannot start {}", self.karel.display()))?;
        let messages = [output.stdout.as_slice(), &output.stderr].concat();
        ensure!(matches!(output.status.code(), Some(0 | 1)), "karel failed: {}", String::from_utf8_lossy(&messages));
        Ok(output.stdout)
    }
}

fn check_witness(fault: &Fault, judge: &Judge) -> Result<Outcome> {
    let witness = Test::load(&fault.witness_path)?;
    let is_correct = judge.passes_test(&fault.correct, Build::Plain, &witness)?;
    let fails_plain = !judge.passes_test(&fault.faulty, Build::Plain, &witness)?;
    let fails_sanitized = !fails_plain
        && !judge.passes_test(&fault.faulty, Build::Sanitized, &witness)?
        && judge.passes_test(&fault.correct, Build::Sanitized, &witness)?;
    let detail = match (is_correct, fails_plain, fails_sanitized) {
        (false, ..) => "INVALID: the correct solution fails",
        (_, true, _) => "valid",
        (_, _, true) => "valid with sanitizers",
        _ => "INVALID: the faulty solution passes",
    };
    let columns = vec![is_correct && (fails_plain || fails_sanitized), fails_sanitized];
    Ok(Outcome { columns, detail: detail.to_owned() })
}

fn create_package(arguments: &Arguments, directory: &Path) -> Result<Vec<Test>> {
    arguments.run_karel(directory, &["package", ".", "--format", "plain"])?;
    let mut paths = fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    paths.sort();
    paths.iter().map(|path| Test::load(path)).collect()
}

fn judge_on_package(fault: &Fault, judge: &Judge, tests: &[Test], arguments: &Arguments) -> Result<Outcome> {
    let kills_fault = |test| -> Result<bool> {
        Ok(!judge.passes_test(&fault.faulty, Build::Plain, test)?
            && judge.passes_test(&fault.correct, Build::Plain, test)?)
    };
    let mut killing_tests = Vec::new();
    for test in tests {
        if (arguments.matrix || killing_tests.is_empty()) && kills_fault(test)? {
            killing_tests.push(&test.name[..]);
        }
    }
    if !killing_tests.is_empty() {
        return Ok(Outcome { columns: vec![true, true], detail: killing_tests.join(" ") });
    }
    let witness = Test::load(&fault.witness_path)?;
    let is_within_bounds = !arguments.bounded || {
        let mut command = Command::new(&arguments.karel);
        command.arg("validate").arg(&fault.witness_path).args(BOUNDS).output()?.status.success()
    };
    let (is_killable, detail) = match is_within_bounds {
        true if kills_fault(&witness)? => (true, "MISSED"),
        true => (false, "missed; the witness does not kill a plain build"),
        false => (false, "missed; the witness exceeds the bounds"),
    };
    Ok(Outcome { columns: vec![false, is_killable], detail: detail.to_owned() })
}

fn run_stress(fault: &Fault, judge: &Judge, arguments: &Arguments) -> Result<Outcome> {
    let temporary = tempfile::tempdir()?;
    let (directory, language) = (temporary.path(), fault.faulty.language);
    let source_path = fault.faulty.write_to(directory)?;
    let result: Value =
        serde_json::from_slice(&arguments.run_karel(directory, &["stress", language.get_file_name(), "--json"])?)?;
    let finding = &result["findings"][0];
    let (Some(verdict), Some(input_path)) = (finding["verdict"].as_str(), finding["input"].as_str()) else {
        return Ok(Outcome { columns: vec![false], detail: "MISSED".to_owned() });
    };
    let input_path = directory.join(input_path);
    if !judge.passes_test(&fault.correct, Build::Plain, &Test::load(&input_path)?)? {
        return Ok(Outcome { columns: vec![false], detail: format!("MISSED: {verdict} of the correct solution too") });
    }
    let suspects = finding["suspects"].as_array().into_iter().flatten();
    let lines: Vec<u64> = suspects.filter_map(|suspect| suspect["line"].as_u64()).collect();
    let rank_lines = |lines: &[u64]| {
        let index = lines.iter().take(5).position(|&line| fault.lines.contains(&(line as usize)));
        [index == Some(0), index.is_some()]
    };
    let mut columns = [&[true][..], &rank_lines(&lines)].concat();
    if arguments.ochiai && language == Language::Cpp {
        columns.extend(rank_lines(&ochiai::rank_lines(&source_path, &fs::read(input_path)?)?));
    }
    let seconds = result["seconds"].as_f64().unwrap_or(0.0);
    Ok(Outcome { columns, detail: format!("{verdict} in {seconds:.1} s, lines {:?} in {lines:?}", fault.lines) })
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let judge = Judge { cache_directory: path::absolute(&arguments.cache)?, time_limit_seconds: arguments.time_limit };
    let package_directory = tempfile::tempdir()?;
    let tests = match arguments.part {
        Part::Package => create_package(&arguments, package_directory.path())?,
        _ => Vec::new(),
    };
    let column_names: &[&str] = match arguments.part {
        Part::Witnesses => &["valid", "by sanitizers"],
        Part::Package => &["killed", "killable"],
        Part::Stress if arguments.ochiai => &["found", "first", "among five", "Ochiai first", "among five"],
        Part::Stress => &["found", "first", "among five"],
    };
    for &half in &arguments.halves {
        let faults =
            dataset::load_faults(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/faults/{half}")))?;
        let mut outcomes = Vec::new();
        for fault in faults.iter().filter(|fault| arguments.selects_fault(fault)) {
            let outcome = match arguments.part {
                Part::Witnesses => check_witness(fault, &judge),
                Part::Package => judge_on_package(fault, &judge, &tests, &arguments),
                Part::Stress => run_stress(fault, &judge, &arguments),
            }
            .with_context(|| format!("cannot score {}", fault.name))?;
            // Knowing which faults of the test half are missed would invite tuning to them.
            if half == Half::Training || arguments.part == Part::Witnesses {
                println!("{:<72}{:<14}{}", fault.name, fault.kind, outcome.detail);
            }
            outcomes.push((fault, outcome));
        }
        println!("\nThe {half} half:");
        scores::print_scores(column_names, &outcomes);
        let is_valid = |(_, outcome): &(_, Outcome)| outcome.columns[0];
        ensure!(arguments.part != Part::Witnesses || outcomes.iter().all(is_valid), "a witness is invalid");
    }
    Ok(())
}
