//! Rewrites of the plan. None changes a result, and each can be switched off to show that.

mod first_match;
mod fuse;
mod search;
mod share;

use super::bytecode::Chunk;
use super::plan::Plan;
use crate::options::Passes;
use crate::syntax::dialect::ReasonSource;

/// Removes work within each plan.
pub(super) fn simplify(plans: &mut [Plan], passes: Passes) {
    for plan in plans {
        if passes.fuse {
            plan.rewrite(&mut fuse::rewrite);
        }
        if passes.first_match {
            plan.rewrite(&mut first_match::rewrite);
        }
    }
}

/// Removes work that is repeated, within a plan or between plans. A rule has a `reason_source`.
pub(super) fn share_work(
    plans: &mut [Plan],
    passes: Passes,
    reason_source: Option<ReasonSource>,
    chunk: &mut Chunk,
) {
    if passes.search {
        search::run(plans, chunk);
        if let Some(source) = reason_source {
            search::note_texts(chunk, source);
        }
    }
    if passes.share {
        share::run(plans, chunk);
    }
}
