//! The scanners behind one handle, and iteration over the items of a container.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use super::backward::FindMemberFromEnd;
use super::blocks::is_opener;
use super::elements::{Element, VisitElements};
use super::forward::{ContainerEnd, StringEnd};
use super::json_type::JsonType;
use super::key::Key;
use super::landmarks::Landmarks;
use super::members::{FindMembers, Until};
use super::simd::Engine;
use super::space::{is_space, skip_space};
use super::string;

/// Where the next element or key starts, given the offset past the opening bracket or the last value.
#[inline(always)]
pub(crate) fn next_item(json: &[u8], after: usize) -> Option<usize> {
    let mut at = skip_space(json, after);
    if *json.get(at)? == b',' {
        at = skip_space(json, at + 1);
    }
    match json.get(at)? {
        b']' | b'}' => None,
        _ => Some(at),
    }
}

/// The text from a member's value on, given where a scanner found it. It is empty for an absent key.
#[inline(always)]
pub(crate) fn value_at(json: &[u8], start: usize) -> &[u8] {
    if start == 0 { &[] } else { &json[start..] }
}

/// Appends `json` without the white space between its tokens.
pub(crate) fn compact(json: &[u8], out: &mut Vec<u8>) {
    let scanner = Scanner::new();
    let mut at = 0;
    while let Some(&byte) = json.get(at) {
        let end = if byte == b'"' {
            scanner.string_end(json, at).0
        } else {
            at + 1
        };
        if !is_space(byte) {
            out.extend_from_slice(&json[at..end]);
        }
        at = end;
    }
}

/// The vector scanners, on the best instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scanner(pub(super) Engine);

impl Scanner {
    #[inline]
    pub(crate) fn new() -> Self {
        Self(Engine::best())
    }

    /// The offset past the string that opens at `open`, and whether it holds an escape.
    #[inline]
    pub(crate) fn string_end(self, json: &[u8], open: usize) -> (usize, bool) {
        self.0.run(StringEnd { json, open })
    }

