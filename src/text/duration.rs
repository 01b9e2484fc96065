//! Durations as Go and kubectl write them.

use std::time::Duration;

/// In nanoseconds.
pub(crate) const SECOND: i128 = 1_000_000_000;

/// A duration in its largest unit, with the next one while the number is small: `45s`, `4m10s`, `41m`, `3d2h`.
pub fn short_duration(duration: Duration) -> String {
    const UNITS: [(u64, &str); 4] = [(86_400, "d"), (3600, "h"), (60, "m"), (1, "s")];
    let seconds = duration.as_secs();
    for [(large, large_name), (small, small_name)] in UNITS.array_windows().copied() {
        let (whole, rest) = (seconds / large, seconds % large / small);
        match whole {
            0 => {}
            1..10 if rest > 0 => return format!("{whole}{large_name}{rest}{small_name}"),
            _ => return format!("{whole}{large_name}"),
        }
    }
    format!("{seconds}s")
}

/// Reads a duration as the function `duration` and kubectl's `--timeout` do, unless it is negative.
///
/// ```
/// use jobcond::text::parse_duration;
///
/// assert_eq!(parse_duration("1h30m").map(|it| it.as_secs()), Some(5400));
/// assert_eq!((parse_duration("90"), parse_duration("-1s")), (None, None));
/// ```
pub fn parse_duration(text: &str) -> Option<Duration> {
    Some(Duration::from_nanos(
        signed_nanoseconds(text)?.try_into().ok()?,
    ))
}

/// Reads a duration as Go writes it, and within Go's range.
pub(crate) fn signed_nanoseconds(text: &str) -> Option<i128> {
    let total = match text.strip_prefix(['-', '+']).unwrap_or(text) {
        "0" => 0,
        unsigned => sum_of_units(unsigned)?,
    };
    Some(if text.starts_with('-') { -total } else { total })
}

fn sum_of_units(mut text: &str) -> Option<i128> {
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0;
    loop {
        let (number, rest) = text.split_at(text.find(|c| !in_number(c))?);
        let (unit, rest) = rest.split_at(rest.find(in_number).unwrap_or(rest.len()));
        let unit = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => 60 * SECOND,
            "h" => 3600 * SECOND,
            _ => return None,
        };
        total += match number.parse::<i64>() {
            Ok(whole) => i128::from(whole) * unit,
            Err(_) => (number.parse::<f64>().ok()? * unit as f64)
                .round()
                .min(1e30) as i128,
        };
        if total > i128::from(i64::MAX) {
            return None;
        }
        if rest.is_empty() {
            return Some(total);
        }
        text = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_has_at_most_two_units() {
        let shown = [0, 59, 60, 250, 2479, 3600, 7320, 266_400, 1_000_000]
            .map(|seconds| short_duration(Duration::from_secs(seconds)));
        assert_eq!(
            shown,
            [
                "0s", "59s", "1m", "4m10s", "41m", "1h", "2h2m", "3d2h", "11d"
            ]
        );
    }
}
