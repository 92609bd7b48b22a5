//! Answers, costs and cycles, against values worked out from the rules.

use karel_interpreter::{Action, Analysis, Interpreter, executed_commands, profile, solve};
use karel_language::{Answer, Case, Fragment, Name, Owner, Site, print_answers, read};

/// A case on one open row of five cells, with every run starting at its west end facing east.
fn case(procedures: &[&str], programs: &[&str]) -> Case {
    let runs: String = programs.iter().map(|program| format!("1 1 e\n{program}\n")).collect();
    read(format!("1 5 {} {}\n.....\n{}\n{runs}", procedures.len(), programs.len(), procedures.join("\n")).as_bytes())
        .unwrap()
}

#[test]
fn every_row_has_its_own_poses() {
    let case = read(b"3 4 0 4\n....\n.#..\n....\n1 1 s\nub(m)lub(m)\n3 2 n\nm\n2 4 w\nmmlm\n3 4 n\nub(m)\n").unwrap();
    assert_eq!(print_answers(&solve(&case)), "3 4 e\n3 2 n\n3 3 s\n1 4 n\n");
}

#[test]
fn costs_are_those_of_a_run_without_a_memo() {
    // Steps, depth, open blocks and longest loop.
    let expected: [(&[&str], &str, [u64; 4]); 9] = [
        (&[], "mlib()(m)", [3, 0, 0, 0]),
        (&[], "ub(m)", [9, 0, 0, 4]),
        (&["A=BB", "B=llll"], "AA", [22, 2, 2, 0]),
        (&["A=ib()(mA)"], "A", [14, 5, 9, 0]),
        (&["A=m"], "ub(ie(A)())", [17, 1, 3, 4]),
        (&[], "uw(ub(m)l)", [15, 0, 0, 4]),
        (&[], "us(lub(m))", [10, 0, 0, 3]),
        (&[], "un(ub(m)l)", [12, 0, 0, 4]),
        (&["A=m"], "ub(A)", [13, 1, 2, 4]),
    ];
    for (procedures, program, values) in expected {
        let case = case(procedures, &[program]);
        let mut analysis = Analysis::new(&case);
        // The second time, everything comes from the memo.
        for _ in 0..2 {
            let cost = analysis.measure(0, case.runs[0].start).cost;
            let measured =
                [cost.steps.saturating(), cost.depth.into(), cost.open_blocks.into(), cost.longest_loop.into()];
            assert_eq!(measured, values, "{program}");
            assert_eq!(analysis.lasso(), None);
        }
    }
}

#[test]
fn a_lasso_gives_the_tail_and_the_cycle() {
    let case = case(&["A=mB", "B=CA", "C=llll"], &["llllA", "mmmmB"]);
    let mut analysis = Analysis::new(&case);
    assert_eq!(analysis.measure(0, case.runs[0].start).answer, Answer::Inf);
    let lasso = analysis.lasso().unwrap();
    assert_eq!((lasso.tail.len(), lasso.cycle.len(), lasso.depth), (7, 2, 9));
    assert_eq!(
        (lasso.cycle[0].fragment, lasso.cycle[0].start.to_string()),
        (Fragment::Procedure(Name::new(1)), "1 5 e".into())
    );
    assert_eq!((lasso.steps_before, lasso.period), (31.into(), 8.into()));

    // A later run meets what the first left open.
    analysis.measure(1, case.runs[1].start);
    let again = analysis.lasso().unwrap();
    assert_eq!((again.tail.len(), again.steps_before, again.depth, &again.cycle), (0, 5.into(), 2, &lasso.cycle));
}

#[test]
fn a_lassos_depth_counts_calls_that_return() {
    let case = case(&["A=BA", "B=C", "C=llll"], &["A"]);
    let mut analysis = Analysis::new(&case);
    analysis.measure(0, case.runs[0].start);
    assert_eq!(analysis.lasso().unwrap().depth, 3);
}

#[test]
fn facts_that_halt_come_in_the_order_that_they_ended() {
    let case = case(&["A=BmB", "B=llll"], &["Aun(m)"]);
    let mut analysis = Analysis::new(&case);
    analysis.measure(0, case.runs[0].start);
    let facts: Vec<String> = analysis.facts().map(|fact| format!("{} > {}", fact.start, fact.answer)).collect();
    let endless = ["1 2 e > inf", "1 3 e > inf", "1 4 e > inf", "1 5 e > inf"];
    assert_eq!(facts, [&["1 1 e > 1 1 e", "1 2 e > 1 2 e", "1 1 e > 1 2 e"][..], &endless].concat());
}

