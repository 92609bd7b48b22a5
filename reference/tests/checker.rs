//! The checker's rules: what follows, and what does not.

mod common;

use common::build_case;
use karel_language::{Case, print_answers};
use karel_reference::check;

/// The answers or the rejection, for lines that are separated by `; ` and start at line 2.
fn check_lines(case: &Case, lines: &str) -> String {
    let text = format!("karel-certificate 1\n{}\nend\n", lines.replace("; ", "\n"));
    match check(case, text.as_bytes()) {
        Ok(answers) => print_answers(&answers).trim_end().replace('\n', "; "),
        Err(rejection) => {
            assert!(!rejection.is_inconclusive());
            rejection.to_string()
        }
    }
}

/// A corridor of three cells, with one run that starts at its west end and faces east.
fn build_corridor_case(procedures: &[&str], program: &str) -> Case {
    build_case(&["..."], procedures, &[("1 1 e", program)])
}

#[test]
fn moves_turns_and_branches_need_no_lines() {
    for (start, program, end) in [
        ("1 1 e", "mmm", "1 3 e"),
        ("1 3 w", "mmm", "1 1 w"),
        ("1 1 s", "mm", "2 1 s"),
        ("2 3 n", "mm", "1 3 n"),
        ("1 2 s", "m", "1 2 s"),
        ("1 1 n", "l", "1 1 w"),
        ("1 1 w", "l", "1 1 s"),
        ("1 1 s", "l", "1 1 e"),
        ("1 1 e", "l", "1 1 n"),
        ("1 1 n", "ib(l)(ll)l", "1 1 s"),
        ("1 1 e", "ib(l)(mm)l", "1 3 n"),
        ("1 1 e", "ie(iw(l)(m))(l)", "1 2 e"),
        ("1 1 e", "mie()()is()()m", "1 3 e"),
        ("1 1 e", "mue(l)m", "1 3 e"),
    ] {
        let case = build_case(&["...", ".#."], &["A=ll"], &[(start, program)]);
        assert_eq!(check_lines(&case, &format!("answer {end}")), end, "{program} from {start}");
    }
}

#[test]
fn every_procedure_and_pose_has_its_own_fact() {
    let case = build_case(&["...", "..."], &["Z=l", "B=ZZ"], &[("2 3 n", "B"), ("1 2 w", "Z")]);
    let mut lines = String::new();
    for (name, turned) in [("Z", "wnes"), ("B", "swne")] {
        for (pose, heading) in case.board.poses().zip(turned.chars().cycle()) {
            lines += &format!("halt {name} {pose} {} {} {heading}; ", pose.row + 1, pose.column + 1);
        }
    }
    assert_eq!(check_lines(&case, &(lines + "answer 2 3 s; answer 1 2 s")), "2 3 s; 1 2 s");
}

#[test]
fn a_halt_line_uses_only_earlier_lines() {
    let case = build_corridor_case(&["A=ib()(mA)"], "A");
    let ordered = "halt A 1 3 e 1 3 e; halt A 1 2 e 1 3 e; halt A 1 1 e 1 3 e; answer 1 3 e";
    assert_eq!(check_lines(&case, ordered), "1 3 e");
    assert_eq!(
        check_lines(&case, "halt A 1 2 e 1 3 e; halt A 1 3 e 1 3 e; halt A 1 1 e 1 3 e; answer 1 3 e"),
        "line 2: the walk reaches `A 1 3 e`, which is on no earlier `halt` line"
    );
    assert_eq!(
        check_lines(&build_corridor_case(&["A=A"], "A"), "halt A 1 1 e 1 2 e; answer 1 2 e"),
        "line 2: the walk reaches `A 1 1 e`, which is on no earlier `halt` line"
    );
}

#[test]
fn a_halt_line_states_where_its_walk_ends() {
    let case = build_corridor_case(&["A=m"], "A");
    assert_eq!(check_lines(&case, "halt A 1 1 e 1 3 e; answer 1 3 e"), "line 2: the walk ends at 1 2 e, not at 1 3 e");
}

#[test]
fn a_loop_takes_a_line_for_each_round() {
    let case = build_case(&["..."], &["A=l", "B=lub(m)l"], &[("1 1 s", "B"), ("1 2 e", "llll")]);
    let rounds = "halt B:2 1 2 e 1 3 e; halt B:2 1 1 e 1 3 e";
    assert_eq!(
        check_lines(&case, &format!("{rounds}; halt B 1 1 s 1 3 n; answer 1 3 n; answer 1 2 e")),
        "1 3 n; 1 2 e"
    );
    assert_eq!(
        check_lines(&case, "halt B:2 1 1 e 1 3 e"),
        "line 2: the walk reaches `B:2 1 2 e`, which is on no earlier `halt` line"
    );
    assert_eq!(
        check_lines(&case, "halt B:2 1 3 e 1 3 e"),
        "line 2: the loop's condition holds at 1 3 e, so it takes no line"
    );
}

#[test]
fn nested_loops_are_separate_places() {
    let case = build_corridor_case(&[], "un(ub(m)l)");
    let inner = "halt 1:4 1 2 e 1 3 e; halt 1:4 1 1 e 1 3 e";
    assert_eq!(check_lines(&case, &format!("{inner}; halt 1:1 1 1 e 1 3 n; answer 1 3 n")), "1 3 n");
    assert_eq!(
        check_lines(&case, &format!("{inner}; answer 1 3 n")),
        "line 4: the walk reaches `1:1 1 1 e`, which is on no line"
    );
}

