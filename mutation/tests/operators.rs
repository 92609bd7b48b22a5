//! The mutants and the schema of a sample in each language, and the bounds on very large sources.

use std::cell::Cell;
use std::collections::BTreeSet;

use karel_mutation::{
    Grammar, Mutant, Operator, Schema, SyntaxTree, apply_mutants, blank_line_directives, generate_mutants, grammar,
    limit_mutants,
};

static SAMPLES: [(&str, &Grammar, &str); 6] = [
    ("c", &grammar::C, include_str!("sources/sample.c")),
    ("cpp", &grammar::CPP, include_str!("sources/sample.cpp")),
    ("java", &grammar::JAVA, include_str!("sources/Sample.java")),
    ("kotlin", &grammar::KOTLIN, include_str!("sources/sample.kt")),
    ("python", &grammar::PYTHON, include_str!("sources/sample.py")),
    ("rust", &grammar::RUST, include_str!("sources/sample.rs")),
];

fn parse(text: &str, grammar: &'static Grammar) -> SyntaxTree {
    SyntaxTree::parse(text, grammar, &|| false).unwrap()
}

fn mutate(text: &str, grammar: &'static Grammar) -> (SyntaxTree, Vec<Mutant>) {
    let tree = parse(text, grammar);
    let mutants = generate_mutants(&tree, 0, &|| false);
    (tree, mutants)
}

#[test]
fn mutants_match_snapshots() {
    for (language, grammar, text) in SAMPLES {
        let (tree, mutants) = mutate(text, grammar);
        let format = |mutant: &Mutant| {
            let marker = if mutant.site.is_some() { "" } else { " (own build)" };
            format!("{} {:?}{marker}: {}\n", mutant.line, mutant.operator, mutant.format_edited_line(&tree))
        };
        insta::assert_snapshot!(language, mutants.iter().map(format).collect::<String>());
    }
}

#[test]
fn samples_exercise_every_operator() {
    let mutants = SAMPLES.iter().flat_map(|&(_, grammar, text)| mutate(text, grammar).1);
    let operators: BTreeSet<Operator> = mutants.map(|mutant| mutant.operator).collect();
    assert_eq!(operators.len(), Operator::EnlargeSize as usize + 1, "{operators:?}");
}

#[test]
fn mutants_and_schemata_are_syntactically_valid() {
    for (language, grammar, text) in SAMPLES {
        let (tree, mutants) = mutate(text, grammar);
        for mutant in &mutants {
            assert_eq!(text[mutant.bytes.clone()], mutant.before);
            assert!(!parse(&apply_mutants(&tree, [mutant]), grammar).has_error(), "{language}: {mutant:?}");
        }
        let schema = Schema::new(&[tree], &mutants);
        assert!(!parse(&schema.texts[0], grammar).has_error(), "{}", schema.texts[0]);
    }
}

#[test]
fn schema_line_identifies_its_mutant() {
    let (tree, mutants) = mutate("int f(int x) {\n  return x < 4;\n}\n", &grammar::C);
    let schema = Schema::new(&[tree], &mutants);
    let find_line = |part: &str| schema.texts[0].lines().position(|line| line.contains(part)).unwrap() as u32 + 1;
    let index = mutants.iter().position(|mutant| mutant.after == "<=").unwrap();
    assert_eq!(schema.find_mutants_at(0, find_line("x <= 4")), BTreeSet::from([index]));
    assert_eq!(schema.find_mutants_at(0, find_line("x < 4")).len(), mutants.len());
    assert_eq!(schema.find_mutants_at(0, find_line("int f(")), BTreeSet::new());
}

#[test]
fn line_directives_are_blanked_and_comments_are_kept() {
    let text = "#line 1 \"a.cpp\"\n # 7 \"b.h\" 2\n#line 9\n# 3 loops\n#lines\n";
    assert_eq!(blank_line_directives(text), "\n\n\n# 3 loops\n#lines\n");
}

#[test]
fn long_table_is_not_mutated() {
    let text = format!("int table[] = {{{}}};\nint f(int x) {{ return table[x] + 1; }}\n", "7,".repeat(80_000));
    let lines: BTreeSet<u32> = mutate(&text, &grammar::CPP)
        .1
        .iter()
        .filter(|it| it.operator == Operator::Constant)
        .map(|it| it.line)
        .collect();
    assert_eq!(lines, BTreeSet::from([2]));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let text = format!("int f(int x) {{ x++; return {}x{}; }}", "(1 + ".repeat(20_000), ")".repeat(20_000));
    assert!((1..1000).contains(&mutate(&text, &grammar::C).1.len()));
}

#[test]
fn limit_keeps_earlier_operators_and_spreads_over_the_file() {
    let (_, mut mutants) = mutate(&format!("void f(int x) {{\n{}}}", "x += 1;\n".repeat(6000)), &grammar::C);
    limit_mutants(&mut mutants, 100);
    assert_eq!(mutants.len(), 100);
    assert!(mutants.iter().all(|mutant| mutant.operator == Operator::DeleteStatement));
    assert!(mutants[0].line < 100 && mutants[99].line > 5900);
}

#[test]
fn parsing_and_generation_stop_on_request() {
    let text = format!("void f(int x) {{\n{}}}", "x += 1;\n".repeat(6000));
    let poll_count = Cell::new(0);
    let stop_at_third_poll = || poll_count.replace(poll_count.get() + 1) >= 2;
    assert!(SyntaxTree::parse(&text, &grammar::C, &stop_at_third_poll).is_none());
    poll_count.set(0);
    assert_eq!(generate_mutants(&parse(&text, &grammar::C), 0, &stop_at_third_poll), []);
}
