//! Notes where the members of every object are, for a text that many expressions read.
//!
//! It takes about as long as three searches for an absent key, and after it no key is scanned for.

use super::blocks::{ForwardBlocks, WIDTH, below_lowest};
use super::key::{Key, word_before};
use super::simd::{Backend, Kernel};
use super::space::skip_space;
use super::{Document, Scanner};

/// Ends a list of members.
const NONE: u32 = u32::MAX;

/// A valid JSON text, and where its members are.
pub(crate) struct Outline<'a> {
    json: &'a [u8],
    /// In the order of the text.
    objects: Vec<Object>,
    /// How many objects open before each block of the text.
    objects_before: Vec<u32>,
    members: Vec<Member>,
    /// The outline of the last value, and where that starts.
    last: Option<(usize, &'a Outline<'a>)>,
}

struct Object {
    open: u32,
    first_member: u32,
}

struct Member {
    /// The eight bytes before its colon, or 0 if its key may have escapes or white space after it.
    tail: u64,
    colon: u32,
    next: u32,
}

impl<'a> Outline<'a> {
    pub(crate) fn new(json: &'a [u8]) -> Self {
        Self::of_start(json, json.len())
    }

    /// For an object that ends in the text of `last` and a brace. That part is not read again.
    pub(crate) fn around(json: &'a [u8], last: &'a Outline<'a>) -> Self {
        let start = json.len() - 1 - last.json.len();
        debug_assert_eq!(&json[start..json.len() - 1], last.json);
        Self {
            last: Some((start, last)),
            ..Self::of_start(json, start)
        }
    }

    fn of_start(json: &'a [u8], len: usize) -> Self {
        // No evaluation takes a text whose offsets need more bits.
        let start = if json.len() < NONE as usize {
            &json[..len]
        } else {
            &[]
        };
        Self {
            json,
            ..Scanner::new().0.run(ListMembers(start))
        }
    }

    pub(crate) fn document(&self) -> Document<'a> {
        Document::known_valid(self.json)
    }

    /// The text from a member's value on, given that from its object on. It is empty if there is no such member.
    pub(crate) fn member_of(&self, object: &[u8], key: &Key) -> &'a [u8] {
        let (start, _) = self.member(self.json.len() - object.len(), key);
        start.map_or(&[], |start| &self.json[start..])
    }

    /// Where the value of `key` starts in the object at `open`, and how many members were tried. Of duplicate keys
    /// the first counts.
    #[inline]
    pub(crate) fn member(&self, open: usize, key: &Key) -> (Option<usize>, usize) {
        let (mut outline, mut offset) = (self, 0);
        while let Some((start, last)) = outline.last
            && open - offset >= start
        {
            (outline, offset) = (last, offset + start);
        }
        let (start, tried) = outline.own_member(open - offset, key);
        (start.map(|start| offset + start), tried)
    }

    #[inline(always)]
    fn object(&self, open: usize) -> Option<&Object> {
        let before = *self.objects_before.get(open / WIDTH)?;
        let mut objects = self.objects[before as usize..].iter();
        let first = objects.find(|it| it.open as usize >= open);
        first.filter(|it| it.open as usize == open)
    }

    #[inline(always)]
    fn own_member(&self, open: usize, key: &Key) -> (Option<usize>, usize) {
        let mut next = self.object(open).map_or(NONE, |it| it.first_member);
        let mut tried = 0;
        while let Some(member) = self.members.get(next as usize) {
            let colon = member.colon as usize;
            let is_it = match member.tail {
                0 => key.is_before(self.json, colon),
                tail => key.ends_at(self.json, colon, tail),
            };
            if is_it {
                return (Some(skip_space(self.json, colon + 1)), tried);
            }
            next = member.next;
            tried += 1;
        }
        (None, tried)
    }
}

struct ListMembers<'a>(&'a [u8]);

