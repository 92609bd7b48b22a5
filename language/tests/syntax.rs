//! The view of text as commands, and the small types.

use karel_language::{
    Answer, Block, Board, Command, Heading, Name, Owner, Pose, Program, grouped, print_answers, read,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The text again, from the view alone.
fn print(block: Block) -> String {
    let command = |command| match command {
        Command::Move => "m".to_owned(),
        Command::Left => "l".to_owned(),
        Command::Call(name) => name.to_string(),
        Command::If(condition, then, otherwise) => {
            format!("i{}({})({})", condition.letter(), print(then), print(otherwise))
        }
        Command::Until(condition, body) => format!("u{}({})", condition.letter(), print(body)),
    };
    block.into_iter().map(|node| command(node.command)).collect()
}

fn block_text() -> impl Strategy<Value = String> {
    "[mlA-Z]{0,3}".prop_recursive(5, 40, 3, |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(first, second)| first + &second),
            ("[bnesw]", inner.clone()).prop_map(|(condition, body)| format!("u{condition}({body})")),
            ("[bnesw]", inner.clone(), inner)
                .prop_map(|(condition, then, other)| format!("i{condition}({then})({other})")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_view_loses_nothing(text in block_text()) {
        let program = Program::new(text + "m").unwrap();
        prop_assert_eq!(print(program.block()), program.text());
        for node in program.nodes() {
            prop_assert_eq!(Program::new(&program.text()[node.span]).unwrap().block().into_iter().count(), 1);
        }
    }

    #[test]
    fn any_text_is_refused_or_is_a_program(text in "[mlAiubn()]{0,9}") {
        match Program::new(text.clone()) {
            Ok(program) => prop_assert_eq!(print(program.block()), text),
            Err(error) => prop_assert!(error.offset <= text.len()),
        }
    }
}

#[test]
fn commands_know_their_places() {
    let program = Program::new("mib(uw(B))(l)Z").unwrap();
    assert_eq!(program.nodes().map(|node| node.span).collect::<Vec<_>>(), [0..1, 1..13, 4..9, 7..8, 11..12, 13..14]);
    assert_eq!(program.calls().map(|(at, name)| (at, name.index())).collect::<Vec<_>>(), [(7, 1), (13, 25)]);
    let blocks = program.node_at(1).unwrap().command.blocks();
    assert_eq!(blocks.map(|block| (block.span(), block.text())).collect::<Vec<_>>(), [(4..9, "uw(B)"), (11..12, "l")]);
    assert_eq!(program.block().nesting(), 2);
    assert!(program.node_at(2).is_none() && program.node_at(14).is_none());
    assert_eq!(program.spliced(4..9, "ll").unwrap().to_string(), "mib(ll)(l)Z");
    assert_eq!(program.spliced(3..4, ""), None);
}

#[test]
fn a_case_finds_its_parts() {
    let mut case = read(b"1 1 2 2\n.\nC=l\nA=m\n1 1 n\nA\n1 1 s\nC\n").unwrap();
    assert_eq!(case.unused_name(), Some(Name::new(1)));
    assert_eq!(case.program(Owner::Procedure(Name::new(0))).text(), "m");
    *case.program_mut(Owner::Run(1)) = Program::new("mm").unwrap();
    assert_eq!(case.to_string(), "1 1 2 2\n.\nC=l\nA=m\n1 1 n\nA\n1 1 s\nmm\n");
}

#[test]
fn a_board_lists_its_poses_row_by_row() {
    let board = Board::from_fn(2, 3, |row, column| row + column == 1);
    assert_eq!(board.to_string(), "#.#\n.##\n");
    assert!(!board.is_free(0, 3) && !board.is_free(2, 0));
    let answers: Vec<Answer> = board.poses().skip(3).map(Answer::Halts).chain([Answer::Inf]).collect();
    assert_eq!(print_answers(&answers), "1 2 w\n2 1 n\n2 1 e\n2 1 s\n2 1 w\ninf\n");
    assert_eq!(Pose::new(4, 7, Heading::East).cell(), (4, 7));
}

#[test]
fn numbers_are_grouped_in_threes() {
    assert_eq!([0, 999, 1000, 1_020_003].map(grouped), ["0", "999", "1,000", "1,020,003"]);
}