#[test]
fn a_replay_shows_one_level() {
    let case = case(&["A=mm"], &["ib()(A)ue(m)lun(l)us(m)"]);
    let mut analysis = Analysis::new(&case);
    analysis.measure(0, case.runs[0].start);
    let events = analysis.replay_run(0, case.runs[0].start);
    let (call, last_loop) =
        (Fragment::Procedure(Name::new(0)), Fragment::Loop(Site { owner: Owner::Run(0), offset: 18 }));
    let seen: Vec<_> =
        events.iter().map(|it| (it.site.offset, it.action, it.after.to_string(), it.steps.saturating())).collect();
    let expected = [
        (0, Action::Branch { holds: false }, "1 1 e", 1),
        (5, Action::Enter(call), "1 3 e", 3),
        (7, Action::LoopEnds, "1 3 e", 1),
        (12, Action::Left, "1 3 n", 1),
        (13, Action::LoopEnds, "1 3 n", 1),
        (18, Action::Enter(last_loop), "inf", 1),
    ];
    assert_eq!(seen, expected.map(|(offset, action, after, steps)| (offset, action, after.to_owned(), steps)));
    let inside = analysis.replay(call, events[1].before);
    assert_eq!(
        (inside.len(), inside[1].action, inside[1].site.owner),
        (2, Action::Move, Owner::Procedure(Name::new(0)))
    );
    assert_eq!(analysis.replay(last_loop, events[5].before)[1].action, Action::Enter(last_loop));
}

#[test]
fn a_profile_takes_the_most_over_all_runs() {
    let profile = profile(&case(&["A=ub(m)", "B=mB"], &["Allub(m)llA", "B", "mAlllA"]));
    assert_eq!(print_answers(&profile.answers), "1 5 e\ninf\n1 5 s\n");
    assert_eq!((profile.steps, profile.depth, profile.open_blocks, profile.longest_loop), (33.into(), 1, 1, 4));
    assert_eq!((profile.steps_before_cycle, profile.tail, profile.cycle, profile.endless_depth), (9.into(), 4, 1, 5));
    assert_eq!((profile.call_pairs, profile.loop_pairs, profile.unshared_rounds), (8, 8, 11));
}

#[test]
fn only_commands_that_run_are_executed() {
    let case = case(&["A=ie(m)(l)", "B=ub(m)l"], &["uw(l)A", "Bun()m"]);
    let mut sites: Vec<_> = executed_commands(&case).into_iter().map(|site| (site.owner, site.offset)).collect();
    sites.sort();
    let (a, b) = (Owner::Procedure(Name::new(0)), Owner::Procedure(Name::new(1)));
    let (first, second) = (Owner::Run(0), Owner::Run(1));
    let expected = [
        (a, 0),
        (a, 6),
        (b, 0),
        (b, 3),
        (b, 5),
        (first, 0),
        (first, 3),
        (first, 5),
        (second, 0),
        (second, 1),
        (second, 5),
    ];
    assert_eq!(sites, expected);
}

#[test]
fn the_loops_of_one_run_do_not_answer_the_next() {
    let case = case(&["A=m"], &["ub(m)", "ub(l)", "un(A)", "un(l)"]);
    assert_eq!(print_answers(&solve(&case)), "1 5 e\n1 1 n\ninf\n1 1 n\n");
}

/// `Analysis` never sweeps. Asking from every pose makes `Interpreter` sweep again and again.
#[test]
fn sweeps_change_no_answer() {
    let board = "....#.......\n".repeat(3) + &"..#.......#.\n............\n".repeat(4);
    let bodies = "A=ib(ll)(m)\nB=AlAie(AA)(lub(m))m\nC=Biw(l)()B\nD=in(ub(l)D)(CC)\nE=us(BA)C";
    let case =
        read(format!("11 12 5 4\n{board}{bodies}\n1 1 n\nA\n1 1 n\nB\n1 1 n\nDD\n1 1 n\nEC\n").as_bytes()).unwrap();
    let (mut interpreter, mut analysis) = (Interpreter::new(&case), Analysis::new(&case));
    for run in 0..case.runs.len() {
        for start in case.board.poses() {
            assert_eq!(interpreter.answer(run, start), analysis.measure(run, start).answer);
        }
    }
}

#[test]
fn a_run_shares_equal_loops_with_itself_and_the_procedures_but_not_with_other_runs() {
    let case = case(&["A=ub(m)"], &["un(l)llun(l)ue(l)ub(m)", "uw(l)un(l)", "ue(l)llub(m)llA", "un(lll)l"]);
    assert_eq!(print_answers(&solve(&case)), "1 5 e\n1 1 n\n1 5 e\n1 1 w\n");
}

#[test]
fn a_memoized_analysis_counts_only_the_steps_that_it_takes() {
    let case = case(&["A=llll"], &["AAA"]);
    let steps = |mut analysis: Analysis| analysis.measure(0, case.runs[0].start).cost.steps.exact();
    assert_eq!((steps(Analysis::new(&case)), steps(Analysis::memoized(&case))), (Some(15), Some(7)));
}
