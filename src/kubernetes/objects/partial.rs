//! Tells when the input holds only a part of a List.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::dump::DumpOrder;
use super::list::List;
use super::open::Objects;
use crate::document::stream::Frame;
use crate::error::{Error, ErrorKind};
use crate::text::abridged;

const MOST_ERRORS: usize = 5;

/// The Lists that were cut off, or whose next page has not come. What is missing may have failed.
///
/// ```
/// use jobcond::objects::{self, PartialLists};
/// use jobcond::Document;
///
/// let first = br#"{"kind": "JobList", "metadata": {"continue": "abc"}, "items": []}"#;
/// let last = br#"{"kind": "JobList", "metadata": {}, "items": []}"#;
/// let mut partial = PartialLists::default();
/// partial.note(&objects::open(&Document::parse(first)?), &"first.json");
/// assert!(partial.errors()[0].message().contains("the next page was not read"));
/// partial.note(&objects::open(&Document::parse(last)?), &"last.json");
/// assert!(partial.is_empty());
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PartialLists {
    /// The place of each List's latest page, by its kind and then its `resourceVersion`, which all its pages share.
    awaited: BTreeMap<String, BTreeMap<String, String>>,
    /// The first few.
    cut_off: Vec<Error>,
    dump: DumpOrder,
    /// The place of the last List, while a dump has more to come.
    dump_place: String,
}

impl PartialLists {
    /// Takes note of the Lists in a document, in the order of reading. An error will start with `place`.
    pub fn note(&mut self, document: &Objects<'_>, place: &dyn Display) {
        for list in document.lists() {
            self.note_list(&list, place);
        }
    }

    /// As [`PartialLists::note`], with what only a stream knows: that YAML stops in mid-line, or may go on.
    pub fn note_frame(&mut self, frame: &Frame<'_>, opened: &Objects<'_>, place: &dyn Display) {
        for list in opened.lists() {
            if frame.is_provisional() && list.lacks_its_end() {
                continue;
            }
            if frame.may_be_cut_off() && list.ends_in_items() && !list.lacks_its_end() {
                let fault = "this List stops in mid-line, so it seems cut off";
                self.add_cut_off(place, fault, "if it is whole, end it with a line break");
            }
            self.note_list(&list, place);
        }
    }

    fn note_list(&mut self, list: &List<'_>, place: &dyn Display) {
        if list.lacks_its_end() {
            let fault = "this List has `items` but no `kind`, which kubectl prints after them, \
                so it seems cut off";
            return self.add_cut_off(place, fault, "if it is whole, add `kind: List`");
        }
        let kind = abridged(list.kind().unwrap_or("List"), 60).into_owned();
        self.dump.note(&kind);
        if self.dump.missing().is_some() {
            self.dump_place = place.to_string();
        }
        let version = list.resource_version().unwrap_or_default();
        let mut pages = self.awaited.remove(&kind).unwrap_or_default();
        // A page that states no version may belong to any List of its kind.
        if version.is_empty() {
            pages.clear();
        }
        pages.remove("");
        pages.remove(&*version);
        if list.has_next_page() {
            pages.insert(version.into_owned(), place.to_string());
        }
        if !pages.is_empty() {
            self.awaited.insert(kind, pages);
        }
    }

    fn add_cut_off(&mut self, place: &dyn Display, fault: &str, help: &str) {
        if self.cut_off.len() < MOST_ERRORS {
            self.cut_off.push(error(place, fault).with_help(help));
        }
    }

    /// Whether every List so far is whole.
    pub fn is_empty(&self) -> bool {
        self.cut_off.is_empty() && !self.awaits_page()
    }

    /// Whether a List has a next page, or a dump a next List, which may yet come.
    pub fn awaits_page(&self) -> bool {
        !self.awaited.is_empty() || self.dump.missing().is_some()
    }

    /// An error of kind [`ErrorKind::Document`] for each of the first few.
    pub fn errors(&self) -> Vec<Error> {
        let unread = self.awaited.iter().flat_map(|(kind, pages)| {
            pages.values().map(move |place| {
                let fault = format!(
                    "this page of a {kind} is not its last, and the next page was not read, \
                    so objects are missing"
                );
                error(place, &fault)
                    .with_help("pass all its pages in turn, or list without a limit")
            })
        });
        let dump = self.dump.missing().map(|kind| {
            let fault = format!("the dump is cut off: a {kind} should follow this List");
            error(&self.dump_place, &fault).with_help("see whether kubectl gave an error")
        });
        let errors = self.cut_off.iter().cloned().chain(unread).chain(dump);
        errors.take(MOST_ERRORS).collect()
    }
}

fn error(place: &dyn Display, fault: &str) -> Error {
    Error::new(ErrorKind::Document, fault).with_context(&place.to_string())
}
