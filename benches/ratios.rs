//! Times `karel` and a peer in turn, and prints the ratios.
//!
//! ```sh
//! cargo bench --bench ratios -- [--data DIR] [--source FILE.cpp] [PEER [ARGUMENT]...]
//! ```

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use karel_generator::{Family, FamilyKind};
use karel_testdata::package::{ACCEPTED_SOLUTION, load_samples};
use serde_json::Value;

const KAREL: &str = env!("CARGO_BIN_EXE_karel");

/// Each figure is the median of this many samples.
const SAMPLE_COUNT: usize = 5;

#[derive(Parser)]
struct Options {
    /// More inputs to solve: a directory of .in files
    #[arg(long)]
    data: Option<PathBuf>,
    /// The C++ source to stress [default: our accepted solution]
    #[arg(long)]
    source: Option<PathBuf>,
    /// The peer's command [default: that source, compiled]
    peer: Vec<OsString>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if !options.bench {
        return Ok(());
    }
    let directory = tempfile::tempdir()?;
    let save_file =
        |name: &str, bytes: &[u8]| fs::write(directory.path().join(name), bytes).map(|()| directory.path().join(name));
    let source = options.source.map_or_else(|| save_file("accepted.cpp", ACCEPTED_SOLUTION.as_bytes()), Ok)?;
    let mut peer = options.peer;
    if peer.is_empty() {
        peer.push(directory.path().join("baseline").into());
        ensure!(Command::new("c++").arg("-O2").arg(&source).arg("-o").arg(&peer[0]).status()?.success(), "no baseline");
        println!("The peer is {}, compiled with -O2.", source.display());
    }

    let sample = save_file("sample.in", load_samples()[0].0.to_string().as_bytes())?;
    let mut inputs = vec![sample.clone()];
    for family in Family::ALL.iter().filter(|family| matches!(family.kind(), FamilyKind::Execution | FamilyKind::Heavy))
    {
        let generated = Command::new(KAREL).args(["gen", "--seed", "1", "--family", family.into()]).output()?;
        inputs.push(save_file(&format!("{}.in", family), &generated.stdout)?);
    }
    for data_directory in options.data.iter() {
        let mut files = fs::read_dir(data_directory)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        files.sort();
        inputs.extend(files.into_iter().filter(|path| path.extension() == Some("in".as_ref())));
    }
    println!("{:<28}{:>12}{:>12}{:>9}", "solve, whole process", "karel ms", "peer ms", "ratio");
    inputs.iter().try_for_each(|input| compare_solving(&peer, input))?;
    compare_searching(&peer, &source, &sample)?;
    compare_languages(directory.path(), &sample)
}

fn create_command(command_line: &[OsString], input: &Path) -> Result<Command> {
    let mut command = Command::new(&command_line[0]);
    command.args(&command_line[1..]).stdin(File::open(input)?);
    Ok(command)
}

/// Returns the mean seconds of one execution, over as many as fit in a fifth of a second.
fn measure_seconds(command_line: &[OsString], input: &Path) -> Result<f64> {
    let (start_time, mut execution_count) = (Instant::now(), 0.0);
    while start_time.elapsed().as_secs_f64() < 0.2 {
        ensure!(
            create_command(command_line, input)?.stdout(Stdio::null()).status()?.success(),
            "{command_line:?} failed on {input:?}"
        );
        execution_count += 1.0;
    }
    Ok(start_time.elapsed().as_secs_f64() / execution_count)
}

fn measure_median(mut measure_pair: impl FnMut() -> Result<(f64, f64)>) -> Result<(f64, f64)> {
    let mut samples = (0..SAMPLE_COUNT).map(|_| measure_pair()).collect::<Result<Vec<_>>>()?;
    samples.sort_by(|first, second| (first.0 / first.1).total_cmp(&(second.0 / second.1)));
    Ok(samples[SAMPLE_COUNT / 2])
}

fn compare_solving(peer: &[OsString], input: &Path) -> Result<()> {
    let karel_value = [KAREL.into(), "solve".into()];
    let name = input.file_stem().unwrap_or_default().display();
    if create_command(&karel_value, input)?.output()?.stdout != create_command(peer, input)?.output()?.stdout {
        println!("{name:<28} the peer's output differs");
        return Ok(());
    }
    let (karel_value, peer_value) =
        measure_median(|| Ok((measure_seconds(&karel_value, input)?, measure_seconds(peer, input)?)))?;
    println!("{name:<28}{:>12.2}{:>12.2}{:>8.1}x", 1e3 * karel_value, 1e3 * peer_value, peer_value / karel_value);
    Ok(())
}

