//! Inputs far past the contest's limits get their answers, and whatever else fits.

use karel_interpreter::{Analysis, TooLarge, certificate, profile, situations, solve, solve_soon};
use karel_language::{Answer, Case, Name, read};

/// 26 procedures of 240 nested loops on the longest corridor. Each cell to the east takes 6,266 entries.
fn nested(columns: &[usize]) -> Case {
    let body = |inner: &str| format!("{}{inner}{}", "ub(".repeat(240), ")".repeat(240));
    let mut text = format!("1 16000 26 {}\n{}\nZ={}\n", columns.len(), ".".repeat(16_000), body("mA"));
    text.extend((0..25).map(|index| format!("{}={}\n", Name::new(index), body(&Name::new(index + 1).to_string()))));
    text.extend(columns.iter().map(|column| format!("1 {column} e\nA\n")));
    read(text.as_bytes()).unwrap()
}

#[test]
fn a_short_run_of_a_huge_input_is_measured_in_full() {
    let profile = profile(&nested(&[15_990]));
    assert_eq!((profile.stopped, profile.depth, profile.loop_pairs), (None, 261, 62_400));
}

#[test]
fn measuring_stops_and_keeps_what_it_had() {
    let case = nested(&[15_999, 15_600]);
    let mut analysis = Analysis::new(&case);
    analysis.measure(0, case.runs[0].start);
    let facts: Vec<_> = analysis.facts().collect();
    assert!(matches!(analysis.try_measure(1, case.runs[1].start), Err(TooLarge::Entries(_))));
    assert!(analysis.facts().eq(facts.iter().copied()));
    let last = facts.last().unwrap();
    assert_eq!(analysis.replay(last.fragment, last.start).last().unwrap().after, last.answer);

    let profile = profile(&case);
    assert!(profile.stopped.is_some() && profile.steps_before_cycle > 1_000_000.into());
    assert_eq!((Ok(&profile.answers), profile.depth), (solve_soon(&case).as_ref(), 27));
    assert_eq!(situations(&case), situations(&nested(&[15_999])));
}

#[test]
fn a_certificate_too_large_for_memory_is_refused() {
    let runs = format!("1 1 e\n{}\n", "ub(m)ll".repeat(142)).repeat(4);
    let case = read(format!("1 16000 0 4\n{}\n{runs}", ".".repeat(16_000)).as_bytes()).unwrap();
    let refusal = certificate(&case).unwrap_err();
    assert_eq!(refusal.to_string(), "its runs go through more than 8,300,000 distinct calls and rounds of loops");
    assert_eq!(solve(&case), [Answer::Halts(case.runs[0].start); 4]);
}
