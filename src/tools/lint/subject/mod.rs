//! What is known about the subject of a cause's rule: a container, a Pod or another object.

pub(crate) mod reasons;
mod shapes;

pub(crate) use shapes::{POD_OF_CONTAINER, schema_of};

use crate::kubernetes::causes::rules::rule::Each;

/// How a message refers to a subject.
pub(crate) fn noun(each: Each) -> &'static str {
    match each {
        Each::Container => "a container",
        Each::Pod => "a Pod",
        Each::Object => "an object",
    }
}