/// Returns by how much a search of small cases raises the JSON field `counter_key` per second.
fn measure_rate(search: &str, jobs: &str, subject: &[OsString], counter_key: &str) -> Result<f64> {
    measure_rate_over("1", search, jobs, subject, counter_key)
}

fn measure_rate_over(seconds: &str, search: &str, jobs: &str, subject: &[OsString], counter_key: &str) -> Result<f64> {
    let options = [search, "--family", "small", "--time", seconds, "--seed", "1", "--json", "--jobs", jobs];
    let summary: Value = serde_json::from_slice(&Command::new(KAREL).args(options).args(subject).output()?.stdout)?;
    ensure!(summary["findings"].as_array().is_some_and(Vec::is_empty), "the peer is wrong: {}", summary["findings"]);
    summary[counter_key]
        .as_f64()
        .zip(summary["seconds"].as_f64())
        .map(|(count, seconds)| count / seconds)
        .context("no summary")
}

fn print_row(name: &str, measure_pair: &dyn Fn() -> Result<(f64, f64)>) -> Result<()> {
    measure_median(measure_pair)
        .map(|(karel_value, base)| println!("{name:<56}{karel_value:>12.0}{base:>12.0}{:>10.2}", karel_value / base))
}

/// Compares warm starts with new processes, on the benchmark's correct solutions.
fn compare_languages(directory: &Path, sample: &Path) -> Result<()> {
    let source = |name: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/faults/training").join(name);
    let (python, java, rust) = (
        source("heading-pruning-path-memo/solution.py"),
        source("shared-loops-move-distances/Main.java"),
        source("plain-memo/solution.rs"),
    );
    ensure!(Command::new("javac").arg("-d").arg(directory).arg(&java).status()?.success(), "no Java baseline");
    ensure!(
        Command::new("rustc").args(["-O", "--edition=2021", "--out-dir"]).arg(directory).arg(&rust).status()?.success()
    );
    // A version manager's wrapper would slow down the baseline.
    let interpreter =
        Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output()?.stdout;
    let languages: [(&str, &Path, Vec<OsString>); 3] = [
        ("Python", &python, vec![String::from_utf8(interpreter)?.into(), python.clone().into()]),
        ("Java", &java, vec!["java".into(), "-cp".into(), directory.into(), "Main".into()]),
        ("Rust", &rust, vec![directory.join("solution").into()]),
    ];
    for (language, source, bare) in languages {
        let measure_pair = || {
            Ok((
                measure_rate_over("2", "stress", "1", &[source.into()], "cases")?,
                measure_seconds(&bare, sample)?.recip(),
            ))
        };
        print_row(&format!("stress on a source in {language}, against its starts"), &measure_pair)?;
    }
    Ok(())
}

fn compare_searching(peer: &[OsString], source: &Path, sample: &Path) -> Result<()> {
    let as_command = [&["--".into()], peer].concat();
    let bare = |command_line: &[OsString]| measure_seconds(command_line, sample).map(f64::recip);
    println!("\n{:<56}{:>12}{:>12}{:>10}", "small cases", "a second", "against", "ratio");
    print_row("fuzz, runs, against starts of the peer", &|| {
        Ok((measure_rate("fuzz", "1", &[], "runs")?, bare(peer)?))
    })?;
    print_row("fuzz, runs, against starts of `true`", &|| {
        Ok((measure_rate("fuzz", "1", &[], "runs")?, bare(&["true".into()])?))
    })?;
    print_row("stress on the peer, against its starts", &|| {
        Ok((measure_rate("stress", "1", &as_command, "cases")?, bare(peer)?))
    })?;
    print_row("stress on the source, against starts of the peer", &|| {
        Ok((measure_rate("stress", "1", &[source.into()], "cases")?, bare(peer)?))
    })?;
    for (name, search, subject) in [
        ("fuzz", "fuzz", &[][..]),
        ("stress on the peer", "stress", &as_command),
        ("stress on the source", "stress", &[source.into()]),
    ] {
        let measure_pair =
            || Ok((measure_rate(search, "2", subject, "cases")?, measure_rate(search, "1", subject, "cases")?));
        print_row(&format!("{name}, two jobs against one"), &measure_pair)?;
    }
    Ok(())
}
