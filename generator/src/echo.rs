//! Programs that are composed of a few repeated snippets.
//!
//! Solutions fuse adjacent commands, deduplicate blocks and analyse loops statically. Such optimizations fail on nearly
//! identical code, which independent samples rarely contain.

use karel_language::{Case, Condition, Name, Procedure, Program, SizeLimits};

use crate::{Choices, assemble, random};

/// Three snippets must fit in a valid program.
const MAX_SNIPPET_LENGTH: usize = SizeLimits::CONTEST.length / 3;

struct SnippetPool<'a> {
    choices: &'a mut dyn Choices,
    conditions: [char; 3],
    /// Blocks to put in brackets.
    blocks: Vec<String>,
}

pub fn generate_case(choices: &mut dyn Choices, side: usize) -> Case {
    let [common_condition, rare_condition] = [(); 2].map(|()| choices.choose_item(&Condition::LETTERS));
    let blocks = ["m", "l"]
        .into_iter()
        .chain([(); 2].map(|()| choices.choose_item(&["", "ll", "lll", "ml", "lm", "mm", "llll", "llmll"])));
    let mut pool = SnippetPool {
        blocks: blocks.map(str::to_owned).collect(),
        conditions: [common_condition, common_condition, rare_condition],
        choices,
    };

    let mut procedures = Vec::new();
    for name in (0..pool.choices.choose_in_range(0..=3)).map(Name::new) {
        let count = pool.choices.choose_in_range(1..=2);
        procedures.push(Procedure { name, body: pool.generate_program(count) });
        pool.blocks.push(name.to_string());
    }
    let program = |_| {
        let count = pool.choices.choose_in_range(1..=3);
        pool.generate_program(count)
    };
    let programs: Vec<Program> = (0..SizeLimits::CONTEST.runs).map(program).collect();

    let size = (choices.choose_in_range(1..=side), choices.choose_in_range(1..=side));
    random::build_case_on_random_board(choices, size, procedures, programs)
}

impl SnippetPool<'_> {
    fn generate_program(&mut self, count: usize) -> Program {
        assemble::build_program((0..count).map(|_| self.generate_snippet()).collect())
    }

    fn choose_block(&mut self) -> String {
        self.blocks[self.choices.choose_below(self.blocks.len())].clone()
    }

    /// Some snippets are added to `blocks`, for use inside later ones.
    fn generate_snippet(&mut self) -> String {
        let (condition, first, second) =
            (self.choices.choose_item(&self.conditions), self.choose_block(), self.choose_block());
        let snippet = match self.choices.choose_weighted(&[4, 2, 10, 3, 3]) {
            0 => return first,
            1 => format!("{first}{second}"),
            2 => format!("i{condition}({first})({second})"),
            3 => format!("u{condition}({first})"),
            _ => format!("u{condition}({first}{second})"),
        };
        if snippet.len() > MAX_SNIPPET_LENGTH {
            return first;
        }
        if self.choices.choose_one_in(4) {
            self.blocks.push(snippet.clone());
        }
        snippet
    }
}
