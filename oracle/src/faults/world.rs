//! The faulty engine's board: movement, conditions and memo keys, as tables over pose numbers.

use karel_language::{Board, Condition, Heading, Pose};

use super::kind::{BoardFault, FaultKind, MemoFault};

/// The board with a border of one cell, which a faulty robot can move onto.
pub struct Tables {
    stride: usize,
    pub after_move: Vec<u32>,
    pub after_turn: Vec<u32>,
    /// A bit for each condition that holds.
    pub true_conditions: Vec<u8>,
    /// The memo key of each pose: for calls, and for loops.
    pub keys: [Vec<u32>; 2],
    one_digit_start: bool,
}

pub fn get_condition_bit(condition: Condition) -> u8 {
    match condition {
        Condition::Blocked => 16,
        Condition::Facing(heading) => 1 << heading as u8,
    }
}

impl Tables {
    pub fn new(board: &Board, kind: FaultKind) -> Self {
        let has_fault = |fault| matches!(kind, FaultKind::Board(injected) if injected == fault);
        let (rows, columns, stride) = (board.rows(), board.columns(), board.columns() + 2);
        let (last_row, last_column) = match kind {
            FaultKind::Board(BoardFault::BoundsSwapped) => (rows.min(columns), rows.min(columns)),
            FaultKind::Board(BoardFault::LosesFortiethLine) => (rows.min(39), columns.min(39)),
            _ => (rows, columns),
        };
        let mut tables = Self {
            stride,
            after_move: Vec::new(),
            after_turn: Vec::new(),
            true_conditions: Vec::new(),
            keys: [Vec::new(), Vec::new()],
            one_digit_start: has_fault(BoardFault::OneDigitStart),
        };
        for pose_index in 0..4 * stride * (rows + 2) {
            let (row, column, heading) = (pose_index / 4 / stride, pose_index / 4 % stride, pose_index % 4);
            let (row_delta, column_delta) = [(-1, 0), (0, 1), (1, 0), (0, -1)][heading];
            let mut next = (
                row.saturating_add_signed(row_delta).min(rows + 1),
                column.saturating_add_signed(column_delta).min(columns + 1),
            );
            if has_fault(BoardFault::WrapsRows) && next.1 > columns {
                next = ((row + 1).min(rows + 1), 1);
            }
            let at_edge = !(1..=last_row).contains(&next.0) || !(1..=last_column).contains(&next.1);
            let at_barrier = !at_edge && !board.is_free(next.0 - 1, next.1 - 1);
            let stays = (at_edge && !has_fault(BoardFault::LeavesBoard))
                || (at_barrier && !has_fault(BoardFault::EntersBarriers));
            let blocked = (at_edge && !has_fault(BoardFault::EdgeIsNotBlocked))
                || (at_barrier && !has_fault(BoardFault::BarrierIsNotBlocked));
            let facing = match heading {
                _ if has_fault(BoardFault::HeadingNeverHolds) => 0,
                1 | 3 if has_fault(BoardFault::EastForWest) => 1 << (4 - heading),
                _ => 1 << heading,
            };
            tables.after_move.push(if stays { pose_index } else { 4 * (next.0 * stride + next.1) + heading } as u32);
            tables.after_turn.push(
                (pose_index - heading + (heading + if has_fault(BoardFault::TurnsRight) { 1 } else { 3 }) % 4) as u32,
            );
            tables.true_conditions.push(facing | if blocked { get_condition_bit(Condition::Blocked) } else { 0 });

            let (call_key, loop_key) = match kind {
                FaultKind::Memo(MemoFault::CallKeyWithoutHeading) => (pose_index - heading, pose_index),
                FaultKind::Memo(MemoFault::LoopKeyWithoutHeading) => (pose_index, pose_index - heading),
                FaultKind::Memo(MemoFault::KeyStridesByRows) => {
                    (4 * (row * rows.min(stride) + column) + heading, pose_index)
                }
                // Row 11, column 1 reads as row 1, column 11, where the board has that.
                FaultKind::Memo(MemoFault::KeyJoinsDigits)
                    if row > 9 && row % 10 > 0 && column < 10 && row % 10 * 10 + column <= columns =>
                {
                    (4 * (row / 10 * stride + row % 10 * 10 + column) + heading, pose_index)
                }
                _ => (pose_index, pose_index),
            };
            tables.keys[0].push(call_key as u32);
            tables.keys[1].push(loop_key as u32);
        }
        tables
    }

    pub fn encode_start(&self, pose: Pose) -> u32 {
        let read = |index: usize| if self.one_digit_start && index >= 9 { (index + 1) / 10 } else { index + 1 };
        let (row, column) = pose.cell();
        (4 * (read(row) * self.stride + read(column)) + pose.heading as usize) as u32
    }

    pub fn decode_pose(&self, pose_index: u32) -> Pose {
        let cell = pose_index as usize / 4;
        Pose::new(
            (cell / self.stride).wrapping_sub(1),
            (cell % self.stride).wrapping_sub(1),
            Heading::ALL[pose_index as usize % 4],
        )
    }
}
