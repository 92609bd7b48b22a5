//! The rules.
//!
//! To *walk* a text is to do `m`, `l` and `i` directly, to skip a loop whose condition holds, and
//! to look up every other loop and every call by place and pose. To walk a loop, whose condition
//! must not hold, is to walk its body and then meet the loop again.
//!
//! 1. A `halt` claim's walk ends at the stated pose, using earlier `halt` claims only.
//! 2. An `inf` claim's walk reaches the place and pose of some `inf` claim.
//! 3. An `answer` claim's walk, of the run's program, does the one or the other.
//! 4. No place and pose is claimed twice.

use std::ops::Range;

use karel_language::{Answer, Case, Owner, Pose};

use super::claim::{Claim, Entry};
use super::facts::{Fact, Facts, Key};
use super::rejection::{Cause, Expected, Rejection};
use super::steps::{PlaceId, Step, Steps};
use super::world::{PoseId, World};

/// More than any certificate of `karel prove` needs, and within 3.5 GB.
const MAX_STORED_COUNT: usize = 51_000_000;

/// What has been proved about one case.
pub struct Kernel<'a> {
    case: &'a Case,
    world: World,
    steps: Steps,
    facts: Facts,
    /// What the walks of `inf` claims reached, and a later `inf` claim has to cover. Each has its line.
    obligations: Vec<(usize, Key)>,
    answers: Vec<Answer>,
    last_line: usize,
}

/// The pose that a walk ends at, or the first call or loop on its way that has no `halt` claim.
type Walk = Result<PoseId, Key>;

impl<'a> Kernel<'a> {
    pub fn new(case: &'a Case) -> Self {
        let world = World::new(&case.board);
        let facts = Facts::new(case, world.size());
        Self { case, world, steps: Steps::new(case), facts, obligations: Vec::new(), answers: Vec::new(), last_line: 0 }
    }

    /// Verifies a claim, and keeps it for later ones. `line` serves only to name it in a rejection.
    #[inline(always)]
    pub fn verify_claim(&mut self, line: usize, claim: Claim) -> Result<(), Cause> {
        if self.facts.size() + self.obligations.len() > MAX_STORED_COUNT {
            return Err(Cause::TooLarge);
        }
        self.last_line = line;
        match claim {
            Claim::Halt(entry, end) => self.verify_halt(entry, end),
            Claim::Inf(entry) => self.verify_inf(line, entry),
            Claim::Answer(answer) => self.verify_answer(answer),
        }
    }

    /// The answers, which are proved only now that no `inf` claim is left without support.
    pub fn finish(self) -> Result<Vec<Answer>, Rejection> {
        for &(line, reached) in &self.obligations {
            if self.facts.get(reached) != Some(Fact::Inf) {
                return Err(Rejection { line, cause: Cause::NoLine(self.entry(reached)) });
            }
        }
        let run = self.answers.len();
        if run < self.case.runs.len() {
            return Err(Rejection { line: self.last_line + 1, cause: Cause::CutShort(Expected::Answer { run }) });
        }
        Ok(self.answers)
    }

    /// Rule 1.
    #[inline(always)]
    fn verify_halt(&mut self, entry: Entry, claimed: Pose) -> Result<(), Cause> {
        let (key, claimed_id) = (self.create_unclaimed_key(entry)?, self.world.id(claimed)?);
        match self.walk_place(key)? {
            Ok(end) if end == claimed_id => {
                self.facts.insert(key, Fact::Halts(end));
                Ok(())
            }
            Ok(end) => Err(Cause::WrongEnd { end: self.world.pose(end), claimed }),
            Err(reached) => Err(Cause::NoEarlierHalt(self.entry(reached))),
        }
    }

    /// Rule 2, which [`Kernel::finish`] completes.
    #[inline(always)]
    fn verify_inf(&mut self, line: usize, entry: Entry) -> Result<(), Cause> {
        let key = self.create_unclaimed_key(entry)?;
        let reached = match self.walk_place(key)? {
            Ok(end) => return Err(Cause::NotEndless(self.world.pose(end))),
            Err(reached) => reached,
        };
        self.facts.insert(key, Fact::Inf);
        // A claim mostly covers what the one before it reached, and that keeps the list short.
        self.obligations.pop_if(|(_, required)| *required == key);
        self.obligations.push((line, reached));
        Ok(())
    }