impl<'a> Kernel for ListMembers<'a> {
    type Output = Outline<'a>;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let json = self.0;
        // Enough for the usual Pod.
        let mut objects: Vec<Object> = Vec::with_capacity(json.len().min(4096) / 48);
        let mut members: Vec<Member> = Vec::with_capacity(json.len().min(4096) / 16);
        let mut objects_before = Vec::with_capacity(json.len().div_ceil(WIDTH));
        // The latest member of the innermost open object, and the same for each object around that.
        let (mut latest, mut around) = (NONE, Vec::with_capacity(16));
        // Whether there has been a backslash since the last colon, in the blocks before this one.
        let mut may_be_escaped = false;

        let mut blocks = ForwardBlocks::new(0);
        while let Some(block) = blocks.next(backend, json) {
            objects_before.push(objects.len() as u32);
            let (colons, openers) = (block.unquoted(b':'), block.unquoted(b'{'));
            let mut marks = colons | openers | block.unquoted(b'}');
            let mut backslashes = block.backslashes;
            while marks != 0 {
                let bit = marks & marks.wrapping_neg();
                let at = block.offset(marks.trailing_zeros());
                if colons & bit != 0 {
                    let before = backslashes & below_lowest(marks);
                    backslashes ^= before;
                    let tail = word_before(json, at);
                    let is_plain = !may_be_escaped && before == 0 && (tail >> 56) as u8 == b'"';
                    may_be_escaped = false;
                    let index = members.len() as u32;
                    if let Some(member) = members.get_mut(latest as usize) {
                        member.next = index;
                    } else if let Some(object) = objects.last_mut() {
                        object.first_member = index;
                    }
                    latest = index;
                    members.push(Member {
                        tail: if is_plain { tail } else { 0 },
                        colon: at as u32,
                        next: NONE,
                    });
                } else if openers & bit != 0 {
                    around.push(std::mem::replace(&mut latest, NONE));
                    objects.push(Object {
                        open: at as u32,
                        first_member: NONE,
                    });
                } else {
                    latest = around.pop().unwrap_or(NONE);
                }
                marks ^= bit;
            }
            may_be_escaped |= backslashes != 0;
        }
        Outline {
            json,
            objects,
            objects_before,
            members,
            last: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::super::Landmarks;
    use super::*;
    use crate::testing::seeded;

    const NAMES: [&str; 7] = [
        "",
        "a",
        "b",
        "a\"b",
        "phase",
        "containers",
        "initContainerStatuses",
    ];

    fn object_of(value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
        let mut keys = NAMES.map(|it| format!("{it:?}")).to_vec();
        keys.extend([r#""\u0061""#, r#""phase" "#, r#""x\"phase""#, r#""b\\""#].map(String::from));
        let member = (select(keys), select(vec![":", ": "]), value);
        let member = member.prop_map(|(key, colon, value)| format!("{key}{colon}{value}"));
        prop::collection::vec(member, 0..6).prop_map(|all| format!("{{{}}}", all.join(",")))
    }

    fn object() -> impl Strategy<Value = String> {
        let scalar = select(vec!["1", "null", r#""}\"a\":{""#, r#""\\""#]).prop_map(String::from);
        object_of(scalar.prop_recursive(4, 40, 5, |value| {
            let elements = prop::collection::vec(value.clone(), 0..3);
            prop_oneof![
                object_of(value),
                elements.prop_map(|all| format!("[{}]", all.join(",")))
            ]
        }))
    }

    #[test]
    fn it_finds_what_a_scan_finds() {
        let keys = NAMES.map(Key::new);
        proptest!(seeded(300), |(first in object(), last in object())| {
            let json = format!(r#"{{"a":{first},"b":{last}}}"#);
            let (json, last) = (json.as_bytes(), Outline::new(last.as_bytes()));
            let opens = (0..json.len()).filter(|&at| json[at] == b'{' && !json[..at].ends_with(br#"a\":"#));
            let outlines = [Outline::new(json), Outline::around(json, &last)];
            for open in opens {
                let scanned = Scanner::new().find_members(json, open, &keys, &mut Landmarks::default());
                for outline in &outlines {
                    let found = keys.each_ref().map(|key| outline.member(open, key).0.unwrap_or(0));
                    prop_assert_eq!(found, scanned.starts);
                }
            }
        });
    }
}
