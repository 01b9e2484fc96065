//! Keeps track of the containers that are open, and leaves landmarks on the way.

use crate::document::json::blocks::Block;
use crate::document::json::landmarks::Landmarks;
use crate::document::json::simd::Backend;

/// The nesting that fits [`Nesting::stack`].
const DEEPEST: usize = 62;

/// The root, its children and its grandchildren, whose ends are worth knowing.
const SHALLOW_DEPTH: u32 = 3;

/// The brackets of one block.
#[derive(Clone, Copy)]
pub(super) struct Brackets {
    pub(super) opens: u64,
    pub(super) closes: u64,
    /// Among those, the curly ones.
    pub(super) curly: u64,
}

/// What a block's brackets come to.
pub(super) struct Followed {
    /// The brackets after which the text stands directly in an object.
    pub(super) into_object: u64,
    /// The offset past the root, if it closes here.
    pub(super) root_end: Option<usize>,
}

pub(super) struct Nesting<'a> {
    /// A 1, then a bit for each open container: 1 for an object, 0 for an array.
    stack: u64,
    /// The leading zeros of the deepest stack that is allowed.
    fewest_zeros: u32,
    /// Where the open container at each shallow depth starts.
    starts: [usize; SHALLOW_DEPTH as usize + 1],
    landmarks: &'a mut Landmarks,
}

impl<'a> Nesting<'a> {
    #[inline(always)]
    pub(super) fn new(most_depth: usize, landmarks: &'a mut Landmarks) -> Self {
        Self {
            stack: 1,
            fewest_zeros: 63 - most_depth.min(DEEPEST) as u32,
            starts: Default::default(),
            landmarks,
        }
    }

    /// Takes in the next block. Gives `None` if it may nest too deep. Whether each closing bracket is
    /// of the right kind is left to the caller.
    #[inline(always)]
    pub(super) fn follow<B: Backend>(
        &mut self,
        block: &Block<B>,
        brackets: Brackets,
    ) -> Option<Followed> {
        let (opened, closed) = (brackets.opens.count_ones(), brackets.closes.count_ones());
        if self.stack.leading_zeros() < self.fewest_zeros + opened {
            return None;
        }
        // Where only objects open and close, deep inside other objects, their order doesn't matter.
        let all = brackets.opens | brackets.closes;
        let outer = self.stack.wrapping_shr(closed);
        if all & !brackets.curly == 0
            && closed < self.stack.trailing_ones()
            && outer >> SHALLOW_DEPTH != 0
        {
            self.stack = ((outer + 1) << opened) - 1;
            return Some(Followed {
                into_object: all,
                root_end: None,
            });
        }
        Some(self.visit_each(block, brackets))
    }

    #[inline(always)]
    fn visit_each<B: Backend>(&mut self, block: &Block<B>, brackets: Brackets) -> Followed {
        let mut followed = Followed {
            into_object: brackets.opens & brackets.curly,
            root_end: None,
        };
        let mut unvisited = brackets.opens | brackets.closes;
        while unvisited != 0 {
            let bracket = unvisited & unvisited.wrapping_neg();
            unvisited ^= bracket;
            let at = || block.offset(bracket.trailing_zeros());
            if bracket & brackets.closes == 0 {
                if self.is_shallow() {
                    self.starts[self.shallow_depth()] = at();
                }
                self.stack = self.stack << 1 | u64::from(bracket & brackets.curly != 0);
                continue;
            }
            self.stack >>= 1;
            if self.stack & 1 == 1 {
                followed.into_object |= bracket;
            }
            if self.is_shallow() {
                if self.stack <= 1 {
                    followed.root_end = Some(at() + 1);
                    break;
                }
                let start = self.starts[self.shallow_depth()];
                self.landmarks.remember(start..at() + 1);
            }
        }
        followed
    }

    /// Whether a container that opens here is one of the shallow ones.
    #[inline(always)]
    fn is_shallow(&self) -> bool {
        self.stack >> SHALLOW_DEPTH == 0
    }

    /// How many containers are open. The masks only spare a bounds check.
    #[inline(always)]
    fn shallow_depth(&self) -> usize {
        ((self.stack | 1).ilog2() & SHALLOW_DEPTH) as usize
    }
}
