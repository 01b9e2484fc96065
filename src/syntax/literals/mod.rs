//! The small languages inside an expression, each checked and prepared once.

mod check;
mod pattern;
mod regex;
pub(crate) mod time;

pub(crate) use check::{Check, Operand, Tilde};
pub(crate) use pattern::Pattern;
pub(crate) use regex::Regex;
