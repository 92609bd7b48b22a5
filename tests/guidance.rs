//! The stages of `stress` other than generation: mutation, sanitizers, and the replay of saved findings.
#![cfg(target_os = "linux")]

mod common;

use std::collections::BTreeSet;
use std::path::Path;

use common::{TestDirectory, list_inputs};
use karel_model::ProgressEvent;
use karel_report::render_event;
use karel_testdata::package::ACCEPTED_SOLUTION;
use serde_json::{Value, json};

/// Small bounds leave the heavy families out, so the generation stage is quick.
const SMALL_BOUNDS: &str = "--seed 1 --json --max-rows 6 --max-columns 6 --max-procedures 4";

/// Returns the accepted solution, preceded by `statement`, which may read the whole input as `text`.
fn prepend_to_accepted_solution(statement: &str) -> String {
    let solution = ACCEPTED_SOLUTION.replace("int main(", "int solve(");
    format!(
        "#include <sstream>\n#include <iterator>\n{solution}\nint main() {{\n\
         std::string text(std::istreambuf_iterator<char>(std::cin), {{}});\n{statement}\n\
         std::istringstream again(text);\nstd::cin.rdbuf(again.rdbuf());\nsolve();\n}}\n"
    )
    .replace("int solve(", "void solve(")
}

#[test]
#[ignore = "needs C++"]
fn mutation_stage_finds_a_rare_failure_for_any_job_count() {
    let directory = TestDirectory::new();
    // Each further letter is a new branch, and no generated case has them all.
    let conditions: String = "mlllmmlmllmmmlmlllllmm"
        .chars()
        .zip(0..)
        .map(|(letter, index)| format!("if (at[{index}] == '{letter}') if (++seen) "))
        .collect();
    let statement =
        format!("volatile int seen = 0; for (const char* at = text.c_str(); *at; ++at) {conditions} return 1;");
    directory.write("rare.cpp", prepend_to_accepted_solution(&statement));
    let run_stress = |jobs: u32| {
        let options = format!("{SMALL_BOUNDS} --time 300 --jobs {jobs} --out out{jobs} --corpus corpus{jobs}");
        let summary = directory.run_karel(&format!("stress rare.cpp {options}")).assert_status(1).parse_json();
        assert!(summary["full_pass"] == true && summary["solutions"][0]["guided"]["cases"].as_u64() > Some(0));
        let corpus = list_inputs(&directory.join(format!("corpus{jobs}")));
        let names: BTreeSet<_> = corpus.iter().map(|path| path.file_name().unwrap().to_owned()).collect();
        (summary["findings"][0]["details"]["original"].clone(), names)
    };
    assert_eq!(run_stress(1), run_stress(3));
    directory.run_karel("validate corpus1").assert_status(0);
}

#[test]
#[ignore = "needs C++"]
fn sanitizer_report_is_a_finding_but_a_leak_is_not() {
    let directory = TestDirectory::new();
    let run_stress = |name: &str, statement: &str| {
        directory.write(name, prepend_to_accepted_solution(statement));
        directory.run_karel(&format!("stress {name} {SMALL_BOUNDS} --family limits --out {name}.out"))
    };
    let summary = run_stress("overflows.cpp", "volatile int sum = 2147483640; sum = sum + 9;");
    let finding: &Value = &summary.assert_status(1).parse_json()["findings"][0];
    assert_eq!(finding["verdict"], "undefined behaviour");
    let line = directory.read("overflows.cpp").lines().position(|line| line.contains("2147483640")).unwrap() + 1;
    assert_eq!(finding["suspects"][0]["line"], line);
    let summary =
        run_stress("leaks.cpp", "char* volatile kept = new char[99]; kept = nullptr;").assert_status(0).parse_json();
    assert!(summary["solutions"][0]["sanitized_cases"].as_u64() > Some(0));
}

#[test]
fn saved_findings_are_replayed_first() {
    let directory = TestDirectory::new();
    directory.write("solution.sh", "karel solve | sed 's/inf/1 1 n/'");
    let finding = directory.run_karel("stress --seed 1 --cases 50 --json -- sh solution.sh").expect_finding();
    let finding_directory = Path::new(finding["input"].as_str().unwrap()).parent().unwrap();
    let arguments = "stress --seed 2 --cases 1 --json -- sh solution.sh";
    directory
        .run_karel(arguments)
        .assert_status(1)
        .assert_output_contains(render_event(ProgressEvent::StillFails(finding_directory)));
    directory.write("solution.sh", "karel solve");
    assert_eq!(
        directory.run_karel(arguments).assert_status(0).parse_json()["solutions"][0]["fixed"],
        json!([finding_directory])
    );
}
