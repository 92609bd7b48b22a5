//! Edits of one line of code.

use karel_language::{Case, Name, Owner};

use super::span::{CodeSpan, choose_owner, define_procedure, sample_templates};
use crate::choices::Choices;

/// Templates that enclose the code that `_` stands for. The other placeholders are those of `TemplateContext`.
#[rustfmt::skip]
pub const CONTEXTS: &[&str] = &[
    "ic(_)()", "ic()(_)", "uc(_)", "id(_)()", "id()(_)", "ud(_)", "ub(_)", "ib()(_)", "uh(_l)", "uh(l_)", "ub(m_)", "ub(_m)",
    "ic(_)(x)", "ic(x)(_)", "ic(x_)()", "ic(_x)()", "ic()(x_)", "ic()(_x)", "ih()(_)", "uc(_x)",
];

/// Applies one edit to the text of `owner`. `donor` is a second case to splice code from.
pub fn mutate_code(choices: &mut dyn Choices, case: &mut Case, owner: Owner, donor: &Case) -> Option<()> {
    let (target, gap, templates) = (
        CodeSpan::choose(choices, case, owner),
        CodeSpan::choose_gap(choices, case, owner),
        sample_templates(choices, case),
    );
    let old = target.get_text(case);
    match choices.choose_weighted(&[8, 6, 3, 4, 4, 2, 3, 2, 2, 2, 1, 1, 1]) {
        0 => target.replace(case, &templates.perturb_code(choices, &old)),
        1 => gap.replace(case, &templates.generate_idiom(choices)),
        2 => target.replace(case, &templates.generate_idiom(choices)),
        3 => target.replace(case, ""),
        4 => target.replace(case, &format!("{old}{}", templates.perturb_code(choices, &old))),
        5 => {
            // A copy with one change, from anywhere in the case.
            let source = choose_owner(choices, case);
            let copy = CodeSpan::choose(choices, case, source).get_text(case);
            gap.replace(case, &if choices.choose_one_in(3) { copy } else { templates.perturb_code(choices, &copy) })
        }
        6 => {
            let donor_code = choose_donor_code(choices, donor, case);
            if choices.choose_one_in(2) { gap } else { target }.replace(case, &donor_code)
        }
        7 => {
            let context = choices.choose_item(CONTEXTS);
            target.replace(case, &templates.expand(choices, context).replace('_', &old))
        }
        8 => target.replace(case, &old.repeat(choices.choose_in_range(2..=5))),
        9 => {
            let name = define_procedure(choices, case, &old)?;
            target.replace(case, &name.to_string())
        }
        10 => {
            let name = old.chars().find_map(Name::from_letter)?;
            target.replace(case, &old.replacen(name.letter(), case.program(Owner::Procedure(name)).text(), 1))
        }
        // Keeps only the span, so that no earlier code affects it and no later code masks its effect.
        11 => CodeSpan::from_owner(case, owner).replace(case, &old),
        _ => {
            let text = case.program(owner).text().to_owned();
            CodeSpan::from_owner(case, owner).replace(case, &text[..target.span.end])
        }
    }
}

/// Chooses a span of `donor`, and remaps its calls to the procedures of `case`.
fn choose_donor_code(choices: &mut dyn Choices, donor: &Case, case: &Case) -> String {
    let owner = choose_owner(choices, donor);
    let remap_call = |letter: char| match Name::from_letter(letter) {
        Some(_) if case.procedures.is_empty() => 'm',
        Some(name) => case.procedures[name.index() % case.procedures.len()].name.letter(),
        None => letter,
    };
    CodeSpan::choose(choices, donor, owner).get_text(donor).chars().map(remap_call).collect()
}
