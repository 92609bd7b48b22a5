//! The memo's slots: one for each unit and pose.

use std::collections::HashMap;

use crate::code::UnitId;
use crate::grid::State;

/// A slot holds one of these marks, or the pose that its unit ends at.
pub const UNKNOWN: State = 0;
pub const OPEN: State = 1;

/// An index into the memo.
pub type Slot = usize;

/// So few loops have a row each, which is quicker to look up.
const FEW_LOOPS: usize = 16;

/// Where each slot is. A procedure, or a loop of the run's program, is wanted from pose after pose,
/// so its slots are a row. The procedures' loops can be thousands, entered from one pose in turn,
/// so theirs are kept together by pose, unless they are few.
#[derive(Clone, Copy)]
pub struct Layout {
    pub width: usize,
    procedures: usize,
    loops_by_pose: usize,
}

impl Layout {
    pub fn new(width: usize, procedures: usize, procedure_loops: usize) -> Self {
        Self { width, procedures, loops_by_pose: if procedure_loops > FEW_LOOPS { procedure_loops } else { 0 } }
    }

    /// The same as [`Layout::slot`], for a unit that is known to have a row.
    #[inline]
    pub fn slot_in_row(self, unit: UnitId, state: State) -> Slot {
        usize::from(unit) * self.width + usize::from(state)
    }

    #[inline]
    pub fn slot(self, unit: UnitId, state: State) -> Slot {
        let loop_index = usize::from(unit).wrapping_sub(self.procedures);
        if loop_index < self.loops_by_pose {
            self.procedures * self.width + usize::from(state) * self.loops_by_pose + loop_index
        } else {
            self.slot_in_row(unit, state)
        }
    }
}

/// More slots than any valid input has.
const TABLE_SLOTS: usize = 1 << 24;

/// A value for each slot in use, without room for the hundreds of millions that a readable input can have.
pub struct SlotMap<T> {
    table: Vec<T>,
    beyond: HashMap<Slot, T, foldhash::fast::FixedState>,
}

impl<T: Copy + Default> SlotMap<T> {
    pub fn new(slots: usize) -> Self {
        Self { table: vec![T::default(); slots.min(TABLE_SLOTS)], beyond: HashMap::default() }
    }

    /// The value of a slot that has been set.
    #[inline]
    pub fn get(&self, slot: Slot) -> T {
        self.table.get(slot).copied().unwrap_or_else(|| self.beyond[&slot])
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: T) {
        match self.table.get_mut(slot) {
            Some(place) => *place = value,
            None => _ = self.beyond.insert(slot, value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loops_of_procedures_are_kept_by_pose_and_all_else_in_rows() {
        let layout = Layout::new(8, 3, 17);
        let rows = |units: std::ops::Range<_>| units.flat_map(|unit| (0..8).map(move |state| layout.slot(unit, state)));
        let by_pose = (0..8).flat_map(|state| (3..20).map(move |unit| layout.slot(unit, state)));
        assert_eq!(rows(0..3).chain(by_pose).chain(rows(20..22)).collect::<Vec<_>>(), (0..176).collect::<Vec<_>>());
        assert_eq!(Layout::new(8, 3, 16).slot(4, 5), 4 * 8 + 5, "few loops have rows");
    }

    #[test]
    fn a_slot_map_holds_slots_on_both_sides_of_its_table() {
        let slots = [0, TABLE_SLOTS - 1, TABLE_SLOTS, 400_000_000];
        let mut map = SlotMap::new(400_000_001);
        slots.into_iter().zip(1u8..).for_each(|(slot, value)| map.set(slot, value));
        assert_eq!((slots.map(|slot| map.get(slot)), map.beyond.len()), ([1, 2, 3, 4], 2));
    }
}
