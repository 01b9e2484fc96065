//! Works out when the clock alone could change a result, for [`with_horizon`](crate::options::with_horizon).
//!
//! While a horizon is wanted, `now()` and `age()` give a *drifting* number, which knows how fast it changes. Sums,
//! differences, multiples, `max` and `min` drift too, and a comparison notes when its sides will meet. Whatever else
//! reads such a number goes through [`Vm::sample`], which asks for another look in a second.

#[cfg(test)]
mod tests;

use std::time::{Duration, SystemTime};

use super::{StackValue, Vm};
use crate::compiler::bytecode::Op;
use crate::document::decoded::Decoded;
use crate::document::json::Number;
use crate::error::Result;
use crate::options::{note_horizon, watched_time};
use crate::syntax::ast::Arithmetic;
use crate::syntax::functions::Function;
use crate::syntax::literals::time;

/// How long a result is taken to last where nothing better is known.
const POLL: Duration = Duration::from_secs(1);
/// Horizons are whole milliseconds, so that rounding moves none off the second that it belongs on.
const TICK_NANOSECONDS: i128 = 1_000_000;
/// A later meeting is looked at again after this many seconds.
const FARTHEST: f64 = 1e9;

/// More than a float's rounding of the clock, in this century and the next few.
const NOISE_OF_CLOCK: f64 = 1e-5;
/// Within these nothing overflows, which would be an error at some times and not at others.
const LARGEST_NUMBER: f64 = 1e15;
const LARGEST_RATE: f64 = 1e6;
/// Bounds the memory of a loop that reads the clock for each item.
const MOST_DRIFTS: usize = 1 << 16;

/// A number, and how it changes with the clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Drift {
    /// What it is now.
    value: StackValue,
    line: Line,
    /// Whether it is in an expression whose value decides nothing, such as a message.
    is_only_shown: bool,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    number: f64,
    /// Per second.
    rate: f64,
    /// How far rounding may take the number from the line.
    noise: f64,
}

impl Line {
    fn fixed(number: f64) -> Self {
        let (rate, noise) = (0.0, 0.0);
        Self {
            number,
            rate,
            noise,
        }
    }

    fn is_fixed(self) -> bool {
        self.rate == 0.0 && self.noise == 0.0
    }

    fn is_modest(self) -> bool {
        self.number.abs() < LARGEST_NUMBER && self.rate.abs() < LARGEST_RATE
    }

    fn plus(self, other: Self) -> Self {
        let size = self.number.abs().max(other.number.abs());
        Self {
            number: self.number + other.number,
            rate: self.rate + other.rate,
            noise: self.noise + other.noise + 2.0 * size * f64::EPSILON,
        }
    }

    fn minus(self, other: Self) -> Self {
        self.plus(other.times(-1.0))
    }

    fn times(self, factor: f64) -> Self {
        Self {
            number: self.number * factor,
            rate: self.rate * factor,
            noise: (self.noise + 2.0 * self.number.abs() * f64::EPSILON) * factor.abs(),
        }
    }

    /// `None` if the result is no straight line.
    fn calculate(self, operator: Arithmetic, right: Self) -> Option<Self> {
        match operator {
            Arithmetic::Add => Some(self.plus(right)),
            Arithmetic::Subtract => Some(self.minus(right)),
            Arithmetic::Multiply if self.is_fixed() => Some(right.times(self.number)),
            Arithmetic::Multiply if right.is_fixed() => Some(self.times(right.number)),
            Arithmetic::Divide if right.is_fixed() => Some(self.times(right.number.recip())),
            Arithmetic::Multiply | Arithmetic::Divide => None,
        }
    }

    /// Notes when the order of the two may change.
    fn note_meeting(self, other: Self) {
        if self.is_fixed() && other.is_fixed() {
            return;
        }
        let gap = self.minus(other);
        let room = gap.number.abs() - gap.noise;
        if room > 0.0 {
            if gap.rate != 0.0 && gap.rate.signum() != gap.number.signum() {
                note_after(room / gap.rate.abs());
            }
        } else if gap.noise < gap.rate.abs() {
            note_after(0.0);
        } else {
            poll();
        }
    }
}

/// Notes the first tick that is after now, and at least this far ahead.
fn note_after(seconds: f64) {
    let Some(now) = watched_time() else { return };
    let ahead = ((seconds.min(FARTHEST) * 1e9) as i128).max(1);
    let to_tick = (-(time::since_epoch(now) + ahead)).rem_euclid(TICK_NANOSECONDS);
    note(now, Duration::from_nanos((ahead + to_tick) as u64));
}

fn poll() {
    if let Some(now) = watched_time() {
        note(now, POLL);
    }
}

fn note(now: SystemTime, ahead: Duration) {
    if let Some(horizon) = now.checked_add(ahead) {
        note_horizon(horizon);
    }
}

impl Vm<'_, '_> {
    /// What `now()` or `age()` gave, as a drifting number if a horizon is wanted. `next` is past the call.
    pub(super) fn reading_of_clock(&mut self, value: StackValue, next: usize) -> StackValue {
        if watched_time().is_none() {
            return value;
        }
        let Some(fixed) = self.line(value) else {
            return value;
        };
        let entry = self.chunk.entries.iter().rfind(|it| it.start < next);
        self.drifting(Drift {
            value,
            line: Line {
                rate: 1.0,
                noise: NOISE_OF_CLOCK + fixed.number.abs() * f64::EPSILON,
                ..fixed
            },
            is_only_shown: entry.is_some_and(|it| it.unit.is_only_shown),
        })
    }

