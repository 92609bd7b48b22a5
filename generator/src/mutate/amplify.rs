//! Edits that amplify one pattern of a case to the size limits in a single step. Work that is exponential in the
//! pattern then times out, and a narrow counter overflows.

use karel_language::{Case, Name, Owner};

use super::code::CONTEXTS;
use super::environment;
use super::span::{CodeSpan, MAX_LENGTH, choose_gap_offset, choose_owner, define_procedure, sample_templates};
use crate::choices::Choices;

/// Bodies for a call chain, in which `_` calls the next procedure. The other placeholders are those of
/// `TemplateContext`.
const CHAIN_TEMPLATES: &[&str] =
    &["__", "___", "_", "_t_", "_x_", "x__", "ic(_)(_)", "ic(__)(_)", "_ic(_)()", "uc(_)_", "ub(m_)", "_y"];

/// Counts at which narrow integers wrap.
const OVERFLOW_COUNTS: [usize; 8] = [1 << 7, 1 << 8, 1 << 8, 1 << 9, 1 << 12, 1 << 15, 1 << 16, 1 << 16];

/// Returns `case` with up to three of its patterns amplified.
pub fn amplify_patterns(choices: &mut dyn Choices, case: &Case) -> Case {
    let mut mutant = case.clone();
    if !choices.choose_one_in(3) {
        environment::isolate_run(choices, &mut mutant);
    }
    for _ in 0..choices.choose_item(&[1, 1, 2, 3]) {
        let owner = choose_owner(choices, &mutant);
        let span = CodeSpan::choose(choices, &mutant, owner);
        match choices.choose_weighted(&[3, 4, 4, 3, 1, 1]) {
            0 => drop(repeat_span(choices, &mut mutant, &span)),
            1 => drop(nest_span(choices, &mut mutant, &span)),
            2 => drop(build_call_chain(choices, &mut mutant, &span)),
            3 => drop(repeat_to_overflow(choices, &mut mutant, &span)),
            4 => drop(copy_to_every_line(choices, &mut mutant, owner)),
            _ => environment::fill_runs(choices, &mut mutant),
        }
    }
    if choices.choose_one_in(3) {
        environment::enlarge_board(choices, &mut mutant);
    }
    if choices.choose_one_in(3) {
        environment::fill_runs(choices, &mut mutant);
    }
    mutant
}

/// Returns `max` with probability 2/3, and otherwise chooses from `0..=max`.
fn choose_near_max(choices: &mut dyn Choices, max: usize) -> usize {
    if choices.choose_one_in(3) { choices.choose_in_range(0..=max) } else { max }
}

/// Chooses `span` or its whole line, which permits a longer replacement.
fn choose_target(choices: &mut dyn Choices, case: &Case, span: &CodeSpan) -> CodeSpan {
    if choices.choose_one_in(2) { CodeSpan::from_owner(case, span.owner) } else { span.clone() }
}

/// Repeats `span` up to the maximum line length.
fn repeat_span(choices: &mut dyn Choices, case: &mut Case, span: &CodeSpan) -> Option<()> {
    let (text, target) = (span.get_text(case), choose_target(choices, case, span));
    target.replace(case, &text.repeat(choose_near_max(choices, target.get_max_length(case) / text.len())))
}

/// Nests `innermost` repeatedly in one or two contexts, taken from `span` or from [`CONTEXTS`].
fn generate_nested_code(
    choices: &mut dyn Choices,
    case: &Case,
    span: &CodeSpan,
    innermost: &str,
    max_length: usize,
) -> String {
    let templates = sample_templates(choices, case);
    let mut context = || {
        let mut existing_code = span.get_text(case);
        if existing_code.contains('(') && choices.choose_one_in(2) {
            existing_code.insert(choose_gap_offset(choices, &existing_code), '_');
            return existing_code;
        }
        choices.choose_item(CONTEXTS).to_owned()
    };
    let contexts = [context(), context()];
    let (mut text, context_count) = (innermost.to_owned(), choices.choose_item(&[1, 1, 2]));
    for context in contexts[..context_count].iter().cycle() {
        let deeper = templates.expand(choices, context).replace('_', &text);
        if deeper.len() > max_length {
            break;
        }
        text = deeper;
    }
    text
}

