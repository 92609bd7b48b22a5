//! Minimizes a case while a predicate holds.
//!
//! Passes propose edits, largest first. An edit is kept if the case gets simpler, stays within the limits and still
//! satisfies the predicate. The result is a case that no single edit simplifies. *Simpler* is a total order, so
//! different failures of one kind tend to shrink to the same text.

mod edit;
mod passes;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;

use karel_language::{Case, SizeLimits};

pub use passes::SubrunFinder;

/// Shrinks a case that is known to satisfy the predicate, which breaks to end the work early.
/// No case is tried twice, and a valid case stays valid. The smallest case so far is returned, as
/// `Continue` if no single edit simplifies it.
///
/// ```
/// use std::ops::ControlFlow::Continue;
///
/// let case = karel_language::read(b"2 3 1 2\n..#\n...\nK=mlun(m)\n2 2 s\nll\n1 2 w\nmKm\n")?;
/// let has_loop = |case: &karel_language::Case| Continue(case.to_string().contains('u'));
/// let shrunk = karel_generator::shrink_case(&case, |_, _| Vec::new(), has_loop).continue_value();
/// assert_eq!(shrunk.unwrap().to_string(), "1 1 0 1\n.\n1 1 n\nub()\n");
/// # Ok::<(), karel_language::ReadError>(())
/// ```
pub fn shrink_case(
    case: &Case,
    find_subruns: SubrunFinder,
    mut predicate: impl FnMut(&Case) -> ControlFlow<(), bool>,
) -> ControlFlow<Case, Case> {
    let (mut best, mut best_rank) = (case.clone(), compute_rank(case));
    let (hasher, mut tried) = (RandomState::new(), HashSet::new());
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) {
        for pass in passes::list_passes(find_subruns) {
            let mut edits = pass(&best);
            let mut edit_index = 0;
            while let Some(edit) = edits.get(edit_index) {
                edit_index += 1;
                let Some(candidate) = edit.apply(&best) else { continue };
                let rank = compute_rank(&candidate);
                let is_allowed =
                    || candidate.is_valid() || (!best.is_valid() && candidate.is_within(SizeLimits::READABLE));
                if rank >= best_rank || !is_allowed() || !tried.insert(hasher.hash_one(&rank)) {
                    continue;
                }
                match predicate(&candidate) {
                    ControlFlow::Break(()) => return ControlFlow::Break(best),
                    ControlFlow::Continue(false) => {}
                    ControlFlow::Continue(true) => {
                        (best, best_rank, has_improved) = (candidate, rank, true);
                        // The next edit now has the index of the accepted one.
                        edits = pass(&best);
                        edit_index -= 1;
                    }
                }
            }
        }
    }
    ControlFlow::Continue(best)
}

/// Shorter first; then free cells before barriers, `m` before `l`, and `b n e s w` in that order.
fn compute_rank(case: &Case) -> (usize, Vec<u8>) {
    const SIMPLEST_FIRST: &[u8] = b".#mlbnesw";
    let get_sort_key =
        |byte: u8| SIMPLEST_FIRST.iter().position(|&simple| simple == byte).map_or(byte, |index| index as u8);
    let text: Vec<u8> = case.to_string().bytes().map(get_sort_key).collect();
    (text.len(), text)
}
