//! Catches an object whose verdict rests on a slip in how it was written.

use jobcond::objects::Slip;
use jobcond::stream::Format;
use jobcond::{Error, Rule, State};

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
    match Slip::misleading(object, format, rule, state) {
        Some(error) if format == Format::Yaml => return Err(error),
        Some(error) => console.warn(&format!("{object}: {}", error.message())),
        None => {}
    }
    Ok(())
}
