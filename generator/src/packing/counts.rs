//! Procedures that amount to 2^n moves, or to an odd number of turns past 2^n, for solutions that fold them into a count.

use karel_language::Case;

use super::Context;
use super::fragments::FragmentPacker;
use super::packer::Packer;
use crate::boards;
use crate::choices::Choices;

/// Each procedure repeats the previous one. The totals include 2^7, 2^8, 2^15, 2^16, 2^31, 2^32 and 2^64.
const MOVE_FACTORS: [usize; 16] = [8, 16, 2, 8, 16, 2, 64, 64, 8, 2, 64, 64, 64, 64, 64, 4];

/// The totals 135 and 34,425 are negative in 8 and in 16 bits, and are no multiples of 4.
const TURN_FACTORS: [usize; 4] = [9, 15, 15, 17];

pub fn generate_case(choices: &mut dyn Choices, context: Context) -> Case {
    let Context { limits, .. } = context;
    let board = boards::generate_obstacles(choices, limits.rows, limits.columns, 6);
    let mut packer = Packer::new(choices, context, board);
    let fragment_packer = FragmentPacker::new(&mut packer);
    let mut templates = Vec::new();
    for (command, factors) in [('m', &MOVE_FACTORS[..]), ('l', &TURN_FACTORS)] {
        let mut unit = command.to_string();
        for &factor in factors {
            // One name is kept for the line of calls.
            let name = (packer.free_names.len() > 1).then(|| packer.define_procedure(unit.repeat(factor))).flatten();
            let Some(name) = name else { break };
            unit = name.to_string();
            templates.extend([unit.clone(), format!("{unit}{command}")]);
        }
    }
    templates.extend(packer.sample_fragments());
    fragment_packer.pack_fragments(&mut packer, templates, limits.runs.div_ceil(2));
    packer.finish_case(limits.runs)
}
