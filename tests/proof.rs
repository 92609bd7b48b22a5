//! Ties the Lean in `proof/` to the Rust. `.ci/proof` builds the Lean and runs these; `.ci/run`
//! leaves them to it by the `_lean_` in their names.

mod common;
#[path = "proof/forgery.rs"]
mod forgery;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{CommandOutput, TestDirectory, list_inputs};
use karel_generator::{Choices, Family, Mutation, SeededChoices, Variant, mutate_case};
use karel_language::{Answer, Case};

const SAMPLE: &str = "1 3 2 2\n...\nA=ub(m)l\nB=llB\n1 1 e\nA\n1 1 e\nAB\n";
const OUT_OF_FUEL: &str = "out of fuel";

/// Generates case `index` of a fixed mix of light families. Every other one is also mutated.
fn generate_case(index: u64) -> Case {
    use Family::{Echo, Medium, Nesting, Small, Tangled, Tiny};
    let choices: &mut dyn Choices = &mut SeededChoices::new(1, index);
    let family = choices.choose_item(&[Tiny, Small, Small, Tangled, Tangled, Echo, Medium, Nesting]);
    let case = family.generate(choices, Variant::default());
    (0..index % 2 * 5).fold(case, |case, _| mutate_case(choices, &case, Mutation::Point))
}

/// Creates a command for `program`, which `lake build` builds.
fn create_lean_command(directory: &TestDirectory, program: &str) -> Command {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("proof/.lake/build/bin").join(program);
    assert!(path.exists(), "{} is missing: run `lake build` in proof/", path.display());
    let mut command = Command::new(path);
    command.current_dir(directory.join(""));
    command
}

/// Returns the line that `karel-batch` prints for each of the `jobs`, which is one file or several.
fn run_lean_batch<const FILES: usize>(mode: &[&str], jobs: &[[&[u8]; FILES]]) -> Vec<String> {
    let directory = TestDirectory::new();
    let mut command = create_lean_command(&directory, "karel-batch");
    command.args(mode);
    for (index, contents) in jobs.as_flattened().iter().enumerate() {
        directory.write(&index.to_string(), contents);
        command.arg(index.to_string());
    }
    let lines: Vec<_> =
        CommandOutput::capture(&mut command).assert_status(0).stdout.lines().map(String::from).collect();
    assert_eq!(lines.len(), jobs.len());
    lines
}

/// Returns the interpreter's answers, as `karel-batch` would print them.
fn format_answers(case: &Case) -> String {
    karel_interpreter::solve(case).iter().map(Answer::to_string).collect::<Vec<_>>().join(", ")
}

fn run_lean_model(inputs: &[[&[u8]; 1]]) -> Vec<String> {
    run_lean_batch(&["model", "1000000000"], inputs)
}

#[derive(Debug, PartialEq)]
enum Verdict {
    Accepted { answers: String },
    Rejected { line: usize },
}

impl Verdict {
    fn from_rejection(message: &str) -> Self {
        let line = message.split_once("line ").and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
        Self::Rejected { line: line.unwrap_or_else(|| panic!("no line number in {message:?}")) }
    }

    fn from_rust(directory: &TestDirectory, case: &Case, certificate: &[u8]) -> Self {
        directory.write("in", case.to_string());
        directory.write("cert", certificate);
        match directory.run_karel("check in cert") {
            CommandOutput { status: 0, stdout, .. } => {
                Self::Accepted { answers: stdout.lines().collect::<Vec<_>>().join(", ") }
            }
            output => Self::from_rejection(&output.assert_status(1).stderr),
        }
    }

    fn from_lean(report: &str) -> Self {
        report.strip_prefix("rejected").map_or_else(|| Self::Accepted { answers: report.into() }, Self::from_rejection)
    }
}

fn create_certificate(directory: &TestDirectory, case: &Case) -> String {
    directory.write("in", case.to_string());
    directory.run_karel("prove in").assert_status(0).stdout
}

