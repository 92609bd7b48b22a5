//! What runtimes, sanitizers and the compiler say about a line.

use karel_model::{Diagnostic, DiagnosticKind, SourceLocation, Verdict};
use karel_mutation::{Program, blank_line_directives};
use karel_oracle::create_test;
use karel_runner::{Executor, Instrumentation, LaunchMode, Timeouts, VariantProfile, Warning, cut_off_after};

use crate::collect::Context;
use crate::observations::{Line, LineWarning, Report};

/// The report in the finding's standard error, unless `#line` makes its frames untrue.
pub fn read_own_report(context: &Context) -> Option<Report> {
    let is_usable = !context.verdict.is_wrong_answer() && !has_line_directive(context.program);
    create_report(context.program, Diagnostic::parse(&context.finding.stderr).filter(|_| is_usable)?)
}

/// The report of a sanitized build on the failing input, in a language that has one.
pub fn run_sanitizers(context: &Context) -> Option<Report> {
    let Context { program, deadline, .. } = *context;
    if !program.source.language().instrumentations.contains(&Instrumentation::Sanitizers) || deadline.should_stop() {
        return None;
    }
    let sanitized = program.build_edited(&[], VariantProfile::Sanitized, deadline).ok()?;
    let mut executor = Executor::new(&sanitized, Instrumentation::Plain, context.monitor);
    let supervisor = cut_off_after(Timeouts::LOCALIZATION_EXECUTION, || deadline.should_stop());
    let result = executor.execute(&create_test(&context.finding.input), LaunchMode::NewProcess, &supervisor).ok()?;
    let diagnostic = Diagnostic::parse(&result.execution.stderr)?;
    // The sanitized build may run out of what the plain one does not.
    let is_relevant = diagnostic.kind == DiagnosticKind::UndefinedBehaviour || context.verdict == Verdict::Crash;
    create_report(program, diagnostic).filter(|_| is_relevant)
}

pub fn list_warnings(program: &Program) -> Vec<LineWarning> {
    let convert = |warning: &Warning| {
        let is_serious = warning.implies_undefined_behaviour || warning.is_likely_mistake;
        Some(LineWarning { line: find_line(program, &warning.location)?, message: warning.message.clone(), is_serious })
    };
    if has_line_directive(program) {
        Vec::new()
    } else {
        program.solution.build_info().warnings.iter().filter_map(convert).collect()
    }
}

fn create_report(program: &Program, Diagnostic { kind, headline, frames, .. }: Diagnostic) -> Option<Report> {
    let frames: Vec<Line> = frames.iter().filter_map(|frame| find_line(program, frame)).collect();
    (!frames.is_empty()).then_some(Report { kind, headline, frames })
}

fn find_line(program: &Program, location: &SourceLocation) -> Option<Line> {
    let file = program.find_file(location)?;
    (location.line <= program.trees[file].line_count()).then_some(Line { file, number: location.line })
}

fn has_line_directive(program: &Program) -> bool {
    program.trees.iter().any(|tree| blank_line_directives(tree.text()) != tree.text())
}
