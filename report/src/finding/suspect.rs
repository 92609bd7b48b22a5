//! Rendering suspect lines and the evidence against them.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use karel_language::{grouped, printable};
use karel_model::{Behaviour, Evidence, Finding, Suspect};

use crate::format::format_count;

/// The maximum number of characters shown of a source line.
const MAX_LINE_WIDTH: usize = 160;

/// Renders each suspect of `finding` as a snippet. Empty if there are none.
pub fn render_suspects(finding: &Finding) -> String {
    let Some(heading) = format_suspect_heading(finding) else { return String::new() };
    [format!("{heading}:\n")].into_iter().chain(finding.suspects.iter().map(render_snippet)).collect()
}

/// The heading above the suspects of `finding`, if it has any.
pub fn format_suspect_heading(finding: &Finding) -> Option<&'static str> {
    match (finding.suspects.len(), finding.are_suspects_weak) {
        (0, _) => None,
        (_, true) => Some("Suspect lines, on weak evidence"),
        (1, false) => Some("Suspect line"),
        (_, false) => Some("Suspect lines, likeliest first"),
    }
}

fn render_snippet(suspect: &Suspect) -> String {
    let code: String = printable(suspect.text.trim_end()).chars().take(MAX_LINE_WIDTH).collect();
    let file = printable(&suspect.file);
    let annotation = AnnotationKind::Primary.span(code.len() - code.trim_start().len()..code.len());
    let snippet = Snippet::source(&code).line_start(suspect.line as usize).path(&file).annotation(annotation);
    let messages =
        suspect.evidence.iter().map(|evidence| Level::NOTE.no_name().message(printable(&format_evidence(evidence))));
    let group = Group::with_level(Level::NOTE).element(snippet).elements(messages);
    Renderer::plain().term_width(2 * MAX_LINE_WIDTH).render(&[group]) + "\n"
}

/// Formats `evidence` as a clause.
pub fn format_evidence(evidence: &Evidence) -> String {
    match evidence {
        Evidence::Fix { edited, failing, passing } => format!(
            "as `{edited:.MAX_LINE_WIDTH$}`, it is correct on {} and still on {}",
            if *failing == 1 { "the failing input".to_owned() } else { format!("all {failing} failing inputs") },
            format_count(*passing, "other")
        ),
        Evidence::Insertion { inserted, failing, passing } => format!(
            "with `{inserted:.MAX_LINE_WIDTH$}` inserted here, it is correct on {} and still on {}",
            format_count(*failing, "failing input"),
            format_count(*passing, "other")
        ),
        Evidence::PartialFix { fixed, failing, .. } => {
            format!(
                "an edit here corrects {fixed} of {}, but is no confirmed fix",
                format_count(*failing, "failing input")
            )
        }
        Evidence::Assigns(name) => format!("this sets `{name}`, which another suspect line reads"),
        Evidence::MultiLineFix => "a larger size or type here and on some other lines fixes it".to_owned(),
        Evidence::ConstantUsedAt(line) => format!("line {line} uses this constant, and is fixed by one more or less"),
        Evidence::CrashSite => "it crashes here".to_owned(),
        Evidence::Sanitizer(headline) => format!("{headline:.MAX_LINE_WIDTH$}"),
        Evidence::Caller => "the failing code is called from here".to_owned(),
        Evidence::Declares(name) => format!("this declares `{name}`, which the failing line depends on"),
        Evidence::Loop(Some(iterations)) => {
            format!("the time goes in this loop: it was stopped after {}", format_count(*iterations, "iteration"))
        }
        Evidence::Loop(None) => "the time goes here".to_owned(),
        Evidence::Recursion => "the time and the depth go in this recursion".to_owned(),
        Evidence::Spectrum { behaviour, failing: [failing, failing_total], passing: [passing, passing_total] } => {
            let [failing, passing, passing_total] = [*failing, *passing, *passing_total].map(grouped);
            format!(
                "{} in {failing} of {}, and in {passing} of {passing_total} passing ones",
                format_behaviour(*behaviour),
                format_count(*failing_total, "failing execution")
            )
        }
        Evidence::Warning(warning) => format!("the compiler warns: {warning:.MAX_LINE_WIDTH$}"),
    }
}

fn format_behaviour(behaviour: Behaviour) -> String {
    match behaviour {
        Behaviour::Executes => "this runs".to_owned(),
        Behaviour::Guards => "what this guards runs".to_owned(),
        Behaviour::Skips => "this condition is false".to_owned(),
        Behaviour::Branch => "one branch leads here".to_owned(),
        Behaviour::Repeats => "this runs more than once".to_owned(),
        Behaviour::Equal => "a comparison here meets equal values".to_owned(),
        Behaviour::Less => "a comparison here has one side below the other".to_owned(),
        Behaviour::Greater => "a comparison here has one side above the other".to_owned(),
        Behaviour::Reaches(min) => format!("a count or a value here reaches {}", grouped(min.into())),
    }
}
