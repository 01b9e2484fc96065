//! Sets of Job completion indexes, written `0-3,5,9,10` and kept as ranges.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::{Error, ErrorKind};
use crate::text::abridged;

/// A set of completion indexes. It takes the memory of its text, however many indexes it holds.
///
/// ```
/// let set: jobcond::indexes::IndexSet = "5,0-2,3".parse()?;
/// assert_eq!((set.len(), set.contains(4), set.to_string()), (5, false, "0-3,5".to_owned()));
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct IndexSet {
    /// First and last, ascending, and neither overlapping nor adjacent.
    ranges: Vec<(u32, u32)>,
    len: u64,
}

impl IndexSet {
    pub(crate) fn from_ranges(ranges: impl IntoIterator<Item = RangeInclusive<u32>>) -> Self {
        let mut ranges: Vec<_> = ranges
            .into_iter()
            .filter(|range| !range.is_empty())
            .map(|r| r.into_inner())
            .collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        let len = ranges
            .iter()
            .map(|&(first, last)| u64::from(last - first) + 1)
            .sum();
        Self { ranges, len }
    }

    /// How many indexes it holds.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether it holds `index`.
    pub fn contains(&self, index: u32) -> bool {
        self.covers(index..=index)
    }

    /// Its runs of consecutive indexes, ascending.
    pub fn ranges(&self) -> impl ExactSizeIterator<Item = RangeInclusive<u32>> + '_ {
        self.ranges.iter().map(|&(first, last)| first..=last)
    }

    pub(crate) fn covers(&self, range: RangeInclusive<u32>) -> bool {
        let candidate = self
            .ranges
            .partition_point(|&(_, last)| last < *range.end());
        self.ranges
            .get(candidate)
            .is_some_and(|&(first, _)| first <= *range.start())
    }

    /// How many of its indexes lie in `range`.
    pub(crate) fn count_within(&self, range: RangeInclusive<u32>) -> u64 {
        let (low, high) = range.into_inner();
        let overlapping =
            self.ranges[self.ranges.partition_point(|&(_, last)| last < low)..].iter();
        overlapping
            .take_while(|range| range.0 <= high)
            .map(|&(a, b)| u64::from(b.min(high) - a.max(low)) + 1)
            .sum()
    }

    /// Those of its indexes that are below `end`.
    pub(crate) fn below(&self, end: u32) -> Self {
        self.complement(end).complement(end)
    }

    /// The indexes below `end` that it doesn't hold.
    pub(crate) fn complement(&self, end: u32) -> Self {
        let starts = [0]
            .into_iter()
            .chain(self.ranges.iter().map(|range| range.1.saturating_add(1)));
        let ends = self
            .ranges
            .iter()
            .map(|range| range.0.min(end))
            .chain([end]);
        Self::from_ranges(
            starts
                .zip(ends)
                .filter(|(start, end)| start < end)
                .map(|(start, end)| start..=end - 1),
        )
    }
}

impl FromStr for IndexSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let index = |digits: &str| {
            digits
                .parse::<u32>()
                .ok()
                .filter(|_| !digits.starts_with('+'))
        };
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            index(first)
                .zip(index(last))
                .map(|(first, last)| first..=last)
                .filter(|range| !range.is_empty())
                .ok_or_else(|| {
                    let message = format!(
                        "`{}` is not an index or an ascending range of indexes",
                        abridged(part, 40)
                    );
                    Error::new(ErrorKind::Value, message)
                        .with_help("an index set is written like \"0-3,5,9,10\"")
                })
        };
        if text.is_empty() {
            return Ok(Self::default());
        }
        Ok(Self::from_ranges(
            text.split(',').map(range).collect::<Result<Vec<_>, _>>()?,
        ))
    }
}

/// Writes the set as Kubernetes does: only a run of three or more becomes a range.
impl fmt::Display for IndexSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, &(first, last)) in self.ranges.iter().enumerate() {
            write!(f, "{}{first}", if position == 0 { "" } else { "," })?;
            if last > first {
                write!(f, "{}{last}", if last - first == 1 { ',' } else { '-' })?;
            }
        }
        Ok(())
    }
}

impl serde::Serialize for IndexSet {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(text: &str) -> IndexSet {
        text.parse().unwrap()
    }

    #[test]
    fn it_is_written_as_kubernetes_writes_it() {
        assert_eq!(set("9-10,3,5,0-2,1").to_string(), "0-3,5,9,10");
    }

    #[test]
    fn ranges_are_counted_and_complemented_without_expanding() {
        let set = set("1-3,7-2147483645");
        assert_eq!(set.count_within(2..=8), 4);
        assert_eq!(set.complement(2147483647).to_string(), "0,4-6,2147483646");
        assert_eq!(set.below(9).to_string(), "1-3,7,8");
        assert_eq!(set.complement(6).to_string(), "0,4,5");
    }

    #[test]
    fn malformed_text_is_refused() {
        for text in [
            "3-x",
            "5-3",
            "1,,2",
            "-1",
            "+1",
            "1-2-3",
            " 1",
            "4294967296",
        ] {
            assert!(text.parse::<IndexSet>().is_err(), "{text}");
        }
    }
}
