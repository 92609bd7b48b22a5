//! Categorizing the user's solutions by the verdict that a contest judge would give them.

use std::path::PathBuf;

use karel_model::{ExitKind, ExpectedVerdict, JudgedSolution, SubmissionCategory, TestResult};
use karel_runner::{BatchEntry, Solution, Source, SourceFile};

use super::contents::ExampleSolution;
use super::format::Format;

/// Returns the category of `submission` given its results in `row` and its `score`, and its file if the package includes it.
pub fn categorize_solution(
    submission: &BatchEntry,
    row: &JudgedSolution,
    score: u32,
    format: Format,
) -> (SubmissionCategory, Option<ExampleSolution>) {
    let mut verdicts = row.iter_failures().map(|(_, result)| predict_judge_verdict(result));
    let Some(first_verdict) = verdicts.next() else { return (SubmissionCategory::PassesAllTests, None) };
    let solution = submission.solution.as_ref().ok().filter(|_| format.includes_solutions());
    let Some(solution) = solution.filter(|solution| solution.source().is_some()) else {
        return (SubmissionCategory::Unsupported, None);
    };
    // The legacy format calls a solution with any points accepted.
    let partial_verdict = (score > 0 && format == Format::Legacy).then_some(ExpectedVerdict::PartiallyAccepted);
    let Some(verdict) = partial_verdict.or(first_verdict.filter(|_| verdicts.all(|other| other == first_verdict)))
    else {
        return (SubmissionCategory::AmbiguousVerdict, None);
    };
    let example = create_example(solution, verdict, format);
    (if example.is_some() { SubmissionCategory::Included(verdict) } else { SubmissionCategory::Unsupported }, example)
}

/// Returns the files under which a package includes `solution`, if that is a source that `format` can hold.
pub fn create_example(solution: &Solution, verdict: ExpectedVerdict, format: Format) -> Option<ExampleSolution> {
    let (source, required_name) = (solution.source()?, solution.build_info().required_file_name.clone());
    let dependencies = list_dependencies(source, required_name.as_deref(), format)?;
    Some(ExampleSolution {
        file_name: solution.name().to_owned(),
        required_name: match dependencies.is_empty() {
            true => required_name,
            false => required_name.or_else(|| Some(get_entry_point_name(source, format))),
        },
        source: normalize_text(source.main_file(), source),
        dependencies,
        toolchain: solution.build_info().toolchain.clone(),
        verdict,
    })
}

/// The name by which judges find the main file among several.
fn get_entry_point_name(source: &Source, format: Format) -> String {
    match source.language().extensions[0] {
        "py" if format == Format::Version2025 => "__main__.py".to_owned(),
        extension => format!("main.{extension}"),
    }
}

/// The other files of `source`, or `None` if a judge could not build or start it from one directory in `format`.
fn list_dependencies(source: &Source, required_name: Option<&str>, format: Format) -> Option<Vec<(String, Vec<u8>)>> {
    if format == Format::Polygon && source.language().polygon_type.is_empty() {
        return None;
    }
    let is_supported = format != Format::Polygon
        && source.relative_paths[0].iter().count() == 1
        && required_name.is_none_or(|name| name == "Main.java");
    let entry_point = get_entry_point_name(source, format);
    let convert = |(file, path): (&SourceFile, &PathBuf)| {
        let path = path.to_str()?.replace('\\', "/");
        (is_supported && !path.eq_ignore_ascii_case(&entry_point)).then(|| (path, normalize_text(file, source)))
    };
    source.files.iter().zip(&source.relative_paths).skip(1).map(convert).collect()
}

/// The formats forbid a byte-order mark and CRLF. Otherwise the judge's compiler gets the text that ours got.
fn normalize_text(file: &SourceFile, source: &Source) -> Vec<u8> {
    let text = file.decode_text();
    let bytes = if source.language().is_transcoded { text.as_bytes() } else { &file.bytes };
    let lines = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).split_inclusive(|&byte| byte == b'\n');
    let split_line = |line| <[u8]>::strip_suffix(line, b"\r\n").map_or([line, b""], |content| [content, b"\n"]);
    lines.flat_map(split_line).flatten().copied().collect()
}

/// A judge sees only how the process exited: if a thread crashed and the status is 0, the verdict
/// is a wrong answer. Returns `None` if the failure is flaky, or if judges differ on it.
fn predict_judge_verdict(failure: &TestResult) -> Option<ExpectedVerdict> {
    match failure.exit_kind {
        _ if failure.unreproduced.is_some() => None,
        ExitKind::Exit(0) => Some(ExpectedVerdict::WrongAnswer),
        ExitKind::CpuTimeout | ExitKind::IdleTimeout => Some(ExpectedVerdict::TimeLimitExceeded),
        ExitKind::Exit(_) | ExitKind::Signal(_) | ExitKind::StackOverflow | ExitKind::OutOfMemory => {
            Some(ExpectedVerdict::RunTimeError)
        }
        ExitKind::OutputLimit | ExitKind::FileLimit | ExitKind::ProcessLimit => None,
    }
}