    /// The content of the string that opens at `open`, copied only to unescape it.
    #[inline(always)]
    pub(crate) fn string(self, json: &[u8], open: usize) -> Cow<'_, [u8]> {
        let (end, escaped) = self.string_end(json, open);
        let raw = json
            .get(open + 1..end.saturating_sub(1))
            .unwrap_or_default();
        if escaped {
            Cow::Owned(string::unescape(raw))
        } else {
            Cow::Borrowed(raw)
        }
    }

    /// The offset past the value that starts at `start`.
    #[inline(always)]
    pub(crate) fn value_end(self, json: &[u8], start: usize) -> usize {
        match json.get(start) {
            None => json.len(),
            Some(b'"') => self.string_end(json, start).0,
            Some(b'{' | b'[') => self.0.run(ContainerEnd::opened_at(json, start)),
            Some(_) => {
                let ends = |&byte: &u8| matches!(byte, b',' | b']' | b'}') || is_space(byte);
                json[start + 1..]
                    .iter()
                    .position(ends)
                    .map_or(json.len(), |len| start + 1 + len)
            }
        }
    }

    /// Where the value starts in the member whose key opens at `key`.
    #[inline]
    pub(crate) fn member_value(self, json: &[u8], key: usize) -> usize {
        let colon = skip_space(json, self.string_end(json, key).0);
        skip_space(json, colon + 1).min(json.len())
    }

    /// Finds where the values of `keys` start in the object at `open`, in one pass.
    #[inline]
    pub(crate) fn find_members<const N: usize>(
        self,
        json: &[u8],
        open: usize,
        keys: &[Key; N],
        landmarks: &mut Landmarks,
    ) -> FoundMembers<N> {
        self.find_members_until(json, open, keys, Until::AllFound, landmarks)
    }

    #[inline(always)]
    fn find_members_until<const N: usize>(
        self,
        json: &[u8],
        open: usize,
        keys: &[Key; N],
        until: Until,
        landmarks: &mut Landmarks,
    ) -> FoundMembers<N> {
        let mut starts = [0; N];
        let (stop, read) = self.0.run(FindMembers {
            json,
            open,
            keys,
            found: &mut starts,
            landmarks,
            until,
        });
        FoundMembers { starts, stop, read }
    }

    /// The text from each key's value on, in the object that `json` starts with. It is empty for an
    /// absent key, and for all if there is no object.
    #[inline]
    pub(crate) fn members<'a, const N: usize>(
        self,
        json: &'a [u8],
        keys: &[Key; N],
        landmarks: &mut Landmarks,
    ) -> [&'a [u8]; N] {
        let open = skip_space(json, 0);
        if JsonType::at(json, open) != JsonType::Object {
            return [&[]; N];
        }
        self.find_members(json, open, keys, landmarks)
            .starts
            .map(|start| value_at(json, start))
    }

    /// Where the value starts, if the first member of the object at `open` is plainly that of `key`.
    /// Writers put first what readers want most, and this takes no scan.
    #[inline(always)]
    pub(crate) fn first_member(json: &[u8], open: usize, key: &Key) -> Option<usize> {
        let colon = key.colon_if_at(json, open + 1)?;
        Some(skip_space(json, colon + 1))
    }

    /// Finds the value of `key` in the object that spans `object` and has no duplicate keys: first
    /// among the plain members at the front, then from the end. Also gives the number of bytes read.
    #[inline]
    pub(crate) fn find_unique_member(
        self,
        json: &[u8],
        object: Range<usize>,
        key: &Key,
        landmarks: &mut Landmarks,
    ) -> (Option<usize>, usize) {
        let front = self.find_members_until(
            json,
            object.start,
            std::array::from_ref(key),
            Until::AllFoundOrNested,
            landmarks,
        );
        if front.starts[0] != 0 {
            return (Some(front.starts[0]), front.read);
        }
        let close = object.end.min(json.len()).saturating_sub(1);
        let (value, read_back) = self.0.run(FindMemberFromEnd {
            json,
            close,
            stop: front.stop,
            key,
            landmarks,
        });
        (value, front.read + read_back)
    }

    /// Visits the containers among the elements after the offset `after`, as [`VisitElements`] says.
    #[inline(always)]
    pub(crate) fn visit_elements<const N: usize, T>(
        self,
        json: &[u8],
        after: usize,
        keys: &[Key; N],
        visit: impl FnMut(&Element<N>) -> ControlFlow<T>,
    ) -> ControlFlow<T, usize> {
        self.0.run(VisitElements {
            scanner: self,
            json,
            after,
            keys,
            visit,
        })
    }

    /// As [`Self::value_end`], by way of the landmarks. Also gives the number of bytes read.
    #[inline(always)]
    pub(crate) fn skip_value(
        self,
        json: &[u8],
        start: usize,
        landmarks: &mut Landmarks,
    ) -> (usize, usize) {
        if !json.get(start).copied().is_some_and(is_opener) {
            let end = self.value_end(json, start);
            return (end, end - start);
        }
        if let Some(end) = landmarks.end_of(start) {
            return (end, 0);
        }
        let end = self.0.run(ContainerEnd::opened_at(json, start));
        landmarks.remember(start..end);
        (end, end - start)
    }

    /// The elements or members of the container that `json` starts with; none if it is a scalar.
    pub(crate) fn items(self, json: &[u8]) -> Items<'_> {
        let kind = JsonType::at(json, 0);
        let json = if kind.is_container() { json } else { &[] };
        Items {
            scanner: self,
            json,
            is_object: kind == JsonType::Object,
            after: 1,
        }
    }
}

/// What [`Scanner::find_members`] found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FoundMembers<const N: usize> {
    /// Where each key's value starts; 0 for an absent key.
    pub(crate) starts: [usize; N],
    /// Where the walk stopped: past the object, if it got to its end.
    stop: usize,
    /// The number of bytes read.
    pub(crate) read: usize,
}

/// Iterates over the elements of an array or the members of an object.
#[derive(Clone, Debug)]
pub(crate) struct Items<'a> {
    scanner: Scanner,
    json: &'a [u8],
    is_object: bool,
    /// The offset past the opening bracket, or past the last value that was given.
    after: usize,
}

impl Items<'_> {
    /// How far the text has been read.
    pub(crate) fn offset(&self) -> usize {
        self.after
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        let Self { scanner, json, .. } = *self;
        self.after = skip_space(json, self.after);
        let item = next_item(json, self.after)?;
        let (key, start) = if self.is_object {
            let key = &json[item..scanner.string_end(json, item).0];
            (key, scanner.member_value(json, item))
        } else {
            (&[][..], item)
        };
        self.after = scanner.value_end(json, start);
        Some(Item {
            key,
            value: &json[start..self.after],
        })
    }
}

/// An element of an array or a member of an object, as written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item<'a> {
    /// With its quotes. Empty for an element.
    pub(crate) key: &'a [u8],
    pub(crate) value: &'a [u8],
}

impl<'a> Item<'a> {
    /// A member's key, decoded.
    pub(crate) fn name(&self) -> Cow<'a, [u8]> {
        Scanner::new().string(self.key, 0)
    }

    pub(crate) fn kind(&self) -> JsonType {
        JsonType::at(self.value, 0)
    }
}