#[test]
fn one_runs_loop_says_nothing_of_anothers() {
    let case = build_case(&[".."], &[], &[("1 1 e", "ub(m)"), ("1 1 e", "ub(l)")]);
    assert_eq!(
        check_lines(&case, "halt 1:1 1 1 e 1 2 e; answer 1 2 e; answer 1 2 e"),
        "line 4: the walk reaches `2:1 1 1 e`, which is on no line"
    );
    assert_eq!(
        check_lines(&case, "halt 1:1 1 1 e 1 2 e; halt 2:1 1 1 e 1 1 n; answer 1 2 e; answer 1 1 n"),
        "1 2 e; 1 1 n"
    );
}

#[test]
fn inf_lines_close_on_themselves_in_any_order() {
    assert_eq!(check_lines(&build_corridor_case(&[], "ub()"), "inf 1:1 1 1 e; answer inf"), "inf");
    let case = build_corridor_case(&["A=TB", "B=TA", "T=ll"], "A");
    let turns = "halt T 1 1 e 1 1 w; halt T 1 1 w 1 1 e";
    assert_eq!(check_lines(&case, &format!("{turns}; inf A 1 1 e; inf B 1 1 w; answer inf")), "inf");
    assert_eq!(check_lines(&case, &format!("{turns}; inf B 1 1 w; inf A 1 1 e; answer inf")), "inf");
    assert_eq!(
        check_lines(&case, &format!("{turns}; inf A 1 1 e; answer inf")),
        "line 4: the walk reaches `B 1 1 w`, which is on no line"
    );
    assert_eq!(
        check_lines(&case, "inf A 1 1 e; inf B 1 1 w; answer inf"),
        "line 2: the walk reaches `T 1 1 e`, which is on no line"
    );
}

#[test]
fn an_inf_line_cannot_finish_its_walk() {
    let case = build_corridor_case(&["A=m"], "ub(A)");
    assert_eq!(check_lines(&case, "inf A 1 1 e; answer inf"), "line 2: the walk ends at 1 2 e, so this is not `inf`");
    assert_eq!(
        check_lines(&case, "halt A 1 1 e 1 2 e; halt A 1 2 e 1 3 e; inf 1:1 1 1 e; inf 1:1 1 2 e; answer inf"),
        "line 5: the walk ends at 1 3 e, so this is not `inf`"
    );
    assert_eq!(
        check_lines(&build_corridor_case(&[], "ue()"), "inf 1:1 1 1 e; answer inf"),
        "line 2: the loop's condition holds at 1 1 e, so it takes no line"
    );
}

#[test]
fn an_answer_is_what_its_walk_gives() {
    let (halting, endless) = (build_corridor_case(&[], "m"), build_corridor_case(&["A=A"], "A"));
    assert_eq!(check_lines(&halting, "answer 1 2 w"), "line 2: the lines above give 1 2 e, not 1 2 w");
    assert_eq!(check_lines(&halting, "answer inf"), "line 2: the lines above give 1 2 e, not inf");
    assert_eq!(check_lines(&endless, "inf A 1 1 e; answer 1 1 e"), "line 3: the lines above give inf, not 1 1 e");
    assert_eq!(check_lines(&endless, "answer inf"), "line 2: the walk reaches `A 1 1 e`, which is on no line");
    assert_eq!(
        check_lines(&endless, "inf A 1 1 n; answer inf"),
        "line 3: the walk reaches `A 1 1 e`, which is on no line"
    );
}

#[test]
fn no_place_and_pose_comes_twice() {
    let case = build_corridor_case(&["A=m", "B=B"], "un(l)");
    for lines in [
        "halt A 1 1 e 1 2 e; halt A 1 1 e 1 2 e",
        "halt A 1 1 e 1 2 e; inf A 1 1 e",
        "inf B 1 1 e; inf B 1 1 e",
        "halt 1:1 1 1 e 1 1 n; halt 1:1 1 1 e 1 1 n",
    ] {
        assert_eq!(check_lines(&case, lines), "line 3: an earlier line has the same place and pose", "{lines}");
    }
}

#[test]
fn a_place_is_part_of_the_case() {
    let case = build_corridor_case(&["A=lub(m)", "C=ub(m)"], "ub(m)");
    let huge = "A:99999999999999999999999";
    for place in ["B", "a", "AA", "1", "é", ":", "A:", ":1", "A:0", "A:7", "B:1", "0:1", "2:1", "1:6", "A:2:1", huge] {
        let expected = "line 2: expected a place in this case, such as `A`, `A:5` or `3:1`";
        assert_eq!(check_lines(&case, &format!("inf {place} 1 1 e")), expected, "{place}");
    }
    for place in ["A:1", "A:3", "A:6", "1:4"] {
        assert_eq!(check_lines(&case, &format!("inf {place} 1 1 e")), "line 2: no loop starts at that character");
    }
}

#[test]
fn a_pose_is_a_free_cell_and_a_heading() {
    let case = build_case(&[".#"], &["A=A"], &[("1 1 n", "m")]);
    for (start, rest) in [("answer", ""), ("inf A", ""), ("halt A", "1 1 n"), ("halt A 1 1 n", "")] {
        for pose in ["", "1", "1 1", "0 1 n", "1 0 n", "-1 1 n", "1 x n", "1 1 b", "1 1 nn", "1 1 N"] {
            let expected = "line 2: expected a pose: a row and a column from 1, then n, e, s or w";
            assert_eq!(check_lines(&case, &format!("{start} {pose}")), expected, "{start} {pose}");
        }
        for (row, column) in [(1, 2), (1, 3), (2, 1), (65_537, 1), (1, usize::MAX)] {
            let expected = format!("line 2: row {row}, column {column} is not a free cell");
            assert_eq!(check_lines(&case, &format!("{start} {row} {column} n {rest}")), expected);
        }
    }
}
