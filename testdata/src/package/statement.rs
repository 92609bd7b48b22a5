//! The statement. It gives only bounds that a contestant can understand, and that hint at no solution.

use karel_model::{Bound, Bounds, Measure, Subtask};

use super::contents::{Package, PackagedTest};
use super::samples::has_fixed_samples;
use super::template::replace_once;

pub const PROBLEM_NAME: &str = "Karel the Robot";

const LATEX: &str = include_str!("../../assets/problem.en.tex");

const OUTPUT_HEADING: &str = "\\section*{Output}";
const EXPLANATION_HEADING: &str = "\\section*{Explanation of the samples}";
const ORIGIN_HEADING: &str = "\\section*{Origin}";

/// The markup of the statement but for its commands with an argument, with its Markdown form.
const MARKUP: [(&str, &str); 12] = [
    ("\\begin{itemize}\n", ""),
    ("\\end{itemize}\n", ""),
    ("\\item", "-"),
    ("\\begin{tabular}{|l|l|p{9cm}|}\n\\hline\n", ""),
    ("Constraints \\\\ \\hline\n", "Constraints\n--- | --- | ---\n"),
    (" \\\\ \\hline", ""),
    (" & ", " | "),
    ("\\end{tabular}\n", ""),
    ("\\le", "<="),
    ("\\#", "#"),
    ("$", ""),
    ("\n\n\n", "\n\n"),
];

/// Each command with an argument, and the Markdown before and after that argument.
const COMMANDS: [(&str, &str, &str); 4] =
    [("\\problemname{", "# ", ""), ("\\section*{", "## ", ""), ("\\texttt{", "`", "`"), ("\\emph{", "*", "*")];

/// The measures that the statement gives as limits of the format, each with the text before its limit.
const FORMAT_LIMITS: [(Measure, &str); 5] = [
    (Measure::Rows, "r \\le "),
    (Measure::Columns, "c \\le "),
    (Measure::Procedures, "d \\le "),
    (Measure::Runs, "e \\le "),
    (Measure::Length, "$1$ to $"),
];

/// Returns the statement's body in LaTeX. Judges append the samples.
pub fn render_latex(package: &Package) -> String {
    let bounds = package.bounds;
    let mut text = FORMAT_LIMITS.iter().fold(LATEX.to_owned(), |text, &(measure, prefix)| {
        let render_limit = |bounds: Bounds| format!("{prefix}{}$", bounds.get_static_max(measure));
        replace_once(&text, &render_limit(Bounds::default()), &render_limit(bounds))
    });
    let is_stated_below = |&(measure, _): &(Measure, Bound)| {
        measure.is_static() && FORMAT_LIMITS.iter().all(|(limited, _)| *limited != measure)
    };
    let constraints = describe_bounds(bounds.iter().filter(is_stated_below).collect());
    if !constraints.is_empty() {
        text = replace_once(&text, OUTPUT_HEADING, &format!("{constraints}\n\n{OUTPUT_HEADING}"));
    }
    let find = |heading| text.find(heading).expect("the statement has this heading");
    let explanation = find(EXPLANATION_HEADING)..find(ORIGIN_HEADING);
    let kept_explanation = if has_fixed_samples(bounds) { &text[explanation.clone()] } else { "" };
    [&text[..explanation.start], &render_scoring(&package.subtasks), kept_explanation, &text[explanation.end..]]
        .concat()
}

fn render_scoring(subtasks: &[Subtask]) -> String {
    if subtasks.is_empty() {
        return String::new();
    }
    let render_row = |(number, &Subtask { points, bounds }): (usize, &Subtask)| {
        let constraints = match describe_bounds(bounds) {
            _ if bounds.is_empty() => "No further constraints.".to_owned(),
            text if text.is_empty() => "The runs are simpler.".to_owned(),
            text => text,
        };
        format!("{number} & {points} & {constraints} \\\\ \\hline\n")
    };
    let rows: String = (1..).zip(subtasks).map(render_row).collect();
    format!(
        "\\section*{{Scoring}}\n\nA solution gets the points of a subtask if it passes every test of that subtask.\n\n\
         \\begin{{tabular}}{{|l|l|p{{9cm}}|}}\n\\hline\nSubtask & Points & Constraints \\\\ \\hline\n{rows}\\end{{tabular}}\n\n"
    )
}

/// A sentence for each of `bounds` that can be put in the problem's own terms.
fn describe_bounds(bounds: Bounds) -> String {
    let describe = |(measure, bound): (Measure, Bound)| {
        let max = if measure.is_static() {
            bounds.get_static_max(measure).to_string()
        } else {
            bound.value().exact()?.to_string()
        };
        Some(match measure {
            Measure::Rows => format!("$r \\le {max}$."),
            Measure::Columns => format!("$c \\le {max}$."),
            Measure::Procedures if max == "0" => "$d = 0$.".to_owned(),
            Measure::Procedures => format!("$d \\le {max}$."),
            Measure::Runs => format!("$e \\le {max}$."),
            Measure::Length => format!("Each program has at most ${max}$ characters."),
            Measure::Nesting => format!("Brackets nest at most ${max}$ deep."),
            Measure::Commands => format!("An input has at most ${max}$ commands in all."),
            Measure::Loops => format!("An input has at most ${max}$ \\texttt{{u}} commands in all."),
            Measure::Branches => format!("An input has at most ${max}$ \\texttt{{i}} commands in all."),
            Measure::Depth => format!("In a run that ends, calls nest at most ${max}$ deep."),
            Measure::Steps => {
                format!("A run that ends obeys at most ${max}$ commands, counting each test of a condition.")
            }
            _ => return None,
        })
    };
    bounds.iter().filter_map(describe).collect::<Vec<_>>().join(" ")
}

/// Returns the statement and the samples in Markdown, which also reads well as plain text.
pub fn render_markdown(package: &Package) -> String {
    let mut text = MARKUP.iter().fold(render_latex(package), |text, (markup, plain)| text.replace(markup, plain));
    for (command, prefix, suffix) in COMMANDS {
        while let Some((before, rest)) = text.split_once(command)
            && let Some((argument, after)) = rest.split_once('}')
        {
            text = [before, prefix, argument, suffix, after].concat();
        }
    }
    for (number, PackagedTest { input, answer, .. }) in (1..).zip(package.iter_samples()) {
        text += &format!(
            "\n## Sample input {number}\n\n```\n{input}```\n\n## Sample output {number}\n\n```\n{answer}```\n"
        );
    }
    text
}

/// The parts of the statement, for a judge that sets the headings itself.
pub struct Sections<'a> {
    pub legend: &'a str,
    pub input: &'a str,
    pub output: &'a str,
    pub notes: String,
}

impl<'a> Sections<'a> {
    pub fn parse(latex: &'a str) -> Self {
        // Each part opens with a line that names it.
        let extract_body = |part: &'a str| part.split_once('\n').map_or("", |(_, text)| text.trim());
        let parts: Vec<&str> = latex.split("\\section*").map(extract_body).collect();
        Self { legend: parts[0], input: parts[1], output: parts[2], notes: parts[3..].join("\n\n") }
    }
}