    /// What a drifting number is now, for a use of which nothing is known.
    #[cold]
    pub(super) fn sample(&self, index: u64) -> Number {
        match self.drifts[index as usize].sample() {
            StackValue::Int(int) => Number::Int(int.into()),
            StackValue::Float(bits) => Number::Float(f64::from_bits(bits)),
            _ => unreachable!("a drifting number is computed, and modest"),
        }
    }

    #[cold]
    pub(super) fn drifting_arithmetic(
        &mut self,
        left: StackValue,
        operator: Arithmetic,
        right: StackValue,
    ) -> Result<StackValue> {
        let Some((left_line, right_line)) = self.line(left).zip(self.line(right)) else {
            return self.arithmetic(self.plain(left), operator, self.plain(right));
        };
        let line = left_line.calculate(operator, right_line);
        let Some(line) = line.filter(|it| it.is_modest()) else {
            return self.arithmetic(self.sampled(left), operator, self.sampled(right));
        };
        let value = self.arithmetic(self.plain(left), operator, self.plain(right))?;
        let mut operands = [left, right].into_iter().filter_map(|it| self.drift(it));
        let is_only_shown = operands.all(|it| it.is_only_shown);
        Ok(self.drifting(Drift {
            value,
            line,
            is_only_shown,
        }))
    }

    /// The plain values of two that are about to be compared, having noted when their order may change.
    #[inline(always)]
    pub(super) fn rivals(&self, left: StackValue, right: StackValue) -> [StackValue; 2] {
        if self.drifts.is_empty() || !(left.is_drifting() || right.is_drifting()) {
            return [left, right];
        }
        self.drifting_rivals(left, right)
    }

    #[cold]
    fn drifting_rivals(&self, left: StackValue, right: StackValue) -> [StackValue; 2] {
        if let Some((left, right)) = self.line(left).zip(self.line(right)) {
            left.note_meeting(right);
        } else if !(self.is_null_or_missing(left) || self.is_null_or_missing(right)) {
            // A text may spell a number, and a list may hold one.
            poll();
        }
        [self.plain(left), self.plain(right)]
    }

    /// Runs `max([..])` or `min([..])` on the top `len` values, if one of them drifts, which in an array would be mere text.
    /// It does the work of `MakeArray` and of the two instructions at `next`.
    #[cold]
    pub(super) fn drifting_extreme(&mut self, len: usize, next: usize) -> Option<StackValue> {
        let [
            Op::Leave,
            Op::Call(function @ (Function::Max | Function::Min), _),
            ..,
        ] = self.chunk.code[next..]
        else {
            return None;
        };
        let bottom = self.stack.len() - len;
        let members = self.stack[bottom..].iter().copied();
        let members = members.filter(|&it| !self.is_null_or_missing(it));
        let lines: Option<Vec<_>> = members.map(|it| Some((it, self.line(it)?))).collect();
        let mut lines = lines?;
        let is_usual = lines.iter().all(|(_, line)| line.is_modest());
        if !is_usual || !lines.iter().any(|(value, _)| value.is_drifting()) {
            return None;
        }
        let sign = if function == Function::Max { 1.0 } else { -1.0 };
        let key = |&at: &usize| sign * lines[at].1.number;
        let best = (0..lines.len()).max_by(|a, b| key(a).total_cmp(&key(b)))?;
        let (best, best_line) = lines.swap_remove(best);
        for (_, line) in lines {
            best_line.note_meeting(line);
        }
        let best = match self.decode_number(best) {
            Some(number) if !best.is_drifting() => self.number_value(number).ok()?,
            _ => best,
        };
        self.stack.truncate(bottom);
        self.current = self.pop();
        Some(best)
    }

    fn drifting(&mut self, drift: Drift) -> StackValue {
        if self.drifts.len() == MOST_DRIFTS || !drift.line.is_modest() {
            return drift.sample();
        }
        self.drifts.push(drift);
        StackValue::Drifting(self.drifts.len() as u64 - 1)
    }

    fn drift(&self, value: StackValue) -> Option<&Drift> {
        match value {
            StackValue::Drifting(index) => Some(&self.drifts[index as usize]),
            _ => None,
        }
    }

    /// The value as it is now. The caller answers for the horizon.
    fn plain(&self, value: StackValue) -> StackValue {
        self.drift(value).map_or(value, |it| it.value)
    }

    fn sampled(&self, value: StackValue) -> StackValue {
        self.drift(value).map_or(value, Drift::sample)
    }

    /// `None` for anything but a number.
    fn line(&self, value: StackValue) -> Option<Line> {
        match self.drift(value) {
            Some(drift) => Some(drift.line),
            None => Some(Line::fixed(self.decode_number(value)?.as_f64())),
        }
    }

    fn decode_number(&self, value: StackValue) -> Option<Number> {
        match self.decode(self.plain(value)) {
            Ok(Decoded::Number(number)) => Some(number),
            _ => None,
        }
    }
}

impl Drift {
    fn sample(&self) -> StackValue {
        if !self.is_only_shown {
            poll();
        }
        self.value
    }
}
