//! The directories that findings are kept in.

use std::fs;
use std::path::{Path, PathBuf};

use karel_language::{Case, print_answers};
use karel_model::{Finding, FindingExplanation, FindingRecord, ProgressEvent, panics};
use karel_oracle::explain::{build_playback, explain_finding};
use karel_oracle::{format_stepper_answers, solve_with_stepper};
use karel_report::{build_record, relocate_record, render_finding_page, render_json};
use karel_runner::{Monitor, Quiet};

use crate::atomic_fs::{self, compute_digest};

/// The stepper's fuel for a finding's record of each engine's answers.
const STEPPER_FUEL: u64 = 10_000_000;

/// The name follows from the finding, so finding the same again adds nothing and changes nothing.
pub fn get_finding_directory(finding: &Finding, output_directory: &Path) -> PathBuf {
    let (kind, input) = (finding.kind.to_string(), finding.input.to_string());
    let identity = [&finding.subject, &kind, &input, &finding.stdout].map(String::as_str).join("\0");
    output_directory.join(format!("{}-{}", kind.replace(' ', "-"), &compute_digest(identity.as_bytes())[..10]))
}

/// A finding that this search has saved, or tried to.
pub struct SavedFinding {
    /// If saving failed, it says so, and holds all that the user needs.
    pub record: FindingRecord,
    /// Whether the directory is an earlier search's, which is left as it is.
    pub was_saved_earlier: bool,
}

impl SavedFinding {
    pub fn create(finding: &Finding, explanation: &FindingExplanation, case_index: u64, directory: &Path) -> Self {
        let mut record = build_record(finding.clone(), explanation, case_index, directory, None);
        let was_saved_earlier = directory.is_dir();
        if !was_saved_earlier {
            let files = [render_input_files(finding, explanation), render_report_files(finding, &record)].concat();
            record.save_error = atomic_fs::create_directory(directory, &files).err().map(|error| error.to_string());
        }
        Self { record, was_saved_earlier }
    }

    /// Replaces the report with that of `finding`, which now has its suspects.
    pub fn update(&mut self, finding: Finding, explanation: &FindingExplanation) {
        let (directory, save_error) = (self.record.directory().to_owned(), self.record.save_error.take());
        let is_changed = self.record.details.as_ref() != Some(&finding);
        self.record = build_record(finding.clone(), explanation, self.record.case, &directory, save_error);
        if is_changed && !self.was_saved_earlier && self.record.save_error.is_none() {
            for (name, bytes) in render_report_files(&finding, &self.record) {
                // A file that cannot be replaced keeps its earlier contents, which are true too.
                let _ = atomic_fs::replace_file(&directory.join(name), &bytes);
            }
        }
    }
}

fn render_input_files(finding: &Finding, explanation: &FindingExplanation) -> Vec<(&'static str, Vec<u8>)> {
    let (input, expected) = (&finding.input, print_answers(&explanation.expected));
    let engines = format!(
        "interpreter\n{}\nfixpoint\n{expected}\nstepper\n{}",
        render_or_panic_message(|| print_answers(&karel_interpreter::solve(input))),
        render_or_panic_message(|| format_stepper_answers(&solve_with_stepper(input, STEPPER_FUEL))),
    );
    let files = [
        (FindingRecord::INPUT_FILE, input.to_string()),
        (FindingRecord::ANSWER_FILE, expected),
        ("original.in", finding.original.to_string()),
        ("output.txt", finding.stdout.clone()),
        ("stderr.txt", finding.stderr.clone()),
        ("engines.txt", engines),
        ("certificate.txt", render_or_panic_message(|| render_certificate(input))),
    ];
    files.map(|(name, text)| (name, text.into_bytes())).into()
}

fn render_report_files(finding: &Finding, record: &FindingRecord) -> Vec<(&'static str, Vec<u8>)> {
    let page = render_or_panic_message(|| {
        render_finding_page(finding, record.directory(), &build_playback(&finding.input, Some(finding)))
    });
    let files = [
        (FindingRecord::PAGE_FILE, page),
        ("report.txt", record.report.clone()),
        (FindingRecord::FILE, render_json(record)),
    ];
    files.map(|(name, text)| (name, text.into_bytes())).into()
}

fn render_certificate(input: &Case) -> String {
    match karel_interpreter::certificate(input) {
        Ok(text) => String::from_utf8_lossy(&text).into_owned(),
        Err(reason) => format!("No certificate is saved for this input: {reason}.\n"),
    }
}

/// A finding may be about the very engine that `render` calls.
fn render_or_panic_message(render: impl FnOnce() -> String) -> String {
    panics::catch(render).unwrap_or_else(|message| format!("{message}\n"))
}

/// An input that is shown while its timeout is still being confirmed. Dropping this removes the file,
/// so the file outlives only a search that is killed or interrupted meanwhile.
pub struct UnconfirmedInput<'a> {
    pub path: PathBuf,
    /// The output directory, if it was created for this file.
    created_directory: Option<&'a Path>,
    monitor: &'a dyn Monitor,
}

impl<'a> UnconfirmedInput<'a> {
    pub fn save(input: &Case, output_directory: &'a Path, monitor: &'a dyn Monitor) -> Option<Self> {
        let text = input.to_string();
        let path = output_directory.join(format!("unconfirmed-{}.in", compute_digest(text.as_bytes())));
        let created_directory = (!output_directory.exists()).then_some(output_directory);
        // It is written even after an interruption.
        atomic_fs::create_new_file(&path, text.as_bytes(), &Quiet).ok()?;
        Some(Self { path, created_directory, monitor })
    }
}

impl Drop for UnconfirmedInput<'_> {
    fn drop(&mut self) {
        if self.monitor.is_interrupted() {
            self.monitor.notify(ProgressEvent::UnconfirmedInputKept(&self.path));
        } else if fs::remove_file(&self.path).is_ok() {
            let _ = self.created_directory.map(fs::remove_dir);
        }
    }
}

/// The findings under `output_directory`, each with its input, in the order of their names.
/// `monitor` is told of each that cannot be read.
pub fn load_findings(output_directory: &Path, monitor: &dyn Monitor) -> Vec<(FindingRecord, Case)> {
    let directories = atomic_fs::list_entries(output_directory).into_iter().flatten();
    let load = |directory: PathBuf| {
        let report = |error: Box<dyn std::error::Error>| {
            monitor.notify(ProgressEvent::UnreadableFinding { directory: &directory, error: &error });
        };
        load_finding(&directory).map_err(report).ok()
    };
    directories.filter(|directory| directory.join(FindingRecord::FILE).exists()).filter_map(load).collect()
}

fn load_finding(directory: &Path) -> Result<(FindingRecord, Case), Box<dyn std::error::Error>> {
    let record = serde_json::from_str(&karel_language::decode(&fs::read(directory.join(FindingRecord::FILE))?))?;
    let record = relocate_record(record, directory, explain_finding);
    let case = karel_language::read(&atomic_fs::read_input(&record.input)?)?;
    karel_language::validate(case.to_string().as_bytes())?;
    Ok((record, case))
}
