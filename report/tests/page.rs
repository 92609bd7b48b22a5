//! What a page holds. `browser/` tests what it does.

mod cases;

use std::path::Path;

use cases::{build_deepest_case, build_exponential_case, build_open_case, build_widest_case, parse_case};
use insta::assert_snapshot;
use karel_language::Case;
use karel_model::{AnswerComparison, Evidence, Finding, FindingKind, Note, ReplayCommand, Suspect, Verdict};
use karel_oracle::explain::{build_playback, compute_expected_answers};
use karel_report::{render_case_page, render_finding_page};
use serde_json::{Value, json};

const UNSAFE_TEXT: &str = "</script><!--<b x=\"'>\u{1b}";
const ESCAPED: &str = "&lt;/script&gt;&lt;!--&lt;b x=&quot;'&gt;\u{fffd}";

fn parse_data(page: &str) -> Value {
    assert!(page.len() < 2_000_000, "the page has {} bytes", page.len());
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// The runs that a page can play.
fn parse_runs(page: &str) -> Vec<Value> {
    parse_data(page)["runs"].as_array().unwrap().clone()
}

fn build_finding(case: Case, verdict: Verdict, run: Option<usize>, output: &str) -> Finding {
    let blank = Finding::new("mine.cpp", FindingKind::Verdict(verdict), case.clone(), case, None);
    Finding { run, stdout: output.to_owned(), ..blank }
}

/// The answers are `1 2 e`, `1 1 w` and `inf`.
fn build_three_run_case() -> Case {
    build_open_case(1, 2, &["A=m"], &["1 1 e\nA", "1 1 w\nA", "1 1 n\nue(A)"])
}

fn render_case(case: &Case) -> String {
    render_case_page(case, "", &build_playback(case, None))
}

fn render_finding(finding: &Finding) -> String {
    render_finding_page(finding, Path::new("my out"), &build_playback(&finding.input, Some(finding)))
}

/// The first text node of `html`, which starts inside a tag.
fn extract_first_text(html: &str) -> &str {
    html.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).find(|text| !text.is_empty()).unwrap()
}

