//! Choosing and replacing spans of a case's code.

use std::ops::Range;

use karel_language::{Case, Command, Name, Owner, Procedure, Program, SizeLimits};

use crate::choices::Choices;
use crate::templates::TemplateContext;
use crate::transform::list_reachable_names;

pub const MAX_LENGTH: usize = SizeLimits::CONTEST.length;

/// A sequence of adjacent commands or, if `span` is empty, an insertion point.
#[derive(Clone)]
pub struct CodeSpan {
    pub owner: Owner,
    pub span: Range<usize>,
}

/// Chooses a run, or a procedure that is reachable from one.
pub fn choose_owner(choices: &mut dyn Choices, case: &Case) -> Owner {
    let reachable = list_reachable_names(case);
    if reachable.is_empty() || choices.choose_one_in(2) {
        return Owner::Run(choices.choose_below(case.runs.len()));
    }
    Owner::Procedure(choices.choose_item(&reachable))
}

pub fn sample_templates(choices: &mut dyn Choices, case: &Case) -> TemplateContext {
    TemplateContext::sample(choices, case.procedures.iter().map(|procedure| procedure.name))
}

/// Adds a procedure with `body` under a random unused name.
pub fn define_procedure(choices: &mut dyn Choices, case: &mut Case, body: &str) -> Option<Name> {
    let unused_names: Vec<Name> = (0..Name::COUNT)
        .map(Name::new)
        .filter(|&name| case.procedures.iter().all(|procedure| procedure.name != name))
        .collect();
    let body = Program::new(body).ok().filter(|_| !unused_names.is_empty() && body.len() <= MAX_LENGTH)?;
    let name = if choices.choose_one_in(2) { unused_names[0] } else { choices.choose_item(&unused_names) };
    case.procedures.push(Procedure { name, body });
    Some(name)
}

impl CodeSpan {
    /// Chooses one command of `owner`, or less often several.
    pub fn choose(choices: &mut dyn Choices, case: &Case, owner: Owner) -> Self {
        let program = case.program(owner);
        let starts: Vec<usize> = (0..program.text().len())
            .filter(|&offset| Command::is_first_letter(program.text().as_bytes()[offset]))
            .collect();
        let start = choices.choose_item(&starts);
        let ends = std::iter::successors(Some(start), |&offset| Some(program.node_at(offset)?.span.end));
        let end = ends.take(2 + choices.choose_log_uniform(0..=5)).last().unwrap_or(start);
        Self { owner, span: start..end }
    }

    pub fn choose_gap(choices: &mut dyn Choices, case: &Case, owner: Owner) -> Self {
        let offset = choose_gap_offset(choices, case.program(owner).text());
        Self { owner, span: offset..offset }
    }

    pub fn from_owner(case: &Case, owner: Owner) -> Self {
        Self { owner, span: 0..case.program(owner).text().len() }
    }

    pub fn get_text(&self, case: &Case) -> String {
        case.program(self.owner).text()[self.span.clone()].to_owned()
    }

    /// The maximum length of a replacement.
    pub fn get_max_length(&self, case: &Case) -> usize {
        (MAX_LENGTH + self.span.len()).saturating_sub(case.program(self.owner).text().len())
    }

    pub fn replace(&self, case: &mut Case, text: &str) -> Option<()> {
        let edited = case
            .program(self.owner)
            .spliced(self.span.clone(), text)
            .filter(|_| text.len() <= self.get_max_length(case))?;
        *case.program_mut(self.owner) = edited;
        Some(())
    }
}

/// Chooses an offset in well-formed `text` at which a command can be inserted.
pub fn choose_gap_offset(choices: &mut dyn Choices, text: &str) -> usize {
    let is_gap = |&offset: &usize| {
        text.as_bytes().get(offset).is_none_or(|&letter| letter == b')' || Command::is_first_letter(letter))
    };
    choices.choose_item(&(0..=text.len()).filter(is_gap).collect::<Vec<_>>())
}
