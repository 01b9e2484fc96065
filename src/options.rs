//! What a caller can choose when compiling: dialect, limits, clock and custom modifiers.

use std::cell::Cell;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::SystemTime;

use crate::error::{Error, ErrorKind};
use crate::text::{abridged, listed};

/// Which language an expression is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[derive(strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Dialect {
    /// gjson paths, with boolean logic, comparisons, arithmetic and functions.
    #[default]
    Jobcond,
    /// Go gjson's paths alone, where only an object or a non-empty array holds, as in Katib.
    Gjson,
    /// The label selectors of an Argo Workflows resource template, such as `status.failed > 3`.
    ///
    /// A comma is "or" in a rule's failure condition, and "and" anywhere else. A selector can't give
    /// a value, so a rule's reason and message are in the default dialect.
    Argo,
}

impl Dialect {
    /// Every dialect, the default first.
    pub const ALL: &[Self] = &[Self::Jobcond, Self::Gjson, Self::Argo];

    /// Its name in a rule file and on the command line, which `parse` reads back.
    ///
    /// ```
    /// use jobcond::Dialect;
    ///
    /// assert_eq!(Dialect::Gjson.name(), "gjson");
    /// assert_eq!("gjson".parse(), Ok(Dialect::Gjson));
    /// ```
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// A few words that tell it from the others, for a menu or a help text.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Jobcond => "gjson paths with logic, comparisons and functions",
            Self::Gjson => "gjson alone, as Katib runs it",
            Self::Argo => "label selectors, as Argo Workflows' resource templates run them",
        }
    }

    /// The names, for a message: `` `a` or `b` ``.
    pub(crate) fn listed() -> String {
        let names: Vec<_> = Self::ALL.iter().map(|it| format!("`{it}`")).collect();
        listed(&names, "or")
    }
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|dialect| dialect.name() == name);
        found.copied().ok_or_else(|| {
            let message = format!("there is no dialect `{}`", abridged(name, 40));
            Error::new(ErrorKind::Value, message).with_help(format!("write {}", Self::listed()))
        })
    }
}

impl<'de> serde::Deserialize<'de> for Dialect {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.parse().map_err(serde::de::Error::custom)
    }
}

/// Bounds on untrusted input. Passing one gives [`ErrorKind::Limit`](crate::ErrorKind::Limit).
///
/// It deserialises from the names of its fields, and those that are left out keep their defaults.
///
/// ```
/// let mut limits = jobcond::Limits::default();
/// limits.expression_bytes = 8;
/// let options = jobcond::Options::new().limits(limits);
/// assert!(jobcond::Program::compile_with("status.conditions", &options).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The length of an expression. Default: 64 KiB.
    pub expression_bytes: usize,
    /// How deep an expression nests. Default: 64, which fits a 2 MB stack in a debug build.
    pub expression_depth: usize,
    /// The length of a document. Default: 1 GiB. A document of 4 GiB or more is always refused.
    pub document_bytes: usize,
    /// How deep a document nests. Default: 1,000.
    pub document_depth: usize,
    /// The work one evaluation may do, per byte of the document. Default: 256.
    ///
    /// Scanning a byte costs 1 and an instruction 16. A small document counts as 256 KiB.
    pub work_per_byte: usize,
    /// The bytes one evaluation may build, per byte of the document. Default: 32.
    ///
    /// A small document counts as 256 KiB.
    pub built_per_byte: usize,
    /// The nodes that aliases may expand to in one YAML document. Default: 100,000.
    pub yaml_alias_nodes: usize,
}

impl Limits {
    /// Checks the length of a document that a host is still putting together.
    ///
    /// # Errors
    /// [`ErrorKind::Limit`] if `len` bytes pass [`Limits::document_bytes`].
    #[inline]
    pub fn check_document_size(&self, len: usize) -> Result<(), Error> {
        // Offsets are kept in 32 bits.
        let most = self.document_bytes.min(u32::MAX as usize);
        if len > most {
            let message =
                format!("the document is larger than {most} bytes (limit `document_bytes`)");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            expression_bytes: 64 << 10,
            expression_depth: 64,
            document_bytes: 1 << 30,
            document_depth: 1000,
            work_per_byte: 256,
            built_per_byte: 32,
            yaml_alias_nodes: 100_000,
        }
    }
}

pub(crate) type Clock = Arc<dyn Fn() -> SystemTime + Send + Sync>;
pub(crate) type ModifierFn = Arc<dyn Fn(&str, &str) -> Option<String> + Send + Sync>;

/// A builder for the settings that a [`Program`](crate::Program) or [`Rule`](crate::Rule) is compiled with.
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) dialect: Dialect,
    pub(crate) limits: Limits,
    pub(crate) clock: Option<Clock>,
    pub(crate) modifiers: Vec<(String, ModifierFn)>,
    pub(crate) passes: Passes,
    /// Whether regexes may take any memory, as each has compiled before.
    pub(crate) trusts_regexes: bool,
}