/// Nests `span` in brackets up to the maximum line length.
fn nest_span(choices: &mut dyn Choices, case: &mut Case, span: &CodeSpan) -> Option<()> {
    let innermost = if choices.choose_one_in(2) {
        span.get_text(case)
    } else {
        choices.choose_item(&["m", "l", "", "ml"]).to_owned()
    };
    let target = choose_target(choices, case, span);
    let max_length = choose_near_max(choices, target.get_max_length(case));
    target.replace(case, &generate_nested_code(choices, case, span, &innermost, max_length))
}

/// Extracts `span` into a procedure, and adds a chain of procedures that each call the previous one through the same
/// template.
fn build_call_chain(choices: &mut dyn Choices, case: &mut Case, span: &CodeSpan) -> Option<()> {
    let (existing_code, templates) =
        (case.program(span.owner).text().replace(char::is_uppercase, "_"), sample_templates(choices, case));
    let template = choices.choose_item(CHAIN_TEMPLATES);
    let body_template = match choices.choose_below(6) {
        0 | 1 if existing_code.contains('_') => existing_code,
        2 => {
            let (innermost, max_length) =
                (templates.expand(choices, template), choices.choose_log_uniform(8..=MAX_LENGTH));
            generate_nested_code(choices, case, span, &innermost, max_length)
        }
        3 => {
            let body_template = templates.expand(choices, template);
            body_template.repeat(choices.choose_log_uniform(1..=MAX_LENGTH / body_template.len()))
        }
        _ => templates.expand(choices, template),
    };
    let base = if choices.choose_one_in(3) { templates.generate_idiom(choices) } else { span.get_text(case) };
    let (first, mut outermost) = (case.procedures.len(), define_procedure(choices, case, &base)?);
    for _ in 0..choose_near_max(choices, Name::COUNT - case.procedures.len()) {
        outermost = define_procedure(choices, case, &body_template.replace('_', &outermost.to_string()))?;
    }
    // Solutions treat backward and forward references differently.
    if choices.choose_one_in(2) {
        case.procedures[first..].reverse();
    }
    choose_target(choices, case, span).replace(case, &outermost.to_string())
}

/// Repeats `span` about a power of two times, using one procedure for each digit of the count.
fn repeat_to_overflow(choices: &mut dyn Choices, case: &mut Case, span: &CodeSpan) -> Option<()> {
    let mut count = choices.choose_item(&OVERFLOW_COUNTS) + choices.choose_item(&[1, 1, 2, 0, 3, 6]) - 1;
    let mut unit =
        if choices.choose_one_in(2) { choices.choose_item(&["m", "m", "l"]).to_owned() } else { span.get_text(case) };
    if unit.len() > 1 {
        unit = define_procedure(choices, case, &unit)?.to_string();
    }
    let (base, mut text) = (choices.choose_item(&[16, 16, 8, 32, 64, 25]), String::new());
    while count >= base {
        text.insert_str(0, &unit.repeat(count % base));
        (unit, count) = (define_procedure(choices, case, &unit.repeat(base))?.to_string(), count / base);
    }
    let outermost = define_procedure(choices, case, &(unit.repeat(count) + &text))?;
    choose_target(choices, case, span).replace(case, &outermost.to_string())
}

/// Defines perturbed copies of the line of `owner` under every unused name, and runs that call them all.
fn copy_to_every_line(choices: &mut dyn Choices, case: &mut Case, owner: Owner) -> Option<()> {
    let (text, templates) = (case.program(owner).text().to_owned(), sample_templates(choices, case));
    let text = text.repeat(choose_near_max(choices, MAX_LENGTH / text.len()).max(1));
    let copy = |_| {
        let perturbed = if choices.choose_one_in(4) { text.clone() } else { templates.perturb_code(choices, &text) };
        define_procedure(choices, case, &perturbed).or_else(|| define_procedure(choices, case, &text)).map(Name::letter)
    };
    let names: Vec<char> = (0..Name::COUNT).filter_map(copy).collect();
    environment::fill_runs(choices, case);
    for run in 1..case.runs.len() {
        let calls: String = names.iter().skip(run - 1).step_by(case.runs.len() - 1).collect();
        CodeSpan::from_owner(case, Owner::Run(run)).replace(case, &calls)?;
    }
    Some(())
}
