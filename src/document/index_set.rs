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
    /// Ascending, and neither overlapping nor adjacent.
    runs: Vec<IndexRun>,
    len: u64,
}

/// Consecutive indexes, at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct IndexRun {
    first: u32,
    last: u32,
}

impl IndexRun {
    fn len(self) -> u64 {
        u64::from(self.last - self.first) + 1
    }
}

impl IndexSet {
    /// The ranges may come in any order, overlap or be empty.
    pub(crate) fn from_ranges(ranges: impl IntoIterator<Item = RangeInclusive<u32>>) -> Self {
        let mut runs: Vec<_> = ranges
            .into_iter()
            .filter(|range| !range.is_empty())
            .map(|range| IndexRun {
                first: *range.start(),
                last: *range.end(),
            })
            .collect();
        runs.sort_unstable();
        // Merges in place: a run that touches the one before it extends that, and is dropped.
        runs.dedup_by(|next, kept| {
            let touches = next.first <= kept.last.saturating_add(1);
            if touches {
                kept.last = kept.last.max(next.last);
            }
            touches
        });
        let len = runs.iter().map(|run| run.len()).sum();
        Self { runs, len }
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
        self.runs.iter().map(|run| run.first..=run.last)
    }

    /// Whether it holds all of `range`.
    pub(crate) fn covers(&self, range: RangeInclusive<u32>) -> bool {
        let candidate = self.runs.partition_point(|run| run.last < *range.end());
        self.runs
            .get(candidate)
            .is_some_and(|run| run.first <= *range.start())
    }

    /// How many of its indexes lie in `range`.
    ///
    /// ```
    /// let set: jobcond::indexes::IndexSet = "1-3,7-2000000000".parse()?;
    /// assert_eq!(set.count_within(2..=8), 4);
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn count_within(&self, range: RangeInclusive<u32>) -> u64 {
        if range.is_empty() {
            return 0;
        }
        let (low, high) = range.into_inner();
        let start = self.runs.partition_point(|run| run.last < low);
        let mut count = 0;
        for run in self.runs[start..]
            .iter()
            .take_while(|run| run.first <= high)
        {
            let overlap = IndexRun {
                first: run.first.max(low),
                last: run.last.min(high),
            };
            count += overlap.len();
        }
        count
    }

    /// Those of its indexes that are below `end`.
    pub(crate) fn below(&self, end: u32) -> Self {
        self.complement(end).complement(end)
    }

    /// The indexes below `end` that it doesn't hold.
    pub(crate) fn complement(&self, end: u32) -> Self {
        let mut gaps = Vec::new();
        let mut next = 0;
        for run in self.runs.iter().take_while(|run| run.first < end) {
            if next < run.first {
                gaps.push(next..=run.first - 1);
            }
            next = run.last.saturating_add(1);
        }
        if next < end {
            gaps.push(next..=end - 1);
        }
        Self::from_ranges(gaps)
    }
}

impl FromStr for IndexSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.is_empty() {
            return Ok(Self::default());
        }
        let ranges: Vec<_> = text.split(',').map(parse_range).collect::<Result<_, _>>()?;
        Ok(Self::from_ranges(ranges))
    }
}

/// Reads `5` or `0-3`.
fn parse_range(text: &str) -> Result<RangeInclusive<u32>, Error> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (parse_index(first), parse_index(last)) {
        (Some(first), Some(last)) if first <= last => Ok(first..=last),
        _ => {
            let message = format!(
                "`{}` is not an index or an ascending range of indexes",
                abridged(text, 40)
            );
            Err(Error::new(ErrorKind::Value, message)
                .with_help("an index set is written like \"0-3,5,9,10\""))
        }
    }
}

fn parse_index(digits: &str) -> Option<u32> {
    // Rust would take a sign.
    if digits.starts_with('+') {
        return None;
    }
    digits.parse().ok()
}

/// Writes the set as Kubernetes does: only a run of three or more becomes a range.
impl fmt::Display for IndexSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, run) in self.runs.iter().enumerate() {
            if position > 0 {
                f.write_str(",")?;
            }
            let IndexRun { first, last } = run;
            match run.len() {
                1 => write!(f, "{first}")?,
                2 => write!(f, "{first},{last}")?,
                _ => write!(f, "{first}-{last}")?,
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
        assert_eq!(set.count_within(RangeInclusive::new(9, 8)), 0);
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
