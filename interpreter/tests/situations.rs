//! The situations that small cases put a memo in, worked out by hand.

use std::collections::BTreeSet;

use karel_interpreter::Memory::{EarlierRun, Empty, EndlessRun, InnerCall, ThisRun};
use karel_interpreter::{Memory, Situation, situations};
use karel_language::read;

const CALL: Situation =
    Situation { is_round: false, is_later_round: false, is_reentered: false, memory: Empty, run_halts: true };
const ROUND: Situation = Situation { is_round: true, ..CALL };
const LATER_ROUND: Situation = Situation { is_later_round: true, ..ROUND };

fn reentered(situation: Situation) -> Situation {
    Situation { is_reentered: true, ..situation }
}

fn endless(situation: Situation) -> Situation {
    Situation { run_halts: false, ..situation }
}

fn finding(memory: Memory, situation: Situation) -> Situation {
    Situation { memory, ..situation }
}

/// On one open row of five cells, with every run starting at its west end facing east.
#[track_caller]
fn assert_meets(procedures: &[&str], programs: &[&str], expected: &[Situation]) {
    let runs: String = programs.iter().map(|program| format!("1 1 e\n{program}\n")).collect();
    let text = format!("1 5 {} {}\n.....\n{}\n{runs}", procedures.len(), programs.len(), procedures.join("\n"));
    assert_eq!(situations(&read(text.as_bytes()).unwrap()), BTreeSet::from_iter(expected.iter().copied()));
}

#[test]
fn code_that_enters_nothing_meets_nothing() {
    assert_meets(&["A=A"], &["mib(A)(l)un(m)"], &[]);
}

#[test]
fn a_result_is_told_by_the_run_that_left_it() {
    assert_meets(&["A=llll"], &["AA"], &[CALL, finding(ThisRun, CALL)]);
    assert_meets(&["A=llll"], &["A", "A"], &[CALL, finding(EarlierRun, CALL)]);
    assert_meets(&["A=llll"], &["m", "AA"], &[CALL, finding(ThisRun, CALL)]);
    let stuck = [CALL, ROUND, finding(ThisRun, LATER_ROUND)].map(endless);
    assert_meets(&["A=m"], &["Aun()", "A"], &[&stuck[..], &[finding(EndlessRun, CALL)]].concat());
}

#[test]
fn a_recursive_call_leaves_an_inner_result_for_its_own_run_only() {
    let walk = ["A=ib()(mA)"];
    assert_meets(&walk, &["AA"], &[CALL, reentered(CALL), finding(InnerCall, CALL)]);
    assert_meets(&walk, &["A", "mA"], &[CALL, reentered(CALL), finding(EarlierRun, CALL)]);
}

#[test]
fn an_endless_run_leaves_nothing_open_for_the_next() {
    let expected = [CALL, finding(ThisRun, reentered(CALL)), finding(EndlessRun, CALL)];
    assert_meets(&["A=A"], &["A", "A"], &expected.map(endless));
}

#[test]
fn the_rounds_of_one_loop_do_not_reenter_it() {
    assert_meets(&[], &["ub(m)"], &[ROUND, LATER_ROUND]);
    assert_meets(&["A=ub(m)"], &["AllA"], &[CALL, ROUND, LATER_ROUND]);
    assert_meets(&["A=ub(m)"], &["mA", "A"], &[CALL, ROUND, LATER_ROUND, finding(EarlierRun, LATER_ROUND)]);
}

#[test]
fn a_call_from_a_round_can_reenter_the_loop() {
    let expected = [CALL, ROUND, reentered(CALL), reentered(ROUND), reentered(LATER_ROUND)];
    assert_meets(&["A=us(ie(lA)(l))"], &["A"], &expected);
}

#[test]
fn equal_loops_share_no_results() {
    assert_meets(&["A=un(l)", "B=un(l)"], &["A", "B"], &[CALL, ROUND]);
}

#[test]
fn rarity_doubles_with_each_unusual_thing() {
    let memories = [Empty, ThisRun, EarlierRun, EndlessRun, InnerCall];
    assert_eq!(memories.map(|memory| finding(memory, endless(CALL)).rarity()), [1, 2, 2, 4, 8]);
    assert_eq!([CALL, ROUND, LATER_ROUND, reentered(LATER_ROUND)].map(Situation::rarity), [2, 4, 8, 16]);
    assert_eq!(finding(InnerCall, reentered(LATER_ROUND)).rarity(), 128);
}
