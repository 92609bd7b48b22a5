//! What a certificate can say.

use std::fmt;

use karel_language::{Answer, Name, Owner, Pose, Site};

/// Code that a claim can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A procedure's whole body.
    Body(Name),
    /// The loop whose `u` is at this site.
    Loop(Site),
}

/// A place, entered at a pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The code.
    pub place: Place,
    /// Where the robot stands as the code starts.
    pub pose: Pose,
}

/// One line of a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The entry ends at this pose.
    Halt(Entry, Pose),
    /// The entry never ends.
    Inf(Entry),
    /// This is the answer of the first run that has none yet.
    Answer(Answer),
}

/// As a certificate writes it.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Place::Body(name) => write!(f, "{name}"),
            Place::Loop(Site { owner: Owner::Procedure(name), offset }) => write!(f, "{name}:{}", offset + 1),
            Place::Loop(Site { owner: Owner::Run(run), offset }) => write!(f, "{}:{}", run + 1, offset + 1),
        }?;
        write!(f, " {}", self.pose)
    }
}
