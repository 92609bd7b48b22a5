//! Code templates, and near misses of code.
//!
//! | Placeholder | Expands to |
//! |---|---|
//! | `h`, `o` | The shared heading, and a second shared heading |
//! | `c`, `d` | The shared condition, which is `b` or `h`; any condition |
//! | `x`, `y` | The shared block; any block |
//! | `t`, `q`, `v`, `z` | A turn; a quarter turn; one or two moves; any short walk |

use karel_language::{Condition, Heading, Name};

use crate::choices::Choices;
use crate::packing::shapes;

const BLOCKS: &[&str] = &["m", "l", "m", "l", "", "ll", "lll", "llll", "mm", "ml", "lm", "llmll", "mlll", "ub(m)"];

/// The placeholder values that a group of templates shares.
pub struct TemplateContext {
    condition: char,
    headings: [char; 2],
    block: String,
    callees: Vec<Name>,
}

impl TemplateContext {
    pub fn sample(choices: &mut dyn Choices, callees: impl IntoIterator<Item = Name>) -> Self {
        let first = choices.choose_below(4);
        let headings = [first, first + choices.choose_in_range(1..=3)].map(|index| Heading::ALL[index % 4].letter());
        let condition = choices.choose_item(&[headings[0], 'b']);
        let mut templates = Self { condition, headings, block: String::new(), callees: callees.into_iter().collect() };
        templates.block = templates.choose_block(choices);
        templates
    }

    fn choose_block(&self, choices: &mut dyn Choices) -> String {
        if !self.callees.is_empty() && choices.choose_one_in(4) {
            return choices.choose_item(&self.callees).to_string();
        }
        choices.choose_item(BLOCKS).to_owned()
    }

    /// The template with its placeholders filled in. Any other character stays.
    pub fn expand(&self, choices: &mut dyn Choices, template: &str) -> String {
        let mut text = String::new();
        for letter in template.chars() {
            match letter {
                'c' => text.push(self.condition),
                'd' => text.push(choices.choose_item(&Condition::LETTERS)),
                'h' => text.push(self.headings[0]),
                'o' => text.push(self.headings[1]),
                'x' => text += &self.block,
                'y' => text += &self.choose_block(choices),
                'z' => text.extend((0..choices.choose_in_range(1..=8)).map(|_| choices.choose_item(&['m', 'l']))),
                't' => text += choices.choose_item(&["l", "l", "ll", "lll"]),
                'v' => text += choices.choose_item(&["m", "m", "m", "mm"]),
                'q' => text += choices.choose_item(&["l", "l", "lll"]),
                other => text.push(other),
            }
        }
        text
    }

    /// A fragment from the catalog, or a near miss of one. It may be empty.
    pub fn generate_idiom(&self, choices: &mut dyn Choices) -> String {
        let template = shapes::FRAGMENTS.choose_template(choices);
        let idiom = self.expand(choices, template);
        if choices.choose_one_in(4) { self.perturb_code(choices, &idiom) } else { idiom }
    }

    /// Well-formed commands with one letter changed, added or left out, or two exchanged.
    pub fn perturb_code(&self, choices: &mut dyn Choices, text: &str) -> String {
        let is_single = |letter: char| matches!(letter, 'm' | 'l' | 'A'..='Z');
        let mut letters: Vec<char> = text.chars().collect();
        let offsets: Vec<usize> = (0..letters.len()).filter(|&offset| letters[offset] != '(').collect();
        let single = match choices.choose_one_in(4) && !self.callees.is_empty() {
            true => choices.choose_item(&self.callees).letter(),
            false => choices.choose_item(&['m', 'l']),
        };
        if offsets.is_empty() {
            return single.to_string();
        }
        let offset = choices.choose_item(&offsets);
        match (letters[offset], choices.choose_below(4)) {
            ('b' | 'n' | 'e' | 's' | 'w', _) => letters[offset] = choices.choose_item(&Condition::LETTERS),
            (old, 0) if is_single(old) => drop(letters.remove(offset)),
            (old, 1) if old == single => letters[offset] = if old == 'm' { 'l' } else { 'm' },
            (old, 1) if is_single(old) => letters[offset] = single,
            (old, 2) if is_single(old) && letters.get(offset + 1).copied().is_some_and(is_single) => {
                letters.swap(offset, offset + 1)
            }
            _ => letters.insert(offset, single),
        }
        letters.into_iter().collect()
    }
}
