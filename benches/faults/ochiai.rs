//! The baseline for fault localization: Ochiai's formula on gcov's lines, with the failing input and random ones.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use karel_generator::{Family, SeededChoices, Variant};
use karel_language::{print_answers, read};

const RANDOM_INPUT_COUNT: u64 = 100;
const MAX_SUSPECTS: usize = 5;

/// Returns the most suspicious lines of the C++ file `source`. In a tie, the earlier line comes first.
pub fn rank_lines(source: &Path, failing_input: &[u8]) -> anyhow::Result<Vec<u64>> {
    let directory = source.parent().expect("`source` has a parent directory");
    let create_command = |name: &str| {
        let mut command = Command::new(name);
        command.current_dir(directory);
        command
    };
    anyhow::ensure!(
        create_command("g++")
            .args(["-w", "-std=c++20", "--coverage", "-c", "-o", "counted.o"])
            .arg(source)
            .status()?
            .success()
    );
    anyhow::ensure!(create_command("g++").args(["--coverage", "counted.o", "-o", "counted"]).status()?.success());

    // For each line, the number of failing executions and of all executions that reach it.
    let mut execution_counts: BTreeMap<u64, (f64, f64)> = BTreeMap::new();
    let random = (0..RANDOM_INPUT_COUNT)
        .map(|index| Family::Small.generate(&mut SeededChoices::new(1, index), Variant::default()));
    for case in [read(failing_input)?].into_iter().chain(random) {
        fs::write(directory.join("case.in"), case.to_string())?;
        let _ = fs::remove_file(directory.join("counted.gcda"));
        let output = create_command("timeout")
            .args(["2", "./counted"])
            .stdin(File::open(directory.join("case.in"))?)
            .output()?
            .stdout;
        let fails = output != print_answers(&karel_interpreter::solve(&case)).as_bytes();
        let report = create_command("gcov")
            .args(["--stdout", "--relative-only", "-s"])
            .arg(directory)
            .arg("counted.o")
            .output()?
            .stdout;
        for line in BTreeSet::from_iter(String::from_utf8_lossy(&report).lines().filter_map(parse_executed_line)) {
            let (failing, all) = execution_counts.entry(line).or_default();
            (*failing, *all) = (*failing + f64::from(fails), *all + 1.0);
        }
    }
    // The formula also divides by the root of the number of failures, which is the same for every line.
    let mut ranked: Vec<(u64, f64)> =
        execution_counts.into_iter().map(|(line, (failing, all))| (line, failing / all.sqrt())).collect();
    ranked.sort_by(|first, second| second.1.total_cmp(&first.1));
    Ok(ranked.into_iter().take(MAX_SUSPECTS).map(|(line, _)| line).collect())
}

/// Returns the line number in `    12:   34: code`, unless the count says that it never ran.
fn parse_executed_line(report: &str) -> Option<u64> {
    let mut fields = report.split(':').map(str::trim);
    fields.next()?.trim_end_matches('*').parse::<u64>().ok()?;
    fields.next()?.parse().ok()
}
