//! A map from a place and a pose to what has been proved, at two bytes a fact where facts are dense.

use foldhash::HashMap;
use karel_language::{Case, Name, Owner};

use super::steps::PlaceId;
use super::world::PoseId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub place: PlaceId,
    pub pose: PoseId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    Halts(PoseId),
    Inf,
}

/// One of these two marks, or a pose plus [`FIRST_POSE`].
type Packed = u16;
const UNPROVED: Packed = 0;
const INF: Packed = 1;
const FIRST_POSE: Packed = 2;

/// How many neighbouring poses of a run's loop are stored together.
const GROUP_SIZE: PoseId = 8;

/// Where the facts about the loop at a position are.
#[derive(Clone, Copy)]
enum Storage {
    /// In `procedure_loops`, under this number.
    Table(u16),
    /// In the map of this run, under this offset.
    Map { run: u16, offset: u16 },
}

pub struct Facts {
    poses: usize,
    storages: Vec<Storage>,
    /// By name, and then by pose.
    calls: Vec<Packed>,
    /// By pose, and then by loop. Only the pages that are written take memory.
    procedure_loops: Vec<Packed>,
    procedure_loop_count: usize,
    /// For each run, by offset and group of poses: the runs' loops are too many for a table each.
    run_loops: Vec<HashMap<(u16, PoseId), [Packed; GROUP_SIZE as usize]>>,
    groups: usize,
}

impl Facts {
    /// Positions count through [`Case::programs`].
    pub fn new(case: &Case, poses: usize) -> Self {
        let mut storages = Vec::with_capacity(case.programs().map(|(_, program)| program.text().len()).sum());
        let mut loops = 0;
        for (owner, program) in case.programs() {
            storages.extend(program.text().bytes().zip(0..).map(|(letter, offset)| match owner {
                Owner::Run(run) => Storage::Map { run: run as u16, offset },
                Owner::Procedure(_) => {
                    let number = loops;
                    loops += u16::from(letter == b'u');
                    Storage::Table(number)
                }
            }));
        }
        Self {
            poses,
            storages,
            calls: vec![UNPROVED; Name::COUNT * poses],
            procedure_loops: vec![UNPROVED; poses * usize::from(loops)],
            procedure_loop_count: loops.into(),
            run_loops: vec![HashMap::default(); case.runs.len()],
            groups: 0,
        }
    }

    /// The part that grows: at most one for each fact, and each takes under 50 bytes.
    pub fn size(&self) -> usize {
        self.groups
    }

    #[inline(always)]
    pub fn get(&self, Key { place, pose }: Key) -> Option<Fact> {
        let packed = match place {
            PlaceId::Body(name) => self.calls[self.get_call_index(name, pose)],
            PlaceId::Loop(position) => match self.storages[position as usize] {
                Storage::Table(number) => self.procedure_loops[self.get_loop_index(number, pose)],
                Storage::Map { run, offset } => {
                    let (group, member) = split_pose_id(pose);
                    self.run_loops[usize::from(run)].get(&(offset, group))?[member]
                }
            },
        };
        match packed {
            UNPROVED => None,
            INF => Some(Fact::Inf),
            end => Some(Fact::Halts(end - FIRST_POSE)),
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, key: Key, fact: Fact) {
        *self.get_slot_mut(key) = match fact {
            Fact::Halts(end) => end + FIRST_POSE,
            Fact::Inf => INF,
        };
    }

    #[inline(always)]
    fn get_slot_mut(&mut self, Key { place, pose }: Key) -> &mut Packed {
        match place {
            PlaceId::Body(name) => {
                let index = self.get_call_index(name, pose);
                &mut self.calls[index]
            }
            PlaceId::Loop(position) => match self.storages[position as usize] {
                Storage::Table(number) => {
                    let index = self.get_loop_index(number, pose);
                    &mut self.procedure_loops[index]
                }
                Storage::Map { run, offset } => {
                    let (group, member) = split_pose_id(pose);
                    let new_group = || {
                        self.groups += 1;
                        [UNPROVED; _]
                    };
                    &mut self.run_loops[usize::from(run)].entry((offset, group)).or_insert_with(new_group)[member]
                }
            },
        }
    }

    fn get_call_index(&self, name: Name, pose: PoseId) -> usize {
        name.index() * self.poses + usize::from(pose)
    }

    fn get_loop_index(&self, number: u16, pose: PoseId) -> usize {
        usize::from(pose) * self.procedure_loop_count + usize::from(number)
    }
}

/// A pose's group, and its index in it.
fn split_pose_id(pose: PoseId) -> (PoseId, usize) {
    (pose / GROUP_SIZE, usize::from(pose % GROUP_SIZE))
}
