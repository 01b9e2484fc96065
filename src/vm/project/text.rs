//! Copies the needed parts of JSON text, in one pass.
//!
//! It recurses only as deep as the demand is, which is bounded, and skips or copies all below that.

use crate::compiler::{Demand, Met, Needs};
use crate::document::json::{self, Document, JsonType, Landmarks, Scanner, next_item};

/// Appends the needed members of a document that is an object, compact and each with a comma
/// after it. Those with the keys `left_out` are passed over.
pub(crate) fn copy_members(
    document: &Document<'_>,
    demand: &Demand,
    left_out: &[&str],
    out: &mut Vec<u8>,
) {
    let open = json::skip_space(document.json, 0);
    if JsonType::at(document.json, open) == JsonType::Object {
        let mut copier = Copier {
            json: document.json,
            landmarks: document.landmarks,
            scanner: Scanner::new(),
            demand,
            out,
        };
        copier.members(open, &demand.root(), left_out);
    }
}

/// Ends a container whose items each have a comma after them.
pub(crate) fn close(out: &mut Vec<u8>, closer: u8) {
    out.pop_if(|last| *last == b',');
    out.push(closer);
}

/// Each method takes the offset where a value starts, and gives the one past it.
struct Copier<'a> {
    json: &'a [u8],
    landmarks: Landmarks,
    scanner: Scanner,
    demand: &'a Demand,
    out: &'a mut Vec<u8>,
}

impl Copier<'_> {
    fn value(&mut self, start: usize, needs: &Needs) -> usize {
        let kind = JsonType::at(self.json, start);
        if needs.is_nothing() {
            // It is there only to be counted.
            self.out.extend_from_slice(b"null");
            self.skip(start)
        } else if !kind.is_container() {
            let end = self.scanner.value_end(self.json, start);
            self.out.extend_from_slice(&self.json[start..end]);
            end
        } else if self.demand.is_whole(needs) {
            let end = self.skip(start);
            json::compact(&self.json[start..end], self.out);
            end
        } else if kind == JsonType::Object {
            self.out.push(b'{');
            let end = self.members(start, needs, &[]);
            close(self.out, b'}');
            end
        } else {
            self.out.push(b'[');
            let end = self.elements(start, needs);
            close(self.out, b']');
            end
        }
    }

    fn members(&mut self, open: usize, object: &Needs, left_out: &[&str]) -> usize {
        let (json, demand) = (self.json, self.demand);
        let may_be_needed = demand.name_filter(object);
        let (is_whole, is_counted) = (demand.is_whole(object), demand.is_counted(object));
        let mut after = open + 1;
        while let Some(key_start) = next_item(json, after) {
            let (key_end, has_escape) = self.scanner.string_end(json, key_start);
            let colon = json::skip_space(json, key_end);
            let start = json::skip_space(json, colon + 1).min(json.len());
            let key = match has_escape {
                true => self.scanner.string(json, key_start),
                false => json.get(key_start + 1..key_end - 1).unwrap_or(&[]).into(),
            };

            let needs = if left_out.iter().any(|it| *it.as_bytes() == *key) {
                None
            } else if is_whole {
                Some(object.clone())
            } else if may_be_needed(&key) {
                demand.of_member(object, &key)
            } else {
                None
            };
            let Some(mut needs) = needs else {
                after = self.skip(start);
                continue;
            };
            if !is_whole {
                let (index, key, json) = (0, &*key, &json[start..]);
                demand.narrow(&mut needs, &Met { index, key, json });
            }
            if needs.is_nothing() && !is_counted {
                after = self.skip(start);
                continue;
            }
            self.out.extend_from_slice(&json[key_start..key_end]);
            self.out.push(b':');
            after = self.value(start, &needs);
            self.out.push(b',');
        }
        self.past_closer(after)
    }

    fn elements(&mut self, open: usize, array: &Needs) -> usize {
        let of_any = self.demand.of_elements(array);
        let (mut after, mut index) = (open + 1, 0);
        while let Some(start) = next_item(self.json, after) {
            let (mut needs, key, json) = (of_any.clone(), &[][..], &self.json[start..]);
            self.demand.narrow(&mut needs, &Met { index, key, json });
            after = self.value(start, &needs);
            self.out.push(b',');
            index += 1;
        }
        self.past_closer(after)
    }

    fn skip(&mut self, start: usize) -> usize {
        let (end, _) = self
            .scanner
            .skip_value(self.json, start, &mut self.landmarks);
        end
    }

    fn past_closer(&self, after_last_item: usize) -> usize {
        (json::skip_space(self.json, after_last_item) + 1).min(self.json.len())
    }
}
