//! The certificate checker. A certificate lists what calls and loops do from given poses, so each
//! line can be verified by one pass over one piece of text, with no search and no recursion.
//!
//! | Module | Job |
//! |---|---|
//! | [`kernel`] | The rules. It takes [`Claim`]s, in any order, and never sees text. |
//! | [`steps`], [`world`] | What a command does, and what the board allows |
//! | [`facts`] | A map from a place and a pose to what is proved of them |
//! | [`lines`], [`parse`] | Text to claims. A mistake here can lose a proof, but cannot make one. |
//!
//! `docs/certificates.md` has the format, and why the rules admit no wrong answer.

mod claim;
mod facts;
mod kernel;
mod lines;
mod parse;
mod rejection;
mod steps;
mod world;

use std::io::Read;

use karel_language::{Answer, Case};

use claim::Claim;
pub use claim::{Entry, Place};
use kernel::Kernel;
use lines::Lines;
use parse::Line;
pub use rejection::{Cause, Expected, Rejection};

/// The answers that `certificate` proves for the runs of `case`.
///
/// ```
/// use karel_language::{Answer, read};
/// use karel_reference::{Cause, check};
///
/// let case = read(b"1 1 1 1\n.\nA=mA\n1 1 n\nA\n")?;
/// let proof = "karel-certificate 1\ninf A 1 1 n\nanswer inf\nend\n";
/// assert_eq!(check(&case, proof.as_bytes()), Ok(vec![Answer::Inf]));
///
/// let circular = "karel-certificate 1\nhalt A 1 1 n 1 1 n\nanswer 1 1 n\nend\n";
/// let rejection = check(&case, circular.as_bytes()).unwrap_err();
/// assert!(rejection.line == 2 && matches!(rejection.cause, Cause::NoEarlierHalt(_)));
/// # Ok::<(), karel_language::ReadError>(())
/// ```
pub fn check(case: &Case, certificate: impl Read) -> Result<Vec<Answer>, Rejection> {
    let mut lines = Lines::new(certificate);
    let mut kernel = Kernel::new(case);
    match read_claims(&mut lines, &mut kernel, case.runs.len()) {
        Ok(()) => kernel.finish(),
        Err(cause) => Err(Rejection { line: lines.number(), cause }),
    }
}

/// Hands every claim to the kernel, and holds the file to the order of its sections.
fn read_claims(lines: &mut Lines<impl Read>, kernel: &mut Kernel, runs: usize) -> Result<(), Cause> {
    let mut line = parse::parse_line(lines.next()?)?;
    if line != Line::Header {
        return Err(line.to_mismatch(Expected::Header));
    }
    let mut section = Section::Halts;
    let mut answers = 0;
    loop {
        line = parse::parse_line(lines.next()?)?;
        let Line::Claim(claim) = line else { break };
        if Section::from_claim(claim) < section || answers == runs {
            break;
        }
        section = Section::from_claim(claim);
        answers += usize::from(section == Section::Answers);
        kernel.verify_claim(lines.number(), claim)?;
    }
    if answers < runs {
        return Err(line.to_mismatch(Expected::Answer { run: answers }));
    }
    if line != Line::End {
        return Err(line.to_mismatch(Expected::End));
    }
    match lines.next()? {
        None => Ok(()),
        Some(_) => Err(Cause::Unexpected(Expected::Nothing)),
    }
}

/// In the order of the file.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Section {
    Halts,
    Infs,
    Answers,
}

impl Section {
    fn from_claim(claim: Claim) -> Self {
        match claim {
            Claim::Halt(..) => Self::Halts,
            Claim::Inf(_) => Self::Infs,
            Claim::Answer(_) => Self::Answers,
        }
    }
}
