//! A full package of Codeforces' Polygon: `problem.xml`, and all the files that it names.

use std::path::Path;

use karel_model::{ExpectedVerdict, TestGroup};
use karel_runner::find_toolchain;
use serde::Serialize;

use super::Files;
use super::paths::list_solution_paths;
use crate::package::statement::{self, PROBLEM_NAME, Sections};
use crate::package::validator::{TESTLIB_CHECKER, render_testlib_validator};
use crate::package::{ExampleSolution, Package};

const CPP_SOURCE_TYPE: &str = "cpp.g++17";

/// The source types that depend on how a solution was built, each with a part of that toolchain's description.
const TOOLCHAIN_SOURCE_TYPES: [(&str, &str); 3] =
    [("++20", "cpp.gcc13-64-winlibs-g++20"), ("++23", "cpp.gcc14-64-msys2-g++23"), ("PyPy", "python.pypy3-64")];

/// Adds every file of `package` to `files`, except the tests and the manifest.
pub(super) fn add_files(package: &Package, files: &mut Files) {
    files.add("files/check.cpp", TESTLIB_CHECKER);
    files.add("check.cpp", TESTLIB_CHECKER);
    files.add("files/validator.cpp", render_testlib_validator(package.bounds, &package.subtasks));
    add_statement(package, files);

    let mut solutions = String::new();
    for (index, (solution, path)) in package.solutions.iter().zip(list_solution_paths(&package.solutions)).enumerate() {
        let path = format!("solutions/{path}");
        let tag = if index == 0 { "main" } else { get_solution_tag(solution.verdict) };
        solutions += &format!(
            "            <solution tag=\"{tag}\">\n                <source path=\"{}\" type=\"{}\"/>\n            </solution>\n",
            escape_attribute(&path),
            get_source_type(solution),
        );
        files.add(path, &solution.source);
    }
    let tests: String = (0..package.tests.len()).map(|index| render_test_element(package, index)).collect();
    let groups = render_groups(package);
    let (test_count, milliseconds, bytes) =
        (package.tests.len(), package.limits.time.as_millis(), package.limits.memory_mib << 20);
    let description = format!(
        r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name="karel">
    <names>
        <name language="english" value="{PROBLEM_NAME}"/>
    </names>
    <statements>
        <statement charset="UTF-8" language="english" mathjax="true" path="statements/english/problem.tex" type="application/x-tex"/>
    </statements>
    <judging input-file="" output-file="" run-count="1">
        <testset name="tests">
            <time-limit>{milliseconds}</time-limit>
            <memory-limit>{bytes}</memory-limit>
            <test-count>{test_count}</test-count>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>
{tests}            </tests>
{groups}        </testset>
    </judging>
    <files>
        <executables>
            <executable>
                <source path="files/check.cpp" type="{CPP_SOURCE_TYPE}"/>
            </executable>
            <executable>
                <source path="files/validator.cpp" type="{CPP_SOURCE_TYPE}"/>
            </executable>
        </executables>
    </files>
    <assets>
        <checker type="testlib">
            <source path="files/check.cpp" type="{CPP_SOURCE_TYPE}"/>
            <copy path="check.cpp"/>
        </checker>
        <validators>
            <validator>
                <source path="files/validator.cpp" type="{CPP_SOURCE_TYPE}"/>
            </validator>
        </validators>
        <solutions>
{solutions}        </solutions>
    </assets>
</problem>
"#
    );
    files.add("problem.xml", description);
}

/// The samples are group 0.
fn render_groups(package: &Package) -> String {
    if package.subtasks.is_empty() {
        return String::new();
    }
    let render_group = |(number, points): (usize, u32)| {
        format!(
            "                <group feedback-policy=\"icpc\" name=\"{number}\" points=\"{points}\" points-policy=\"complete-group\"/>\n"
        )
    };
    let points = [0].into_iter().chain(package.subtasks.iter().map(|subtask| subtask.points));
    format!("            <groups>\n{}            </groups>\n", points.enumerate().map(render_group).collect::<String>())
}

