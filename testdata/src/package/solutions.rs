//! The example solutions that every package includes.

use std::time::Duration;

use karel_model::ExpectedVerdict;

use super::contents::ExampleSolution;
use super::template::replace_once;

/// A correct solution, in C++11. It needs no large stack.
pub const ACCEPTED_SOLUTION: &str = include_str!("../../assets/memoized.cpp");

/// Returns the accepted solution with `header` as its first comment, and the statement `old` replaced by `new`.
fn edit_accepted_solution(header: &str, old: &str, new: &str) -> Vec<u8> {
    let (_, code) = ACCEPTED_SOLUTION.split_at(ACCEPTED_SOLUTION.find("#include").unwrap_or(0));
    format!("{header}\n{}", replace_once(code, old, new)).into()
}

/// Returns an accepted solution that uses `delay` of CPU time on the input `first_sample`, on any machine.
pub fn create_delayed_solution(delay: Duration, first_sample: &str) -> ExampleSolution {
    let mut sizes = first_sample.split_whitespace();
    let conditions =
        ["rows", "columns", "procedures", "runs"].map(|name| format!("{name} == {}", sizes.next().unwrap_or("0")));
    let header = "// The accepted solution, but it waits on the first sample. This format takes its time limit from the\n\
                   // slowest accepted run, and the wait makes that the same on every machine.\n#include <ctime>";
    let statement = "std::vector<std::string> board(rows);";
    let busy_loop =
        format!("while ({} && std::clock() < {} * CLOCKS_PER_SEC) {{}}", conditions.join(" && "), delay.as_secs_f64());
    let source = edit_accepted_solution(header, statement, &format!("{busy_loop}\n    {statement}"));
    ExampleSolution {
        file_name: "sets_time_limit.cpp".to_owned(),
        required_name: None,
        dependencies: Vec::new(),
        toolchain: None,
        source,
        verdict: ExpectedVerdict::Accepted,
    }
}

/// The accepted solution with one statement replaced.
///
/// Each fails on a sample, and keeps the original's bound on memory. Until it fails it
/// runs as the original does, so no data can give it a second kind of failure.
struct WrongSolution {
    file_name: &'static str,
    verdict: ExpectedVerdict,
    fault: &'static str,
    original: &'static str,
    replacement: &'static str,
}

const WRONG_SOLUTIONS: [WrongSolution; 3] = [
    WrongSolution {
        file_name: "repeat_is_cycle.cpp",
        verdict: ExpectedVerdict::WrongAnswer,
        fault: "it takes any repeated call for a cycle, even one that has returned",
        original: "pose = memo[slot];",
        replacement: "return kEndless;",
    },
    WrongSolution {
        file_name: "never_gives_up.cpp",
        verdict: ExpectedVerdict::TimeLimitExceeded,
        fault: "it follows an endless run for ever",
        original: "return kEndless;",
        // An open call never returns, so it needs no frame, and memory cannot run out first.
        replacement: "address = entries[next.target];",
    },
    WrongSolution {
        file_name: "throws_on_cycle.cpp",
        verdict: ExpectedVerdict::RunTimeError,
        fault: "it throws on an endless run, and nothing catches that",
        original: "return kEndless;",
        replacement: "throw kEndless;",
    },
];

impl WrongSolution {
    fn to_example(&self) -> ExampleSolution {
        let Self { file_name, verdict, fault, original, replacement } = *self;
        let source = edit_accepted_solution(
            &format!("// The accepted solution, but {fault}."),
            original,
            &format!("{replacement}  // The fault."),
        );
        ExampleSolution {
            file_name: file_name.to_owned(),
            required_name: None,
            dependencies: Vec::new(),
            toolchain: None,
            source,
            verdict,
        }
    }
}

/// Returns one solution for each verdict. The wrong ones fail on the [samples](super::load_samples).
pub fn create_bundled_solutions() -> Vec<ExampleSolution> {
    let accepted = ExampleSolution {
        required_name: None,
        dependencies: Vec::new(),
        toolchain: None,
        file_name: "memoized.cpp".to_owned(),
        source: ACCEPTED_SOLUTION.into(),
        verdict: ExpectedVerdict::Accepted,
    };
    [accepted].into_iter().chain(WRONG_SOLUTIONS.iter().map(WrongSolution::to_example)).collect()
}