/// Asserts that both checkers accept with the interpreter's answers, or reject at the same line.
/// Returns the reports of the Lean checker.
fn check_with_both_checkers(trials: &[(&Case, Vec<u8>)]) -> Vec<String> {
    let directory = TestDirectory::new();
    let texts: Vec<_> = trials.iter().map(|(case, _)| case.to_string()).collect();
    let jobs: Vec<_> = texts.iter().zip(trials).map(|(text, trial)| [text.as_bytes(), &trial.1]).collect();
    let reports = run_lean_batch(&["check"], &jobs);
    for ((case, certificate), report) in trials.iter().zip(&reports) {
        let context = format!("Lean says: {report}\n{case}\n{}", String::from_utf8_lossy(certificate));
        let verdict = Verdict::from_lean(report);
        assert_eq!(Verdict::from_rust(&directory, case, certificate), verdict, "{context}");
        if let Verdict::Accepted { answers } = verdict {
            assert_eq!(answers, format_answers(case), "{context}");
        }
    }
    reports
}

fn count_accepted(reports: &[String]) -> usize {
    reports.iter().filter(|report| matches!(Verdict::from_lean(report), Verdict::Accepted { .. })).count()
}

#[test]
#[ignore = "needs Lean"]
fn semantics_and_model_in_lean_agree_with_the_interpreter() {
    let regressions = list_inputs(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
    let regressions = regressions.iter().map(|path| karel_language::read(&fs::read(path).unwrap()).unwrap());
    let cases: Vec<_> = (0..5000).map(generate_case).chain(regressions).collect();
    let texts: Vec<_> = cases.iter().map(Case::to_string).collect();
    let jobs: Vec<_> = texts.iter().map(|text| [text.as_bytes()]).collect();

    for (case, model) in cases.iter().zip(run_lean_model(&jobs)) {
        assert_eq!(model, format_answers(case), "the model differs on\n{case}");
    }

    let (mut halting_count, mut inf_count, mut undecided_count) = (0, 0, 0);
    for (case, semantics) in cases.iter().zip(run_lean_batch(&["semantics", "3000"], &jobs)) {
        assert_eq!(semantics.split(", ").count(), case.runs.len(), "{semantics}\n{case}");
        for (stepped, answer) in semantics.split(", ").zip(karel_interpreter::solve(case)) {
            match (stepped, answer) {
                (OUT_OF_FUEL, Answer::Inf) => inf_count += 1,
                (OUT_OF_FUEL, _) => undecided_count += 1,
                _ => {
                    assert_eq!(stepped, answer.to_string(), "the semantics differs on\n{case}");
                    halting_count += 1;
                }
            }
        }
    }
    println!(
        "{} cases: {halting_count} runs halt, {inf_count} are inf, {undecided_count} outlast the fuel",
        cases.len()
    );
    assert!(halting_count > 5000 && inf_count > 2000 && undecided_count < halting_count / 100);
}

#[test]
#[ignore = "needs Lean"]
fn checker_in_lean_agrees_on_genuine_and_forged_certificates() {
    let directory = TestDirectory::new();
    let cases: Vec<_> = (0..500).map(generate_case).collect();
    let (mut genuine, mut forged) = (Vec::new(), Vec::new());
    for (index, case) in (0..).zip(&cases) {
        let choices = &mut SeededChoices::new(2, index);
        let certificate = create_certificate(&directory, case);
        forged.extend((0..8).map(|_| (case, forgery::forge_certificate(choices, &certificate))));
        // The certificate of a slightly different case is the most plausible forgery.
        forged.push((case, create_certificate(&directory, &mutate_case(choices, case, Mutation::Point)).into_bytes()));
        genuine.push((case, certificate.into_bytes()));
    }
    assert_eq!(count_accepted(&check_with_both_checkers(&genuine)), genuine.len());

    let reports = check_with_both_checkers(&forged);
    let accepted = count_accepted(&reports);
    println!("{} genuine, {} forged, of which {accepted} are still valid", genuine.len(), forged.len());
    assert!(accepted > 100 && accepted < forged.len() / 2);
    for rule in [
        "is on no earlier `halt` line",
        "is on no line",
        ", not at ",
        "so this is not `inf`",
        "the lines above give",
        "the same place and pose",
        "so it takes no line",
        "no loop starts",
        "no procedure has",
        "is not a free cell",
        "expected the `answer`",
        "expected `end`",
        "nothing after `end`",
        "the end of the file",
    ] {
        assert!(reports.iter().any(|report| report.contains(rule)), "no forgery was rejected with {rule:?}");
    }
}

#[test]
#[ignore = "needs Lean"]
fn checker_in_lean_agrees_on_encodings_and_whitespace() {
    let case = karel_language::read(SAMPLE.as_bytes()).unwrap();
    let text = create_certificate(&TestDirectory::new(), &case);
    let encode_utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
    let pad_last_line = |bytes: usize| text.replace("end\n", &format!("{:1$}\n", "end", bytes - 1));
    let insert_blank_lines = |blanks| text.replace("end\n", &format!("{}end\n", "\n".repeat(blanks)));
    let with_each_line_end = |texts: &[String]| -> Vec<_> {
        let convert_line_ends =
            |text: &String| ["\n", "\r\n", "\r"].map(|end| (&case, text.replace('\n', end).into_bytes()));
        texts.iter().flat_map(convert_line_ends).collect()
    };

    let mut valid = with_each_line_end(&[
        text.trim_end().into(),
        format!("\u{feff}{text}"),
        text.replace(' ', " \t ").replace('\n', " \n \n\t"),
        text.replace(" 3 ", " 003 "),
        pad_last_line(1000),
        insert_blank_lines(1000),
    ]);
    valid.extend([encode_utf16(u16::to_le_bytes), encode_utf16(u16::to_be_bytes)].map(|bytes| (&case, bytes)));
    assert_eq!(count_accepted(&check_with_both_checkers(&valid)), valid.len());

    let invalid = with_each_line_end(&[
        String::new(),
        text.replace(' ', "\u{a0}"),
        pad_last_line(1001),
        insert_blank_lines(1001),
    ]);
    assert_eq!(count_accepted(&check_with_both_checkers(&invalid)), 0);
}

#[test]
#[ignore = "needs Lean"]
fn reader_in_lean_accepts_every_valid_input_and_misreads_none() {
    let generate_corrupted =
        |index| forgery::corrupt_byte(&mut SeededChoices::new(3, index), &generate_case(index).to_string());
    let texts: Vec<_> = (0..3000).map(generate_corrupted).collect();
    let jobs: Vec<_> = texts.iter().map(|text| [&text[..]]).collect();
    let mut rejected_count = 0;
    for (text, model) in texts.iter().zip(run_lean_model(&jobs)) {
        let context = format!("Lean says: {model}\n{}", String::from_utf8_lossy(text));
        if model.starts_with("unreadable") {
            assert!(karel_language::validate(text).is_err(), "{context}");
            rejected_count += 1;
        } else {
            assert_eq!(karel_language::read(text).ok().as_ref().map(format_answers), Some(model), "{context}");
        }
    }
    println!("{} corrupted inputs, of which {rejected_count} are rejected", texts.len());
    assert!(rejected_count > 200 && texts.len() - rejected_count > 200);
}

#[test]
#[ignore = "needs Lean"]
fn program_in_lean_matches_the_output_and_status_of_check() {
    let directory = TestDirectory::new();
    let certificate = create_certificate(&directory, &karel_language::read(SAMPLE.as_bytes()).unwrap());
    directory.write("cert", &certificate);
    directory.write("forged", certificate.replace("answer inf", "answer 1 3 n"));
    directory.write("pasted", SAMPLE.replace('\n', " \r\n\r\n"));
    for (files, status) in [
        ("in cert", 0),
        ("pasted cert", 0),
        ("in -", 0),
        ("in", 0),
        ("in forged", 1),
        ("in in", 1),
        ("cert cert", 2),
        ("missing cert", 2),
        ("in missing", 2),
        ("in .", 2),
        ("in cert cert", 2),
    ] {
        let mut verified = create_lean_command(&directory, "karel-verified");
        verified.args(files.split(' '));
        let [verified, checked] =
            [verified, directory.create_karel_command(&format!("check {files}"))].map(|mut command| {
                CommandOutput::capture(command.stdin(fs::File::open(directory.join("cert")).unwrap()))
                    .assert_status(status)
            });
        assert_eq!(verified.stdout, checked.stdout, "{files}");
        assert_eq!(verified.stderr.is_empty(), status == 0, "{files}");
    }
}
