//! Checks the enumeration against independently derived counts.

use std::collections::HashSet;

use karel_generator::{SystemEnumerator, enumerate_boards};
use karel_language::Board;

fn compute_binomial(n: u128, k: u128) -> u128 {
    (0..k).fold(1, |product, index| product * n.saturating_sub(index) / (index + 1))
}

/// Forests of `trees` blocks, which may be empty, with `size` commands in all.
///
/// Blocks satisfy S = 1 + x·S·(atoms + 5S + 5S²). By Lagrange inversion, with j loops and k
/// branches among the commands, that is a sum of multinomials times a ballot number.
fn count_forests(trees: u128, size: u128, atoms: u128) -> u128 {
    let term = |loops: u128, branches: u128| {
        let slots = trees + size + loops + 2 * branches;
        let arrangements = compute_binomial(size, loops)
            * compute_binomial(size - loops, branches)
            * compute_binomial(slots, size)
            * trees
            / slots;
        arrangements * 5u128.pow((loops + branches) as u32) * atoms.pow((size - loops - branches) as u32)
    };
    (0..=size).flat_map(|loops| (0..=size - loops).map(move |branches| term(loops, branches))).sum()
}

/// No body may be empty, so forests with empty blocks are taken out by inclusion and exclusion.
fn count_systems(procedures: u128, commands: u128) -> u128 {
    let count_exact_size = |names: u128, size| {
        let signed = |empty: u128| {
            (compute_binomial(names + 1, empty) * count_forests(names + 1 - empty, size, names + 2)) as i128
                * (-1i128).pow(empty as u32)
        };
        (0..=names).map(signed).sum::<i128>() as u128
    };
    (0..=procedures).flat_map(|names| (1..=commands).map(move |size| count_exact_size(names, size))).sum()
}

#[test]
fn count_matches_closed_formula() {
    assert_eq!(SystemEnumerator::new(0, 1).unwrap().count(), 12);
    for commands in 1..=SystemEnumerator::MAX_COMMANDS {
        for procedures in [0, 1, 2, 3, 26] {
            let count = SystemEnumerator::new(procedures, commands).unwrap().count();
            assert_eq!(u128::from(count), count_systems(procedures.min(commands) as u128, commands as u128));
        }
    }
    assert!(
        SystemEnumerator::new(1, 0).is_none() && SystemEnumerator::new(1, SystemEnumerator::MAX_COMMANDS + 1).is_none()
    );
}

#[test]
fn indices_decode_to_distinct_systems_within_scope() {
    let systems = SystemEnumerator::new(2, 3).unwrap();
    let mut seen = HashSet::new();
    for index in 0..systems.count() {
        let (procedures, program) = systems.get(index);
        let programs = || procedures.iter().map(|procedure| &procedure.body).chain([&program]);
        assert!(programs().map(|program| program.nodes().count()).sum::<usize>() <= 3);
        assert!(programs().flat_map(|program| program.calls()).all(|(_, name)| name.index() < procedures.len()));
        assert!(seen.insert((procedures, program)));
    }
}

#[test]
fn boards_are_distinct_and_include_rotations() {
    let boards = enumerate_boards(2, 3);
    let patterns = |cells: u32| 2usize.pow(cells) - 1;
    assert_eq!(boards.iter().collect::<HashSet<_>>().len(), [1, 2, 2, 3, 3, 4, 6, 6].map(patterns).iter().sum());
    assert!(
        [(1, 2), (2, 1), (2, 3), (3, 2)].iter().all(|&(rows, columns)| boards.contains(&Board::open(rows, columns)))
    );
}
