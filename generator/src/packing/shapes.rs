//! Catalogs of the shapes of short code, as [`TemplateContext`](crate::templates::TemplateContext) templates.
//!
//! An optimization rewrites a pattern of a few commands under a guard. If the guard is wrong, it fails on code that
//! almost matches. So the catalogs enumerate all arrangements of one to three commands, with each block empty, a move or
//! a turn, and each relation between two conditions. Weights favour the shapes that optimizations match.

use std::sync::LazyLock;

use crate::choices::{Choices, SeededChoices};

/// A template and its weight, which is about the probability that a default package contains it.
type Shape = (String, f64);

/// A weighted list of templates.
#[derive(Default)]
pub struct Catalog {
    templates: Vec<String>,
    weights: Vec<usize>,
}

impl Catalog {
    fn add_shape(&mut self, template: impl Into<String>, weight: f64) {
        self.templates.push(template.into());
        self.weights.push((weight * 1000.0).ceil() as usize);
    }

    /// Chooses a template with probability proportional to its weight.
    pub fn choose_template(&self, choices: &mut dyn Choices) -> &str {
        &self.templates[choices.choose_weighted(&self.weights)]
    }

    /// Returns the templates of case `index`. The catalog is sampled by weight without replacement, and dealt to
    /// `part_count` consecutive cases. So their prefixes are disjoint, and together have the heaviest templates.
    pub fn list_part(&self, index: usize, part_count: usize) -> Vec<&str> {
        let choices = &mut SeededChoices::new(0, (index / part_count) as u64);
        let mut order: Vec<(usize, &str)> = std::iter::zip(&self.weights, &self.templates)
            .map(|(weight, template)| (choices.choose_below(1 << 30) / weight, template.as_str()))
            .collect();
        order.sort_unstable();
        order.into_iter().skip(index % part_count).step_by(part_count).map(|(_, template)| template).collect()
    }
}

/// `b` or a heading.
const CONDITIONS: [char; 2] = ['b', 'h'];

/// Every relation between two conditions: `o` is a heading other than `h`.
const CONDITION_PAIRS: [(char, char); 5] = [('b', 'b'), ('b', 'h'), ('h', 'b'), ('h', 'h'), ('h', 'o')];

/// The blocks that are enumerated in every position: empty, a move and a turn.
const BLOCKS: [&str; 3] = ["", "v", "t"];

/// Straight code, shortest first.
#[rustfmt::skip]
const WORDS: [&str; 18] = [
    "", "m", "l", "ll", "lll", "mm", "ml", "lm", "mll",
    "llll", "llm", "mlll", "lllm", "mml", "mlm", "lml", "llmll", "mllm",
];
const SHORT_WORD_COUNT: usize = 9;

/// The commands before and after an inner command.
const SURROUNDINGS: [(&str, &str, f64); 5] =
    [("", "", 1.5), ("m", "", 1.0), ("t", "", 1.0), ("", "m", 1.0), ("", "t", 1.0)];

/// Code that is equal, or equal but for one part. `?` is a condition.
#[rustfmt::skip]
const NEAR_COPIES: [(&str, &str); 14] = [
    ("i?(x)(l)", "i?(x)(l)"), ("i?(x)(y)", "i?(x)(y)"), ("i?(y)(x)", "i?(y)(x)"), ("i?(m)(l)", "io(m)(l)"),
    ("i?(m)(l)", "i?(l)(m)"), ("u?(x)", "u?(x)"), ("u?(y)", "u?(y)"), ("u?(l)", "uo(l)"), ("i?(x)()", "u?(x)"),
    ("xy", "xy"), ("yx", "yx"), ("x", "xy"), ("xy", "x"), ("yx", "x"),
];

/// The loop that establishes `condition`: a walk to the wall, or a turn to a heading.
fn format_standard_loop(condition: char) -> String {
    if condition == 'b' { "ub(m)".to_owned() } else { format!("u{condition}(q)") }
}

/// The commands on `condition` that halt from every pose.
fn list_halting_commands(condition: char) -> Vec<Shape> {
    let mut commands = vec![(format_standard_loop(condition), 4.0)];
    for then in BLOCKS {
        for otherwise in BLOCKS {
            let weight = match (condition, then, otherwise) {
                // A blocked move does nothing. A move that is not blocked is what solutions fuse with the test.
                ('b', "v", _) => 0.4,
                ('b', _, "v") => 2.0,
                _ if then == otherwise => 0.6,
                _ => 1.0,
            };
            commands.push((format!("i{condition}({then})({otherwise})"), weight));
        }
    }
    commands
}

/// The loops on `condition` whose body does not lead to it.
fn list_diverging_loops(condition: char) -> Vec<Shape> {
    ["", if condition == 'b' { "t" } else { "m" }].map(|body| (format!("u{condition}({body})"), 0.9)).into()
}

