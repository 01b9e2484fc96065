//! The requests that serve the playground. Each puts together the library's answers for one of its views.

mod judgement;
mod kinds;
mod layout;
mod paste;
mod rule_file;
mod translations;
mod trial;

pub(crate) use kinds::KindName;
pub(crate) use paste::Paste;
pub(crate) use rule_file::read_rule_file;
pub(crate) use trial::Trial;
