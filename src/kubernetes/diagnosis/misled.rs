//! Tells whether a slip in how an object was written decides its verdict.

use crate::document::stream::Format;
use crate::error::{Error, ErrorKind};
use crate::kubernetes::objects::{Object, Slip};
use crate::kubernetes::verdict::{Rule, State};

impl Slip {
    /// The object's slip as an error, if `rule` gave it `state` and would give another once that is mended.
    /// A slip can't undo a failure.
    pub(crate) fn misleading(
        object: &Object<'_>,
        format: Format,
        rule: &Rule,
        state: State,
    ) -> Option<Error> {
        if state == State::Failed {
            return None;
        }
        let slip = Self::find(object, format)?;
        let meant_state = rule.verdict(&slip.mended()).ok()?.state();
        let message = format!(
            "{}; as {} it would mean {meant_state}",
            slip.message(),
            slip.meant()
        );
        (meant_state != state)
            .then(|| Error::new(ErrorKind::Document, message).with_help(slip.help()))
    }
}
