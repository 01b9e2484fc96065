//! Walks over an array, and finds the same few members in each of its objects.

use std::ops::ControlFlow;

use super::blocks::is_opener;
use super::forward::ContainerEnd;
use super::key::Key;
use super::landmarks::Landmarks;
use super::members::{FindMembers, Until};
use super::scanner::{Scanner, next_item};
use super::simd::{Backend, Kernel};
use super::space::skip_space;

/// An array or an object among the elements.
pub(crate) struct Element<const N: usize> {
    pub(crate) start: usize,
    /// Where each key's value starts; 0 for an absent key.
    pub(crate) members: [usize; N],
    /// How far it has been read.
    pub(crate) reached: usize,
}

/// Visits each container among the elements that follow `after`. The rest of an element is only read
/// if the visitor goes on.
///
/// Gives what the visitor broke with, or else the offset where the array closes.
pub(super) struct VisitElements<'a, const N: usize, V> {
    pub(super) scanner: Scanner,
    pub(super) json: &'a [u8],
    pub(super) after: usize,
    pub(super) keys: &'a [Key; N],
    pub(super) visit: V,
}

impl<const N: usize, T, V> Kernel for VisitElements<'_, N, V>
where
    V: FnMut(&Element<N>) -> ControlFlow<T>,
{
    type Output = ControlFlow<T, usize>;

    #[inline(always)]
    fn run<B: Backend>(mut self, backend: B) -> Self::Output {
        let (json, mut after) = (self.json, self.after);
        // Nothing is read twice here, so none are worth keeping.
        let mut landmarks = Landmarks::default();
        while let Some(start) = next_item(json, after) {
            let opener = json[start];
            if !is_opener(opener) {
                after = self.scanner.value_end(json, start);
                continue;
            }
            let mut element = Element {
                start,
                members: [0; N],
                reached: start + 1,
            };
            if opener == b'{' {
                let members = FindMembers {
                    json,
                    open: start,
                    keys: self.keys,
                    found: &mut element.members,
                    landmarks: &mut landmarks,
                    until: Until::AllFound,
                };
                (element.reached, _) = members.run(backend);
            }
            (self.visit)(&element)?;
            after = element.reached;
            let has_closed = opener == b'{' && element.members.contains(&0);
            if !has_closed {
                after = backend.call(ContainerEnd {
                    json,
                    from: after,
                    opener,
                });
            }
        }
        ControlFlow::Continue(skip_space(json, after))
    }
}