/// The index of the failing run, and the indices of the highlighted rows of the answer table.
fn attribute_failure(finding: &Finding) -> (Option<usize>, Vec<usize>) {
    let page = render_finding(finding);
    let rows = page.split_once("<tbody>").unwrap().1.split_once("</tbody>").unwrap().0.split("<tr").skip(1);
    let highlighted = rows.enumerate().filter(|(_, row)| row.starts_with(r#" class="wrong""#)).map(|(index, _)| index);
    (AnswerComparison::new(&compute_expected_answers(finding), Some(finding)).get_failing_run(), highlighted.collect())
}

#[test]
fn failing_run_is_described() {
    let findings = [
        build_finding(build_three_run_case(), Verdict::Crash, None, ""),
        build_finding(build_three_run_case(), Verdict::Crash, Some(2), ""),
        build_finding(build_three_run_case(), Verdict::MalformedOutput, Some(0), "1 2 e 1 1 w inf done"),
    ];
    let pages = findings.each_ref().map(render_finding);
    assert_snapshot!(
        pages.each_ref().map(|page| extract_first_text(page.split_once(r#"id="failing""#).unwrap().1)).join("\n")
    );
}

#[test]
fn small_run_is_recorded_completely() {
    let data = parse_data(&render_case(&parse_case("2 2 1 1\n..\n#.\nA=m\n1 1 e\nun(A)\n")));
    let frames = json!([
        { "o": -1, "l": -1, "p": 1, "s": [[6, 0, 5, -1, 1, -1]] },
        { "o": -1, "l": 0, "p": 1, "s": [[5, 3, 4, 5, 2, 3], [7, 0, 5, -1, 1, -1]] },
        { "o": -1, "l": 0, "p": 5, "s": [[5, 3, 4, 5, 2, 4], [7, 0, 5, -1, 1, -1]] },
        { "o": 0, "l": -1, "p": 1, "s": [[0, 0, 1, 5, 1, -1]] },
        { "o": 0, "l": -1, "p": 5, "s": [[0, 0, 1, 5, 1, -1]] },
    ]);
    assert_eq!(data["frames"], frames);
    let run = &data["runs"][0];
    let playback = json!({
        "leadIn": [[0, 0, 0, 0, 0, 0, 3], [1, 0, 0, 1, 1, 1, 0]],
        "cycle": [[2, 0, 0, 1, 2, 0, 0]],
        "turn": [1, 0, 0],
        "complete": true,
    });
    assert_eq!(run["playback"], playback);
    assert_eq!(run["cycleSpans"], json!([[-1, 0, 5]]));
    assert_eq!(run["path"], json!(["3100", "0100"]));
    assert_eq!(run["halts"], "1101");
}

#[test]
fn exponential_run_with_few_frames_is_recorded_completely() {
    let data = parse_data(&render_case(&build_exponential_case("Z")));
    assert_eq!(data["runs"][0]["playback"]["complete"], true);
    assert_eq!(data["frames"].as_array().unwrap().len(), 27);
}

#[test]
fn runs_that_share_a_long_cycle_are_all_recorded_completely() {
    let procedures = ["A=ib(B)(mA)", "B=ie(lllib(C)(mlllA))(lib(C)(mlA))", "C=llub(m)lllub(m)llA"];
    let runs: Vec<String> = (11..31).step_by(2).map(|row| format!("{row} 20 w\nA")).collect();
    let case = build_open_case(40, 40, &procedures, &runs.iter().map(String::as_str).collect::<Vec<_>>());
    let runs = parse_runs(&render_case(&case));
    assert_eq!(runs.iter().filter(|run| run["playback"]["complete"] == true).count(), 10);
}

#[test]
fn long_run_gets_the_budget_that_later_runs_leave() {
    let runs = [&["1 1 e\nA"][..], &["1 1 e\nl"; 9]].concat();
    let page = render_case(&build_open_case(1, 7000, &["A=mA"], &runs));
    assert!(parse_runs(&page).iter().all(|run| run["playback"]["complete"] == true));
}

#[test]
fn both_ends_of_the_deepest_run_are_recorded() {
    for (last, cycle_length) in [("", 0), ("un()", 1)] {
        let playback = &parse_runs(&render_case(&build_deepest_case(last)))[0]["playback"];
        let links = playback["leadIn"].as_array().unwrap();
        let skipped: u64 = links.iter().map(|link| link[1].as_u64().unwrap()).sum();
        assert_eq!((skipped + links.len() as u64, &playback["complete"]), (166_401, &json!(false)));
        assert_eq!(links.last().unwrap()[2], 166_400);
        assert_eq!(playback["cycle"].as_array().unwrap().len(), cycle_length);
    }
}

#[test]
fn player_is_expanded_only_if_the_path_is_relevant() {
    for (verdict, run, is_open) in [
        (Verdict::WrongPose, Some(1), true),
        (Verdict::TimeLimit, Some(2), true),
        (Verdict::Crash, Some(1), false),
        (Verdict::Crash, None, false),
    ] {
        let page = render_finding(&build_finding(build_three_run_case(), verdict, run, ""));
        assert_eq!(page.contains(r#"<details id="fold" open>"#), is_open, "{verdict} in {run:?}");
        assert_eq!(parse_runs(&page)[0]["index"], run.unwrap_or(0));
    }
}

#[test]
fn truncated_output_is_attributed_to_no_run() {
    for verdict in [Verdict::Crash, Verdict::TimeLimit, Verdict::MemoryLimit, Verdict::Nondeterministic] {
        for output in ["", "1 2 e\n", "1 2 e\n1 1"] {
            let attribute = |run| attribute_failure(&build_finding(build_three_run_case(), verdict, run, output));
            assert_eq!(attribute(None), (None, vec![]));
            assert_eq!(attribute(Some(2)), (Some(2), vec![2]));
        }
    }
}

#[test]
fn output_is_read_by_tokens() {
    for output in ["1 2 E 1 1 n INF", "1\n2\ne\n\n1 1\r\nn inf\n"] {
        let finding = build_finding(build_three_run_case(), Verdict::WrongPose, Some(1), output);
        assert_eq!(attribute_failure(&finding), (Some(1), vec![1]));
        assert!(render_finding(&finding).contains(r#"<dd class="printed"><code>1 1 n</code>"#));
    }
}

#[test]
fn extra_output_is_counted_and_attributed_to_no_run() {
    let output = format!("1 2 e\n1 1 w\ninf\n{}", format!("{}\n", "x".repeat(99)).repeat(5000));
    let mut finding =
        build_finding(build_three_run_case(), Verdict::MalformedOutput, Some(0), &output[..Finding::MAX_STDOUT_CHARS]);
    finding.notes.push(Note::ExtraOutput { first_line: "x".into(), line_count: 5000 });
    assert_eq!(attribute_failure(&finding), (None, vec![3]));
    assert_snapshot!(render_finding(&finding).rsplit_once("<tr").unwrap().1.split_once("</tr>").unwrap().0);
}

#[test]
fn invisible_characters_are_escaped() {
    for (output, shown) in [("\u{feff}1 2 e", r"\u{feff}1 2 e"), ("1\u{a0}2 e", r"1\u{a0}2 e")] {
        let page = render_finding(&build_finding(build_three_run_case(), Verdict::MalformedOutput, Some(0), output));
        assert!(page.contains(&format!(r#"<dd class="printed"><code>{shown}</code>"#)));
    }
}

#[test]
fn long_error_keeps_its_last_line() {
    let mut finding = build_finding(build_three_run_case(), Verdict::Crash, None, "");
    finding.notes.push(Note::StderrTail((1..=5000).map(|line| format!("line {line:04}")).collect()));
    assert_snapshot!(render_finding(&finding).split_once("line 0284").unwrap().1.split_once("</pre>").unwrap().0);
}

#[test]
fn suspects_are_between_the_input_and_the_notes() {
    let mut finding = build_finding(build_three_run_case(), Verdict::Crash, None, "");
    finding.notes.push(Note::NearestPassing(
        build_three_run_case(),
        parse_case(&build_three_run_case().to_string().replace("A=m", "A=l")),
    ));
    assert!(!render_finding(&finding).contains(r#"id="suspects""#));
    finding.suspects.push(Suspect {
        file: "mine.cpp".into(),
        line: 7,
        text: "a<b>c;".into(),
        evidence: vec![Evidence::CrashSite],
    });
    let page = render_finding(&finding);
    let parts = [r#"id="input""#, r#"id="suspects""#, "a&lt;b&gt;c;", "^</pre>", r#"<details id="fold""#];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
}

#[test]
fn backticks_delimit_code_unless_they_are_the_solutions() {
    let mut finding = build_finding(build_three_run_case(), Verdict::MalformedOutput, None, "");
    let build_suspect = |text: &str, edited: &str| Suspect {
        file: "mine.js".into(),
        line: 7,
        text: text.into(),
        evidence: vec![Evidence::Fix { edited: edited.into(), failing: 1, passing: 1 }],
    };
    finding.suspects = vec![build_suspect("a < b", "a <= b"), build_suspect("f(`${a}`)", "f(`${b}`)")];
    finding.notes = vec![Note::InjectedFault("`m` and `l`".into()), Note::UnexpectedLine("x `y` z".into())];
    let page = render_finding(&finding);
    for code in ["a &lt;= b", "f(`${b}`)", "m", "l", "x `y` z"] {
        assert!(page.contains(&format!("<code>{code}</code>")), "{code}");
    }
}

#[test]
fn replay_command_names_the_saved_input() {
    let mut finding = build_finding(build_three_run_case(), Verdict::Crash, None, "");
    finding.replay = ReplayCommand::new(&["shrink"], &["mine.cpp"]);
    let expected = finding.replay.to_command_line(&Path::new("my out").join("input.in"));
    let page = render_finding(&finding);
    assert_eq!(extract_first_text(page.split_once(r#"id="replay""#).unwrap().1), expected.replace('"', "&quot;"));
}

#[test]
fn untrusted_text_is_escaped() {
    let mut finding = build_finding(build_exponential_case("A"), Verdict::MalformedOutput, Some(0), UNSAFE_TEXT);
    finding.subject = UNSAFE_TEXT.to_owned();
    finding.notes =
        vec![Note::InjectedFault(UNSAFE_TEXT.to_owned()), Note::StderrTail(vec![UNSAFE_TEXT.to_owned(); 2])];
    let page = render_finding(&finding);
    assert_eq!(page.matches(ESCAPED).count(), 7);
    assert_eq!((page.matches("</script").count(), page.matches("<!--").count()), (2, 0));
}

#[test]
fn largest_page_is_within_the_size_limit() {
    let text = "\"".repeat(5000);
    let mut finding =
        build_finding(build_widest_case(), Verdict::MalformedOutput, Some(999), &format!("{text:.20} ").repeat(3100));
    finding.notes = vec![Note::StderrTail(vec![text.clone(); 100]); 100];
    let evidence = vec![Evidence::Declares(text.clone()); 100];
    finding.suspects = vec![Suspect { file: text.clone(), line: 1, text: text.clone(), evidence }; 100];
    finding.replay = ReplayCommand::new(&[&text], &[&text]);
    finding.subject = text;
    let page = render_finding(&finding);
    let runs = parse_runs(&page);
    assert_eq!(runs[0]["index"], 999);
    let omission = extract_first_text(page.split_once(r#"id="omitted""#).unwrap().1);
    assert_snapshot!(omission.replace(&format!(" {} ", runs.len()), " [playable] "));
}