fn list_commands(condition: char) -> Vec<Shape> {
    [list_halting_commands(condition), list_diverging_loops(condition)].concat()
}

/// The commands on `condition` with a hole `_` for a block.
fn list_contexts(condition: char) -> [Shape; 5] {
    [("u?(_)", 2.0), ("i?(_)()", 1.0), ("i?(_)(y)", 1.0), ("i?()(_)", 1.0), ("i?(y)(_)", 1.0)]
        .map(|(context, weight)| (context.replace('?', &condition.to_string()), weight))
}

/// Fragments of one to three top-level commands.
pub static FRAGMENTS: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    add_straight_code(&mut catalog);
    for condition in CONDITIONS {
        add_single_commands(&mut catalog, condition);
        add_stale_facts(&mut catalog, condition);
    }
    for (first, second) in CONDITION_PAIRS {
        add_command_pairs(&mut catalog, first, second);
        add_near_copies(&mut catalog, first, second);
    }
    catalog
});

fn add_straight_code(catalog: &mut Catalog) {
    for first_turn in 1..=4 {
        for second_turn in 0..4 {
            for (before, after) in [("m", "m"), ("mm", "m"), ("m", "mm"), ("mm", "mm")] {
                let [first_turn, second_turn] = [first_turn, second_turn].map(|count| "l".repeat(count));
                catalog.add_shape(format!("{before}{first_turn}{after}{second_turn}"), 1.0);
            }
        }
    }
    for count in 3..10 {
        catalog.add_shape("m".repeat(count), 1.0);
        catalog.add_shape("l".repeat(count + 2), 1.0);
    }
}

fn add_single_commands(catalog: &mut Catalog, condition: char) {
    for (index, word) in WORDS.into_iter().enumerate() {
        let standard_loop = format_standard_loop(condition);
        catalog.add_shape(format!("u{condition}({word})"), 4.0);
        catalog.add_shape(format!("{word}{standard_loop}"), 2.0);
        catalog.add_shape(format!("{standard_loop}{word}"), 2.0);
        for (other_index, other) in WORDS.into_iter().enumerate() {
            let weight = match (index.min(other_index), index.max(other_index)) {
                (_, ..SHORT_WORD_COUNT) => 1.2,
                (..3, _) => 0.5,
                _ => 0.03,
            };
            catalog.add_shape(format!("i{condition}({word})({other})"), weight);
            catalog.add_shape(format!("{other}u{condition}({word})"), weight / 8.0);
        }
    }
}

/// Returns `template`, often with straight code before or after it. That covers more arrangements at little cost.
pub fn add_straight_neighbours(choices: &mut dyn Choices, template: &str) -> String {
    let [before, after] = [3, 4].map(|period| {
        let word_count = choices.choose_item(&[SHORT_WORD_COUNT, SHORT_WORD_COUNT, WORDS.len()]);
        if choices.choose_one_in(period) { choices.choose_item(&WORDS[1..word_count]) } else { "" }
    });
    format!("{before}{template}{after}")
}

/// Code that makes `condition` known, a command that may change it, and a second test of it.
fn add_stale_facts(catalog: &mut Catalog, condition: char) {
    let sources = [
        (format!("{}_", format_standard_loop(condition)), 2.0),
        (format!("i{condition}(_)()"), 1.0),
        (format!("i{condition}()(_)"), 0.5),
    ];
    let tests = [
        (format!("i{condition}(m)(t)"), 1.0),
        (format!("i{condition}(t)(m)"), 1.0),
        (format_standard_loop(condition), 0.7),
    ];
    let mut commands = ['b', 'h', 'o'].map(list_halting_commands).concat();
    commands.extend(["y", "y", "z", "ll", "llll", "ub(q)", "ub(mq)", "uo(mq)"].map(|code| (code.to_owned(), 2.0)));
    for (source, source_weight) in &sources {
        for (command, command_weight) in &commands {
            for (test, test_weight) in &tests {
                let weight = 0.2 * source_weight * command_weight * test_weight;
                catalog.add_shape(source.replace('_', &format!("{command}{test}")), weight);
            }
        }
    }
}

/// A command on `second` after one on `first`, or inside it.
fn add_command_pairs(catalog: &mut Catalog, first: char, second: char) {
    for (command, weight) in list_commands(second) {
        for (previous, previous_weight) in list_commands(first) {
            for (separator, scale) in [("", 0.5), ("m", 0.08), ("t", 0.1)] {
                catalog.add_shape(format!("{previous}{separator}{command}"), scale * previous_weight * weight);
            }
        }
        for (context, context_weight) in list_contexts(first) {
            for (before, after, scale) in SURROUNDINGS {
                let template = context.replace('_', &format!("{before}{command}{after}"));
                catalog.add_shape(template, 0.22 * scale * context_weight * weight);
            }
            for (outer_context, _) in list_contexts('c') {
                catalog.add_shape(outer_context.replace('_', &context.replace('_', &command)), 0.03 * weight);
            }
            for inner in ["id(y)(y)", "uo(q)", "ub(m)"] {
                catalog.add_shape(context.replace('_', &format!("{inner}{command}")), 0.03 * weight);
                catalog.add_shape(context.replace('_', &format!("{command}{inner}")), 0.03 * weight);
            }
        }
    }
}

