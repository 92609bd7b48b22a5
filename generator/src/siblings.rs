//! Many distinct, nearly equal code snippets in one input, each of which is executed.
//!
//! A solution that identifies code by a hash, a prefix or a packed key confuses two of them. The snippets (*siblings*)
//! are blocks, bodies or whole programs. They differ only in a window, which contains random commands or a permutation
//! of the same ones.

use karel_language::{Board, Case, Condition, Heading, Name, Pose, SizeLimits};

use crate::choices::Choices;
use crate::programs::BOUNCE;
use crate::{assemble, boards, transform};

const MAX_LENGTH: usize = SizeLimits::CONTEST.length;
const MAX_RUNS: usize = SizeLimits::CONTEST.runs;

/// Halting compound commands that extend the alphabet of single letters.
const COMPOUNDS: [&str; 8] = [BOUNCE, "ib(l)(m)", "in(l)()", "in()(l)", "ie(m)(l)", "ie(l)(m)", "ub(m)", "uw(l)"];

/// What the siblings of one case have in common.
struct Pattern {
    alphabet: Vec<String>,
    prefix: String,
    window: Vec<String>,
    suffix: String,
    is_shuffled: bool,
}

impl Pattern {
    /// Samples a pattern whose siblings have at most `max_length` characters.
    fn sample(choices: &mut dyn Choices, leaf_count: usize, max_length: usize) -> Self {
        let mut alphabet: Vec<String> = (0..leaf_count).map(|index| Name::new(index).to_string()).collect();
        for _ in 0..=leaf_count / 4 {
            alphabet.extend(["m", "l"].map(str::to_owned));
        }
        let max_item_length = if max_length >= 40 && choices.choose_one_in(3) { BOUNCE.len() } else { 1 };
        alphabet.extend(COMPOUNDS.into_iter().filter(|compound| compound.len() <= max_item_length).map(str::to_owned));
        let max_width = (max_length / max_item_length).min(if leaf_count > 2 { 5 } else { 16 });
        let width = if choices.choose_one_in(8) {
            max_length / max_item_length
        } else {
            choices.choose_in_range(max_width.min(2)..=max_width)
        };
        let mut generate_items = |length: usize| -> Vec<String> {
            (0..length).map(|_| alphabet[choices.choose_below(alphabet.len())].clone()).collect()
        };
        let window = generate_items(width);
        let rest = choices.choose_log_uniform(0..=max_length - width * max_item_length);
        let split = [0, rest, choices.choose_in_range(0..=rest)][choices.choose_below(3)];
        let mut generate_filler = |length: usize| (0..length).map(|_| choices.choose_item(&['m', 'l'])).collect();
        let (prefix, suffix) = (generate_filler(split), generate_filler(rest - split));
        Self { alphabet, prefix, window, suffix, is_shuffled: choices.choose_one_in(4) }
    }

    fn generate_sibling(&self, choices: &mut dyn Choices) -> String {
        let mut window = self.window.clone();
        if self.is_shuffled {
            choices.shuffle(&mut window);
        } else {
            for _ in 0..choices.choose_item(&[2 * window.len(), 2 * window.len(), 2, 1]) {
                let offset = choices.choose_below(window.len());
                window[offset].clone_from(&self.alphabet[choices.choose_below(self.alphabet.len())]);
            }
            window.truncate(window.len().max(2) - usize::from(choices.choose_one_in(8)));
        }
        format!("{}{}{}", self.prefix, window.concat(), self.suffix)
    }
}

pub fn generate_case(choices: &mut dyn Choices, side: usize) -> Case {
    let leaf_count = choices.choose_item(&[0, 0, 2, 6, 14, 20]);
    let generate_walk = |choices: &mut dyn Choices| {
        (0..choices.choose_in_range(1..=6)).map(|_| choices.choose_item(&["m", "l", "m", BOUNCE])).collect()
    };
    let mut bodies: Vec<String> = (0..leaf_count).map(|_| generate_walk(choices)).collect();
    let container_names: Vec<char> = (leaf_count..Name::COUNT).map(|index| Name::new(index).letter()).collect();
    let mut programs: Vec<String> =
        (0..MAX_RUNS).map(|run| container_names.iter().skip(run).step_by(MAX_RUNS).collect()).collect();
    match choices.choose_weighted(&[3, 1, 1]) {
        0 => {
            let max_length = choices.choose_item(&[6, 10, 10, 20, 44]);
            let (pattern, kind) = (Pattern::sample(choices, leaf_count, max_length), choices.choose_below(4));
            bodies.extend(container_names.iter().map(|_| generate_block_line(choices, &pattern, kind, MAX_LENGTH)));
            for program in &mut programs {
                *program += &generate_block_line(choices, &pattern, kind, MAX_LENGTH - program.len());
            }
        }
        granularity => {
            let pattern = Pattern::sample(choices, leaf_count, MAX_LENGTH);
            if granularity == 1 {
                bodies.extend(container_names.iter().map(|_| pattern.generate_sibling(choices)));
            } else {
                programs.fill_with(|| pattern.generate_sibling(choices));
            }
        }
    }

    // On a large board a position error persists. On a small one, siblings start from the same pose.
    let [rows, columns] =
        [(); 2].map(|()| if choices.choose_one_in(4) { choices.choose_in_range(1..=side.min(4)) } else { side });
    let board = if choices.choose_one_in(4) {
        boards::generate_board(choices, rows, columns)
    } else {
        Board::open(rows, columns)
    };
    let middle = Pose::new(rows / 2, columns / 2, choices.choose_item(&Heading::ALL));
    let shares_start = board.is_free(rows / 2, columns / 2) && !choices.choose_one_in(4);
    for line in bodies.iter_mut().chain(&mut programs).filter(|line| line.is_empty()) {
        line.push('l');
    }
    let run = |text| (if shares_start { middle } else { boards::choose_start(choices, &board) }, text);
    let runs = programs.into_iter().map(run).collect();
    let mut case = assemble::build_case(board, bodies, runs);
    transform::shuffle_procedures(&mut case, choices);
    case
}

/// As many siblings as fit, each in brackets of one kind that nearly always run it.
fn generate_block_line(choices: &mut dyn Choices, pattern: &Pattern, kind: usize, max_length: usize) -> String {
    let mut line = String::new();
    loop {
        let (sibling, heading) = (pattern.generate_sibling(choices), choices.choose_item(&Condition::LETTERS[1..]));
        let block = match kind {
            0 => format!("ib()({sibling})"),
            1 => format!("i{heading}()({sibling})"),
            2 => format!("ib({})({sibling})", pattern.generate_sibling(choices)),
            // Without calls, an odd number of turns a round comes to every heading.
            _ if sibling.chars().all(|letter| "ml".contains(letter)) => {
                format!("u{heading}({sibling}{})", if sibling.matches('l').count() % 2 == 0 { "l" } else { "" })
            }
            _ => format!("ib(l)({sibling})"),
        };
        if line.len() + block.len() > max_length {
            return line;
        }
        line += &block;
    }
}
