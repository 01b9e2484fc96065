//! How API groups and kinds are written.

use std::borrow::Cow;

/// The API group in an `apiVersion`. The core group is `""`.
///
/// ```
/// use jobcond::objects::api_group;
///
/// assert_eq!((api_group("batch/v1"), api_group("v1")), ("batch", ""));
/// ```
pub fn api_group(api_version: &str) -> &str {
    &api_version[..group_in(api_version.as_bytes()).len()]
}

/// As [`api_group`], on bytes that needn't be checked as UTF-8 first.
#[inline]
pub(crate) fn group_in(api_version: &[u8]) -> &[u8] {
    match api_version.iter().position(|&byte| byte == b'/') {
        Some(slash) => &api_version[..slash],
        None => &[],
    }
}

/// A kind with its group, as messages name it.
///
/// ```
/// use jobcond::objects::qualified_kind;
///
/// assert_eq!(qualified_kind("batch", "Job"), "batch/Job");
/// assert_eq!(qualified_kind("", "Pod"), "Pod");
/// ```
pub fn qualified_kind<'k>(group: &str, kind: &'k str) -> Cow<'k, str> {
    if group.is_empty() {
        kind.into()
    } else {
        format!("{group}/{kind}").into()
    }
}

/// The member that holds a List's objects.
pub(crate) const ITEMS: &str = "items";

/// What the kind of a List ends in.
pub(super) const LIST_SUFFIX: &str = "List";