impl Options {
    /// The default dialect and limits, the system clock, and no custom modifiers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the language of the expressions.
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.dialect = dialect;
        self
    }

    /// Sets the bounds on expressions and evaluations.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Sets the clock for `now()` and `age()`. One evaluation reads it at most once.
    pub fn clock(mut self, clock: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        self.clock = Some(Arc::new(clock));
        self
    }

    /// Registers the modifier `@name`, in place of any other of that name.
    ///
    /// It gets the value's JSON (empty if missing) and the argument's text (empty if none), and
    /// returns JSON, or `None` for missing. Returning anything but JSON fails the evaluation.
    ///
    /// ```
    /// use jobcond::{Document, Options, Program};
    ///
    /// let options = Options::new().modifier("upper", |json, _argument| Some(json.to_uppercase()));
    /// let program = Program::compile_with("phase.@upper", &options)?;
    /// let value = program.eval(&Document::parse(br#"{"phase": "Failed"}"#)?)?;
    /// assert_eq!(value.as_str().as_deref(), Some("FAILED"));
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn modifier(
        mut self,
        name: impl Into<String>,
        modifier: impl Fn(&str, &str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        let name = name.into();
        self.modifiers.retain(|(known, _)| *known != name);
        self.modifiers.push((name, Arc::new(modifier)));
        self
    }

    /// The dialect that was set.
    pub fn get_dialect(&self) -> Dialect {
        self.dialect
    }

    /// The limits that were set.
    pub fn get_limits(&self) -> &Limits {
        &self.limits
    }

    /// Reads the clock that was set, or else the system's.
    pub fn now(&self) -> SystemTime {
        match (TIME_OF_CALL.get(), &self.clock) {
            (Some(now), _) => now,
            (None, Some(clock)) => clock(),
            (None, None) => SystemTime::now(),
        }
    }
}

thread_local! {
    static TIME_OF_CALL: Cell<Option<SystemTime>> = const { Cell::new(None) };
    /// `None` outside [`with_horizon`].
    static HORIZON: Cell<Option<Horizon>> = const { Cell::new(None) };
}

/// When the clock alone could first change a result; `None` if never.
type Horizon = Option<SystemTime>;

/// As [`at_time`], and also gives the earliest time at which the clock alone could change the outcome of a test
/// that was evaluated. That is after `now`, and exact to the millisecond; for a use of the clock that is too
/// involved, it is a second ahead. It also counts for any `with_horizon` around this one.
pub(crate) fn with_horizon<T>(now: SystemTime, call: impl FnOnce() -> T) -> (T, Horizon) {
    /// Also after a panic in a host's modifier.
    struct Restore(Option<Horizon>);

    impl Drop for Restore {
        fn drop(&mut self) {
            if let Some(inner) = HORIZON.replace(self.0).flatten() {
                note_horizon(inner);
            }
        }
    }

    let _restore = Restore(HORIZON.replace(Some(None)));
    let result = at_time(now, call);
    (result, HORIZON.get().flatten())
}

/// The time, inside [`with_horizon`].
pub(crate) fn watched_time() -> Option<SystemTime> {
    HORIZON.get().and(TIME_OF_CALL.get())
}

/// Tells any [`with_horizon`] around this that a result may change at `time`. Code that compares the time must call it.
pub(crate) fn note_horizon(time: SystemTime) {
    if let Some(known) = HORIZON.get() {
        HORIZON.set(Some(Some(known.map_or(time, |known| known.min(time)))));
    }
}

/// Runs `call` with `now` in place of every clock, as rules that were compiled apart must agree on the time.
pub(crate) fn at_time<T>(now: SystemTime, call: impl FnOnce() -> T) -> T {
    /// Also after a panic in a host's modifier.
    struct Restore(Option<SystemTime>);

    impl Drop for Restore {
        fn drop(&mut self) {
            TIME_OF_CALL.set(self.0);
        }
    }

    let _restore = Restore(TIME_OF_CALL.replace(Some(now)));
    call()
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modifiers: Vec<_> = self.modifiers.iter().map(|(name, _)| name).collect();
        f.debug_struct("Options")
            .field("dialect", &self.dialect)
            .field("limits", &self.limits)
            .field("modifiers", &modifiers)
            .finish_non_exhaustive()
    }
}

/// The compiler's rewrites. Tests switch each off, to show that it changes no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Passes {
    pub(crate) fuse: bool,
    pub(crate) first_match: bool,
    pub(crate) search: bool,
    pub(crate) share: bool,
}

impl Default for Passes {
    fn default() -> Self {
        Self {
            fuse: true,
            first_match: true,
            search: true,
            share: true,
        }
    }
}
