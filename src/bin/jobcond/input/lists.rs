//! Warns about Lists of which the input holds only a part.

use std::collections::BTreeMap;

use jobcond::text::abridged;

use super::placed::PlacedDocument;
use crate::output::Console;

/// The Lists whose next page has yet to come, which may be in a later file.
#[derive(Default)]
pub(super) struct OpenLists {
    /// The place of the latest page, by the List's kind.
    awaited: BTreeMap<String, String>,
}

impl OpenLists {
    pub(super) fn observe(&mut self, document: &PlacedDocument<'_>, console: &mut Console) {
        let place = document.place;
        for page in document.opened.lists() {
            match page.kind() {
                None if place.is_provisional() => {}
                None => console.warn(&format!(
                    "{place}: this List has `items` but no `kind`, which kubectl prints after them; \
                    if it was cut off, objects are missing"
                )),
                Some(kind) if page.continue_token().is_some() => {
                    self.awaited.insert(kind.to_owned(), place.to_string());
                }
                Some(kind) => {
                    self.awaited.remove(kind);
                }
            }
        }
    }

    /// Says which Lists are incomplete, once no more input will be read.
    pub(super) fn finish(&mut self, console: &mut Console) {
        for (kind, place) in std::mem::take(&mut self.awaited) {
            console.warn(&format!(
                "{place}: this page of a {} has `metadata.continue`, but the next page was not read, \
                so objects are missing",
                abridged(&kind, 60)
            ));
        }
    }
}
