//! Documents as text and as pages.

use insta::assert_snapshot;
use karel_model::{Defect, Grade, Measure, MeasureMaximum, Survivor, TestProblem, Verdict};
use karel_report::build_grade_document;
use karel_report::document::{Block, Cell, Document, Mark, Matrix, MatrixRow, Section, Tone};
use strum::VariantArray;

fn build_document(result: &str, block: Block) -> Document {
    let sections = vec![Section::new("Empty", [Block::new_table(["Name"], [])]), Section::new("Part", [block])];
    Document { title: "Data".into(), result: vec![result.into()], tone: Tone::Bad, sections }
}

fn render_page(document: &Document) -> String {
    document.render_html(&|file| Some(format!("# {}\n", file.file_name()?.display()).into_bytes()))
}

fn build_matrix(marks: Vec<Mark>) -> Block {
    let tests = (1..=marks.len()).map(|test| format!("t{test}")).collect();
    let survivor = MatrixRow {
        name: "survivor".into(),
        description: None,
        is_known_wrong: true,
        marks: vec![Mark::Passes; marks.len()],
    };
    let rows =
        vec![MatrixRow { name: "cap".into(), description: Some("`m` stops"), is_known_wrong: true, marks }, survivor];
    Block::Matrix(Matrix { tests, rows })
}

fn build_sample_matrix(tests: usize) -> Block {
    let mark = |test| match test {
        0 => Mark::Fails(Verdict::FalseInf),
        9 => Mark::Fails(Verdict::Crash),
        10 => Mark::NotRun,
        _ => Mark::Passes,
    };
    build_matrix((0..tests).map(mark).collect())
}

#[test]
fn rows_are_aligned_and_control_characters_neutralised() {
    let row = |name: &str, runs: &str| [Cell::Text(name.into()), Cell::Number(runs.into())];
    let table = Block::new_table(["Test", "Runs"], [row("é\u{1b}[2J", "1,200"), row("王\n", "7")]);
    assert_eq!(
        build_document("One\rtwo.", table).render_text(),
        "One�two.\n\nPart\n----\nTest    Runs\né�[2J  1,200\n王�        7\n"
    );
}

#[test]
fn matrix_has_legend_and_totals() {
    assert_snapshot!(build_document("It failed.", build_sample_matrix(11)).render_text());
}

#[test]
fn each_verdict_has_a_distinct_symbol() {
    let text =
        build_document("", build_matrix(Verdict::VARIANTS.iter().copied().map(Mark::Fails).collect())).render_text();
    let row = text.lines().find(|line| line.starts_with("cap")).unwrap();
    let letters: std::collections::HashSet<char> = row.chars().filter(char::is_ascii_uppercase).collect();
    assert_eq!(letters.len(), Verdict::VARIANTS.len());
}

#[test]
fn wide_matrix_wraps_and_long_text_repeats_the_result() {
    let text = build_document("It failed.", build_sample_matrix(100)).render_text();
    assert!(
        text.contains("\n          Fails  81       90        100\ncap           2  ....................\n"),
        "{text}"
    );
    assert!(text.starts_with("It failed.\n") && text.ends_with("\n\nIt failed.\n"));
}

#[test]
fn page_highlights_survivors_and_escapes_text() {
    let page = render_page(&build_document("<script>alert(1)</script>", build_sample_matrix(2)));
    assert!(page.contains(r#"<tr class="uncaught"><th class="name" scope="row">survivor "#));
    assert!(page.contains(r#"<td class="bad" title="t1: false inf">F</td>"#));
    assert!(page.contains("<dt>cap</dt><dd><code>m</code> stops</dd>") && !page.contains('`'));
    assert!(page.contains("<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>") && !page.contains("<script"));
}

#[test]
fn test_cell_embeds_the_input_and_the_answers() {
    let cell = Cell::Test { input: "out/input.in".into(), name: "../class/a\".py".into() };
    let page = render_page(&build_document("", Block::new_table(["Test"], [[cell]])));
    for extension in ["in", "ans"] {
        let link = format!(
            r#"download="class-a--py.{extension}" href="data:application/octet-stream,%23%20input%2E{extension}%0A""#
        );
        assert!(page.contains(&link), "{page}");
    }
}

#[test]
fn wide_matrix_is_split_evenly_on_a_page() {
    for (test_count, expected_sizes) in [(1, vec![1]), (30, vec![30]), (31, vec![16, 15]), (90, vec![30; 3])] {
        let page = render_page(&build_document("", build_sample_matrix(test_count)));
        let count_tests = |part: &str| part.split_once("</ol>").unwrap().0.matches("<li>").count();
        assert_eq!(page.split(r#"class="tests""#).skip(1).map(count_tests).collect::<Vec<_>>(), expected_sizes);
    }
}

#[test]
fn solution_is_a_survivor_only_if_it_is_known_to_be_wrong() {
    let build_survivor = |name: &str, was_searched, input: Option<&str>| Survivor {
        name: name.into(),
        cause: None,
        was_searched,
        input: input.map(Into::into),
    };
    let survivors = vec![
        build_survivor("unsearched.py", false, None),
        build_survivor("correct.py", true, None),
        build_survivor("wrong.py", true, Some("input.in")),
    ];
    assert_snapshot!(build_grade_document(&Grade { survivors, ..Grade::default() }).render_text());
}

#[test]
fn percentage_of_ceiling_is_rounded_down() {
    let maxima = [575, 576].map(|value: u64| MeasureMaximum {
        measure: Measure::Branches,
        value: value.into(),
        test: "t".into(),
    });
    assert_snapshot!(build_grade_document(&Grade { maxima: maxima.into(), ..Grade::default() }).render_text());
}

#[test]
fn backtick_in_a_name_is_not_markup() {
    let mut grade = Grade::default();
    grade.inventory.problems.push(TestProblem { test: "copy".into(), defect: Defect::Duplicate("a`b".into()) });
    assert!(render_page(&build_grade_document(&grade)).contains("a`b"));
}
