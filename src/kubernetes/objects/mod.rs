//! Finds the Kubernetes objects in a document: itself, a List's items, or a watch event's object.
//!
//! ```
//! use jobcond::{Document, RuleSet, State, objects};
//!
//! // As an API server writes it: only the List says what its items are.
//! let list = br#"{"apiVersion": "v1", "kind": "PodList", "items": [
//!     {"metadata": {"name": "a"}, "status": {"phase": "Succeeded"}},
//!     {"metadata": {"name": "b"}, "status": {"phase": "Succeeded"}}
//! ]}"#;
//! let rules = RuleSet::builtin();
//! for object in objects::open(&Document::parse(list)?) {
//!     let object = object?;
//!     assert_eq!((object.group(), object.kind()), (Some(""), Some("Pod")));
//!     let rule = rules.get("", "Pod").expect("it is built in");
//!     assert_eq!(rule.verdict(object.document())?.state(), State::Succeeded);
//! }
//! # Ok::<(), jobcond::Error>(())
//! ```
//!
//! [`open`] takes input of any shape. A client that lists and watches asks its result for the
//! [`List`] or the [watch event](Objects::event) around the objects.

mod correction;
mod dump;
pub(crate) mod fields;
mod list;
mod misplaced;
mod names;
mod object;
mod open;
mod partial;
mod slip;
mod snake_case;
pub(crate) mod uid;

pub use list::List;
pub(crate) use names::{ITEMS, group_in};
pub use names::{api_group, qualified_kind};
pub(crate) use object::write_title;
pub use object::{EventType, Object};
pub use open::{Objects, open};
pub use partial::PartialLists;
pub(crate) use slip::Slip;