    /// Rule 3.
    fn verify_answer(&mut self, claimed: Answer) -> Result<(), Cause> {
        let index = self.answers.len();
        let run = self.case.runs.get(index).ok_or(Cause::Unexpected(Expected::End))?;
        if let Answer::Halts(end) = claimed {
            self.world.id(end)?;
        }
        let proved = match self.walk(self.steps.program(Owner::Run(index)), self.world.id(run.start)?) {
            Ok(end) => Answer::Halts(self.world.pose(end)),
            Err(reached) if self.facts.get(reached) == Some(Fact::Inf) => Answer::Inf,
            Err(reached) => return Err(Cause::NoLine(self.entry(reached))),
        };
        if claimed != proved {
            return Err(Cause::WrongAnswer { proved, claimed });
        }
        self.answers.push(proved);
        Ok(())
    }

    /// Rule 4.
    #[inline(always)]
    fn create_unclaimed_key(&self, entry: Entry) -> Result<Key, Cause> {
        let key = Key { place: self.steps.id(entry.place)?, pose: self.world.id(entry.pose)? };
        match self.facts.get(key) {
            Some(_) => Err(Cause::Repeated),
            None => Ok(key),
        }
    }

    #[inline(always)]
    fn walk_place(&self, Key { place, pose }: Key) -> Result<Walk, Cause> {
        let text = match place {
            PlaceId::Body(name) => self.steps.program(Owner::Procedure(name)),
            PlaceId::Loop(at) => {
                let Step::Until { condition, after } = self.steps.at(at) else { unreachable!("a place is a loop") };
                if self.world.holds(condition, pose) {
                    return Err(Cause::LoopIsSkipped(self.world.pose(pose)));
                }
                // The closing bracket leads back to the `u`, so this meets the loop again.
                at + Step::HEAD..after
            }
        };
        Ok(self.walk(text, pose))
    }

    fn walk(&self, text: Range<u32>, mut pose: PoseId) -> Walk {
        let look_up = |place, pose| match self.facts.get(Key { place, pose }) {
            Some(Fact::Halts(end)) => Ok(end),
            Some(Fact::Inf) | None => Err(Key { place, pose }),
        };
        let mut at = text.start;
        while at != text.end {
            (pose, at) = match self.steps.at(at) {
                Step::Move => (self.world.moved(pose), at + 1),
                Step::Left => (self.world.turned(pose), at + 1),
                Step::Call(name) => (look_up(PlaceId::Body(name), pose)?, at + 1),
                Step::If { condition, .. } if self.world.holds(condition, pose) => (pose, at + Step::HEAD),
                Step::If { otherwise, .. } => (pose, otherwise),
                Step::Until { condition, after } if self.world.holds(condition, pose) => (pose, after),
                Step::Until { after, .. } => (look_up(PlaceId::Loop(at), pose)?, after),
                Step::Goto(to) => (pose, to),
            };
        }
        Ok(pose)
    }

    fn entry(&self, key: Key) -> Entry {
        Entry { place: self.steps.place(key.place), pose: self.world.pose(key.pose) }
    }
}

#[cfg(test)]
mod tests {
    use karel_language::Name;

    use super::super::claim::Place;
    use super::*;

    /// The reader keeps the sections in order, and no proof may depend on that.
    #[test]
    fn claims_in_any_order_prove_only_what_is_true() {
        let case = karel_language::read(b"1 1 2 1\n.\nA=B\nB=m\n1 1 n\nA\n").unwrap();
        let pose = case.runs[0].start;
        let [a, b] = [0, 1].map(|index| Entry { place: Place::Body(Name::new(index)), pose });
        let verdict = |claims: &[Claim]| {
            let mut kernel = Kernel::new(&case);
            claims.iter().try_for_each(|&claim| kernel.verify_claim(1, claim))?;
            kernel.finish().map_err(|rejection| rejection.cause)
        };
        let (inf, halting) = (Claim::Answer(Answer::Inf), Claim::Answer(Answer::Halts(pose)));
        let proof = [Claim::Halt(b, pose), Claim::Halt(a, pose), halting];
        assert_eq!(verdict(&proof), Ok(vec![Answer::Halts(pose)]));
        assert_eq!(verdict(&[Claim::Inf(a), inf, Claim::Halt(b, pose)]), Err(Cause::NoLine(b)));
        assert_eq!(verdict(&proof[..2]), Err(Cause::CutShort(Expected::Answer { run: 0 })));
        assert_eq!(verdict(&[&proof[..], &[halting]].concat()), Err(Cause::Unexpected(Expected::End)));
    }
}
