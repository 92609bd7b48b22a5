//! Every line filled to the maximum length from one template.
//!
//! A solution sizes its pool of nodes, loops or instructions for the worst-case text. That text depends on the
//! solution, so each case is the worst case for one possible design.

use karel_language::{Case, Name, Procedure, Program, SizeLimits};

use crate::choices::Choices;
use crate::packing::Context;
use crate::random;
use crate::templates::TemplateContext;

const MAX_LENGTH: usize = SizeLimits::CONTEST.length;

/// [`TemplateContext`] templates, in which `_` is a call of the last procedure. Each is the shortest of its kind.
#[rustfmt::skip]
const TEMPLATES: &[&str] = &[
    "_", "uc()", "ud()", "ud()", "id()()", "ic()()", "ud(y)", "ub(m)", "uh(l)", "ud(_)", "id(y)()", "id(_)()", "id(y)(y)",
    "ml", "y", "_y", "_", "_", "ud(ud())", "mud()", "z_", "zzib()()", "ib()(z)",
];

pub const PART_COUNT: usize = TEMPLATES.len();

/// The lengths of the callee, around the limits up to which solutions inline. At 12 the input expands past 2^15 commands.
const CALLEE_LENGTHS: [usize; 12] = [12, 8, 16, 4, 20, 10, 31, 2, 15, 7, 50, MAX_LENGTH];

pub fn generate_case(choices: &mut dyn Choices, Context { index, limits, .. }: Context) -> Case {
    let (templates, template, is_nested) =
        (TemplateContext::sample(choices, []), TEMPLATES[index % PART_COUNT], choices.choose_one_in(4));
    let generate_line = |choices: &mut dyn Choices, callee: Option<Name>, prefix: &str| {
        let mut text = prefix.to_owned();
        for _ in 0..2 * MAX_LENGTH {
            let snippet = templates
                .expand(choices, template)
                .replace('_', &callee.map_or("m".to_owned(), |name| name.to_string()));
            if text.len() + snippet.len() <= MAX_LENGTH {
                text.insert_str(if is_nested { text.find(')').unwrap_or(text.len()) } else { text.len() }, &snippet);
            }
        }
        Program::new(format!("{text:l<MAX_LENGTH$}")).expect("templates are well formed")
    };
    // A call uses a character, so only some cases chain their procedures. Templates call the last procedure, to keep
    // the cost low.
    let is_linked = choices.choose_one_in(2);
    let procedure = |index: usize| {
        let next = (index + 1 < Name::COUNT).then(|| Name::new(index + 1));
        let link = next.filter(|_| is_linked).map_or(String::new(), |name| name.to_string());
        Procedure {
            name: Name::new(index),
            body: generate_line(choices, next.map(|_| Name::new(Name::COUNT - 1)), &link),
        }
    };
    let mut procedures: Vec<Procedure> = (0..Name::COUNT).map(procedure).collect();
    if template.contains('_') {
        let length = CALLEE_LENGTHS[index / PART_COUNT % CALLEE_LENGTHS.len()];
        let short_body: String = ["m", "l"].into_iter().cycle().take(length).collect();
        procedures[Name::COUNT - 1].body = Program::new(short_body).expect("moves and turns are well formed");
    }
    let program = |run: usize| {
        let callee = Name::new(choices.choose_below(Name::COUNT));
        generate_line(
            choices,
            Some(Name::new(Name::COUNT - 1)),
            &if run.is_multiple_of(2) { String::new() } else { callee.to_string() },
        )
    };
    let programs = (0..SizeLimits::CONTEST.runs).map(program).collect();
    let size = if choices.choose_one_in(2) {
        (limits.rows, limits.columns)
    } else {
        (choices.choose_in_range(1..=limits.rows), choices.choose_in_range(1..=limits.columns))
    };
    random::build_case_on_random_board(choices, size, procedures, programs)
}
