//! Recording replayed events as playback frames.

use std::collections::HashMap;

use karel_interpreter::{Action, Analysis, Event};
use karel_language::{Answer, Case, Fragment, Owner, Pose};
use karel_model::playback::{Frame, FrameId, NO_INDEX, Step, StepCount, StepKind};
use serde::Serialize;

use super::trace::get_pose_index;

pub fn measure_json_bytes(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).expect("playback data has no fallible parts").len()
}

/// An index into the procedures, or [`NO_INDEX`] for a run's program.
pub fn get_owner_index(case: &Case, owner: Owner) -> i32 {
    let index = case.procedures.iter().position(|procedure| Owner::Procedure(procedure.name) == owner);
    index.map_or(NO_INDEX, |index| index as i32)
}

/// Code, and the pose that it starts from.
pub type FrameKey = (Fragment, Pose);

/// What a run is charged for a frame that an earlier run stored. It takes no space, but this bounds the total work.
const SHARED_FRAME_BYTES: usize = 4;

/// The frames that a page holds, each once. A frame does not depend on the run that enters it.
#[derive(Default)]
pub struct FrameStore {
    frames: Vec<Frame>,
    /// For each frame, the index and the callee of each step that enters code which returns.
    callees: Vec<Vec<(usize, FrameKey)>>,
    ids: HashMap<FrameKey, FrameId>,
}

impl FrameStore {
    /// The frames, with their steps linked to the frames that they enter.
    pub fn into_frames(mut self) -> Vec<Frame> {
        for (Frame { steps, .. }, callees) in self.frames.iter_mut().zip(&self.callees) {
            for (step, key) in callees {
                steps[*step].callee_frame = self.ids.get(key).map_or(NO_INDEX, |&id| id as i32);
            }
        }
        self.frames
    }
}

/// The frames of a [`FrameStore`] that one run uses.
pub struct FrameSet<'a, 'case> {
    case: &'a Case,
    analysis: &'a mut Analysis<'case>,
    store: &'a mut FrameStore,
    /// In the order of their first use, which starts with the run's program.
    members: Vec<FrameId>,
    member_ids: HashMap<FrameKey, FrameId>,
    /// An upper bound on the size that the run adds to the JSON.
    pub bytes: usize,
}

impl<'a, 'case> FrameSet<'a, 'case> {
    /// Records the first frame from `program`, the events of the current run of `analysis`.
    pub fn new(
        case: &'a Case,
        analysis: &'a mut Analysis<'case>,
        store: &'a mut FrameStore,
        program: &[Event],
    ) -> Self {
        let mut frames = Self { case, analysis, store, members: Vec::new(), member_ids: HashMap::new(), bytes: 0 };
        let id = frames.push_frame(None, program);
        frames.members.push(id);
        frames
    }

    /// The run's frames, each after a caller. The first is its program.
    pub fn members(&self) -> &[FrameId] {
        &self.members
    }

    /// Returns the frame for `key`, recording it if it is new.
    pub fn get_or_record(&mut self, key: FrameKey) -> FrameId {
        if let Some(&id) = self.member_ids.get(&key) {
            return id;
        }
        let id = if let Some(&id) = self.store.ids.get(&key) {
            self.bytes += SHARED_FRAME_BYTES;
            id
        } else {
            let events = self.analysis.replay(key.0, key.1);
            self.push_frame(Some(key.0), &events)
        };
        self.store.ids.insert(key, id);
        self.member_ids.insert(key, id);
        self.members.push(id);
        id
    }

    /// The callees of frame `id` that return, in order. That of its last step only if `includes_last_step`.
    pub fn list_callees(&self, id: FrameId, includes_last_step: bool) -> Vec<FrameKey> {
        let (steps, callees) = (&self.store.frames[id].steps, &self.store.callees[id]);
        callees.iter().filter(|&&(step, _)| includes_last_step || step + 1 < steps.len()).map(|&(_, key)| key).collect()
    }

    /// Whether the set has every frame that one of its frames enters and returns from.
    pub fn is_closed(&self) -> bool {
        self.members.iter().flat_map(|&id| &self.store.callees[id]).all(|(_, key)| self.member_ids.contains_key(key))
    }

    fn push_frame(&mut self, fragment: Option<Fragment>, events: &[Event]) -> FrameId {
        let Self { case, .. } = *self;
        let mut callees = Vec::new();
        let mut steps = Vec::new();
        for (index, event) in events.iter().enumerate() {
            let kind = match event.action {
                Action::Move => StepKind::Move,
                Action::Left => StepKind::Left,
                Action::Branch { holds: true } => StepKind::Then,
                Action::Branch { holds: false } => StepKind::Else,
                Action::LoopEnds => StepKind::LoopExit,
                Action::Enter(Fragment::Procedure(_)) => StepKind::Call,
                Action::Enter(callee) if Some(callee) == fragment => StepKind::NextIteration,
                Action::Enter(Fragment::Loop(_)) => StepKind::FirstIteration,
            };
            let end_pose = match event.after {
                Answer::Halts(pose) => get_pose_index(&case.board, pose) as i32,
                Answer::Inf => NO_INDEX,
            };
            if let (Action::Enter(callee), Answer::Halts(_)) = (event.action, event.after) {
                callees.push((index, (callee, event.before)));
            }
            steps.push(Step {
                kind,
                span: case.node(event.site).span,
                end_pose,
                count: StepCount(event.steps),
                callee_frame: NO_INDEX,
            });
        }
        let frame = Frame {
            owner_index: get_owner_index(case, events[0].site.owner),
            loop_offset: if let Some(Fragment::Loop(site)) = fragment { site.offset as i32 } else { NO_INDEX },
            start_pose: get_pose_index(&case.board, events[0].before),
            steps,
        };
        // A frame's id, which `into_frames` fills in, is at most three characters longer than `NO_INDEX`.
        self.bytes += measure_json_bytes(&frame) + 1 + 3 * callees.len();
        self.store.callees.push(callees);
        self.store.frames.push(frame);
        self.store.frames.len() - 1
    }
}
