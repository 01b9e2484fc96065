//! Catches an object whose verdict rests on a slip in how it was written.

use jobcond::objects::{self, Slip};
use jobcond::stream::Format;
use jobcond::{Error, ErrorKind, Rule, State};

use crate::input::PlacedObject;
use crate::output::Console;

/// Refuses YAML, which people write by hand, if a slip changes its verdict `state`. JSON may come
/// from a kind whose way it is, so it only gets a warning.
pub(super) fn check_slips(
    object: &PlacedObject<'_>,
    rule: &Rule,
    state: State,
    console: &mut Console,
) -> Result<(), Error> {
    let format = object.place.format;
    if let Some(error) = objects::stray_kubectl_error(object, format) {
        return Err(error);
    }
    if state == State::Failed {
        return Ok(());
    }
    let Some(slip) = Slip::find(object, format) else {
        return Ok(());
    };
    let meant_state = match rule.verdict(&slip.mended()) {
        Ok(verdict) if verdict.state() != state => verdict.state(),
        _ => return Ok(()),
    };
    let message = format!(
        "{}; as {} it would mean {meant_state}",
        slip.message(),
        slip.meant()
    );
    if format == Format::Yaml {
        return Err(Error::new(ErrorKind::Document, message).with_help(slip.help()));
    }
    console.warn(&format!("{object}: {message}"));
    Ok(())
}