fn render_test_element(package: &Package, index: usize) -> String {
    let test = &package.tests[index];
    // A group is worth the sum of its tests' points, so its last test has them all.
    let is_last = package.tests.get(index + 1).is_none_or(|next| next.group != test.group);
    let scoring = match test.group {
        _ if package.subtasks.is_empty() => String::new(),
        TestGroup::Subtask(number) => {
            format!(r#" group="{number}" points="{}""#, if is_last { package.subtasks[number - 1].points } else { 0 })
        }
        _ => r#" group="0" points="0""#.to_owned(),
    };
    let sample = if test.group == TestGroup::Sample { r#" sample="true""# } else { "" };
    let description = escape_attribute(&format!("{}: {}", test.group, test.description));
    format!("                <test description=\"{description}\" method=\"manual\"{sample}{scoring}/>\n")
}

fn get_solution_tag(verdict: ExpectedVerdict) -> &'static str {
    match verdict {
        ExpectedVerdict::Accepted => "accepted",
        ExpectedVerdict::WrongAnswer => "wrong-answer",
        ExpectedVerdict::TimeLimitExceeded => "time-limit-exceeded",
        // This tag matches any failure, including a crash and exceeding the memory limit.
        ExpectedVerdict::RunTimeError | ExpectedVerdict::PartiallyAccepted => "rejected",
    }
}

fn get_source_type(solution: &ExampleSolution) -> &'static str {
    let toolchain = solution.toolchain.as_deref().unwrap_or_default();
    if let Some((_, source_type)) = TOOLCHAIN_SOURCE_TYPES.iter().find(|(marker, _)| toolchain.contains(marker)) {
        return source_type;
    }
    find_toolchain(Path::new(&solution.file_name))
        .map_or(CPP_SOURCE_TYPE, |toolchain| toolchain.language().polygon_type)
}

/// Escapes `text` for the value of an XML attribute.
fn escape_attribute(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// Polygon keeps a statement three times: whole, in sections, and as properties.
fn add_statement(package: &Package, files: &mut Files) {
    let latex = statement::render_latex(package);
    let Sections { legend, input, output, notes } = Sections::parse(&latex);
    for (name, text) in
        [("name", PROBLEM_NAME), ("legend", legend), ("input", input), ("output", output), ("notes", &notes)]
    {
        files.add(format!("statement-sections/english/{name}.tex"), format!("{text}\n"));
    }
    let (mut examples, mut sample_tests) = (String::new(), Vec::new());
    for (sample, number) in package.iter_samples().zip(1..) {
        let (input_file, output_file) = (format!("example.{number:02}"), format!("example.{number:02}.a"));
        for directory in ["statements/english", "statement-sections/english"] {
            files.add(format!("{directory}/{input_file}"), &sample.input);
            files.add(format!("{directory}/{output_file}"), &sample.answer);
        }
        examples += &format!("\\exmpfile{{{input_file}}}{{{output_file}}}%\n");
        sample_tests.push(SampleTest { input: &sample.input, input_file, output: &sample.answer, output_file });
    }
    let (time, memory) = (package.limits.time, package.limits.memory_mib);
    let seconds = time.as_secs_f64();
    let problem_tex = format!(
        "\\begin{{problem}}{{{PROBLEM_NAME}}}{{standard input}}{{standard output}}{{{seconds} s}}{{{memory} megabytes}}\n\n\
         {legend}\n\n\\InputFile\n{input}\n\n\\OutputFile\n{output}\n\n\
         \\Examples\n\n\\begin{{example}}\n{examples}\\end{{example}}\n\n\\Note\n{notes}\n\n\\end{{problem}}\n"
    );
    files.add("statements/english/problem.tex", problem_tex);
    let properties = ProblemProperties {
        input,
        input_file: "stdin",
        language: "english",
        legend,
        memory_limit_bytes: memory << 20,
        name: PROBLEM_NAME,
        notes: &notes,
        output,
        output_file: "stdout",
        sample_tests,
        time_limit_milliseconds: time.as_millis(),
    };
    let json = serde_json::to_string_pretty(&properties).expect("every key is a string");
    files.add("statements/english/problem-properties.json", json + "\n");
}

/// `problem-properties.json`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ProblemProperties<'a> {
    input: &'a str,
    input_file: &'a str,
    language: &'a str,
    legend: &'a str,
    #[serde(rename = "memoryLimit")]
    memory_limit_bytes: u64,
    name: &'a str,
    notes: &'a str,
    output: &'a str,
    output_file: &'a str,
    sample_tests: Vec<SampleTest<'a>>,
    #[serde(rename = "timeLimit")]
    time_limit_milliseconds: u128,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SampleTest<'a> {
    input: &'a str,
    input_file: String,
    output: &'a str,
    output_file: String,
}
