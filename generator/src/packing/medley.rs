//! The catalogs of [`shapes`], packed: short procedures, calls of them, and about a hundred fragments.

use karel_language::{Board, Case, Name};

use super::fragments::FragmentPacker;
use super::packer::Packer;
use super::{Context, shapes};
use crate::boards;
use crate::choices::Choices;

pub const PART_COUNT: usize = 20;

/// The code around a call `_` in which a solution uses a summary of the callee.
#[rustfmt::skip]
const CALL_CONTEXTS: [&str; 18] = [
    "__", "t_t", "m_m", "uh(_)", "uh(_q)", "ub(_)", "ub(m_)", "ic(_)(y)", "ic(y)(_)", "_uh(q)", "_ub(m)", "_uh(m)", "_uh()",
    "uh(q)_ih(m)(t)", "uh(q)_io(t)(m)", "uh(q)_uo(m)", "ih(_ih(m)(t))()", "ub(m)_ib(t)(m)",
];

pub fn generate_case(choices: &mut dyn Choices, context: Context) -> Case {
    let Context { index, limits, .. } = context;
    let board = generate_board(choices, context);
    let mut packer = Packer::new(choices, context, board);
    let fragment_packer = FragmentPacker::new(&mut packer);

    // A solution may take another path if the input has no recursion.
    let has_recursion = index % 4 != 3;
    let mut templates = Vec::new();
    let mut add_calls = |choices: &mut dyn Choices, name: Name| {
        let contexts = ["_", choices.choose_item(&CALL_CONTEXTS), choices.choose_item(&CALL_CONTEXTS)];
        templates.extend(contexts.map(|context| context.replace('_', &name.to_string())));
    };
    let recursive_count = if has_recursion { limits.procedures.div_ceil(10) } else { 0 };
    for (catalog, count) in [(&shapes::BODIES, limits.procedures / 6), (&shapes::RECURSIVE_BODIES, recursive_count)] {
        for template in catalog.list_part(index, PART_COUNT).into_iter().take(count) {
            if let Some(name) = packer.define_group(template) {
                add_calls(packer.choices, name);
                packer.callees.push(name);
            }
        }
    }
    let diverging_template = match has_recursion {
        true => shapes::DIVERGING_BODIES.list_part(index, PART_COUNT)[0],
        false => packer.choices.choose_item(&["uh(m)", "uh()", "ub(q)", "uh(ll)", "ub()"]),
    };
    let diverging_name = packer.define_group(diverging_template);
    if let Some(name) = diverging_name {
        add_calls(packer.choices, name);
        templates.extend(["uc(_)", "ic(_)(m)", "ic(t)(_)"].map(|context| context.replace('_', &name.to_string())));
    }

    let fragments = shapes::FRAGMENTS.list_part(index, PART_COUNT).into_iter();
    templates.extend(fragments.map(|template| shapes::add_straight_neighbours(packer.choices, template)));
    fragment_packer.pack_fragments(&mut packer, templates, limits.runs.div_ceil(2));
    if let Some(name) = diverging_name {
        packer.add_diverging_run(&name.to_string());
    }
    for template in shapes::DIVERGING_FRAGMENTS.list_part(index, PART_COUNT) {
        if packer.count_free_runs() > 0 {
            packer.add_diverging_run(template);
        }
    }
    let mut case = packer.finish_case(0);
    choices.shuffle(&mut case.runs);
    choices.shuffle(&mut case.procedures);
    case
}

/// Many barriers make both branches of `ib` likely, and keep two walks apart once they differ.
fn generate_board(choices: &mut dyn Choices, Context { index, limits, .. }: Context) -> Board {
    let shorten = |side: usize| side - side / 3;
    let (rows, columns) = match index % 5 {
        1 => (shorten(limits.rows), limits.columns),
        3 => (limits.rows, shorten(limits.columns)),
        _ => (limits.rows, limits.columns),
    };
    let mut board = match index % 3 {
        0 => boards::generate_lattice(choices, rows, columns),
        density => boards::generate_obstacles(choices, rows, columns, 2 + 2 * density),
    };
    // A wall divides some boards, so that runs start in different components.
    match index % 8 {
        2 if columns > 2 => (0..rows).for_each(|row| board.set_free(row, columns / 2, false)),
        5 if rows > 2 => (0..columns).for_each(|column| board.set_free(rows / 2, column, false)),
        _ => {}
    }
    board
}