fn add_near_copies(catalog: &mut Catalog, outer: char, inner: char) {
    for (original, copy) in NEAR_COPIES {
        let [original, copy] = [original, copy].map(|template| template.replace('?', &inner.to_string()));
        // The blocks are sampled, so a second instance differs from the first.
        for weight in [2.0, 0.6] {
            catalog.add_shape(format!("i{outer}({original})({copy})"), weight);
        }
        catalog.add_shape(format!("{original}{copy}"), 0.5);
    }
}

/// Loops that diverge from some poses, and that a wrong rewrite turns into code that halts.
pub static DIVERGING_FRAGMENTS: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    for condition in CONDITIONS {
        for (index, word) in WORDS.into_iter().enumerate() {
            catalog.add_shape(format!("u{condition}({word})"), if index < SHORT_WORD_COUNT + 1 { 3.0 } else { 0.6 });
        }
    }
    for (outer, inner) in CONDITION_PAIRS {
        for (command, weight) in list_halting_commands(inner) {
            for (before, after, scale) in SURROUNDINGS {
                catalog.add_shape(format!("u{outer}({before}{command}{after})"), 0.2 * scale * weight);
            }
        }
        for body in [format_standard_loop(inner), format!("u{inner}(mq)")] {
            catalog.add_shape(format!("u{outer}({body})"), 1.5);
        }
        for (diverging_loop, _) in list_diverging_loops(inner) {
            let standard_loop = format_standard_loop(outer);
            catalog.add_shape(format!("{diverging_loop}{standard_loop}"), 0.8);
            catalog.add_shape(format!("{standard_loop}{diverging_loop}"), 0.4);
            catalog.add_shape(standard_loop.replace('(', &format!("({diverging_loop}")), 0.4);
        }
    }
    catalog
});

/// Whole bodies without recursion, in which `_` calls an earlier procedure. Solutions summarize and inline these.
pub static BODIES: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    for word in WORDS[1..].iter().chain(&["zz", "mmm"]) {
        catalog.add_shape(*word, 0.7);
    }
    for template in ["_", "__", "___", "_m", "_t", "m_", "t_", "_t_", "_y", "ic(_)(y)", "ic(y)(_)", "uc(_)", "uc(_y)"] {
        catalog.add_shape(template, 1.5);
    }
    for condition in CONDITIONS {
        for (command, weight) in list_commands(condition) {
            for (before, after, scale) in SURROUNDINGS {
                catalog.add_shape(format!("{before}{command}{after}"), 0.15 * scale * scale * scale * weight);
            }
        }
    }
    catalog
});

/// Groups of bodies that are separated by `;`. A digit calls that body of the group.
fn add_recursion(catalog: &mut Catalog, body: &str, weight: f64) {
    catalog.add_shape(body, weight);
    for (partner, scale) in [("0", 0.15), ("0t", 0.05), (body, 0.05)] {
        catalog.add_shape(format!("{};{partner}", body.replace('0', "1")), scale * weight);
    }
}

/// Recursion that halts from most poses: a loop written as a tail call, and every small deviation from that.
pub static RECURSIVE_BODIES: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    let extras = [("", 1.0), ("t", 0.4), ("m", 0.3)];
    for context in
        ["ib(#)(m_)", "ih(#)(q_)", "ib(q_)(#)", "ih(t_)(#)", "ub(m_)#", "uh(q_)#", "ib(#)(mq_)", "ih(#)(mq_)"]
    {
        let scale = if context.contains("(#)(m_") || context.contains("(#)(q_") { 4.0 } else { 1.2 };
        for (base, base_weight) in extras {
            for (call, call_weight) in [("0", 1.0), ("0t", 0.5), ("0m", 0.4), ("00", 0.2), ("0t0", 0.1)] {
                for (suffix, suffix_weight) in extras {
                    let body = context.replace('#', base).replace('_', call) + suffix;
                    add_recursion(&mut catalog, &body, scale * base_weight * call_weight * suffix_weight);
                }
            }
        }
    }
    catalog
});

/// Recursion that diverges from some poses or from all.
pub static DIVERGING_BODIES: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    for (call, weight) in [("0", 3.0), ("m0", 1.0), ("t0", 1.0), ("0m", 0.5), ("0t", 1.0), ("00", 0.7)] {
        add_recursion(&mut catalog, call, 4.0 * weight);
        for (context, _) in CONDITIONS.map(list_contexts).concat() {
            add_recursion(&mut catalog, &context.replace('_', call), 0.3 * weight);
        }
    }
    catalog
});
