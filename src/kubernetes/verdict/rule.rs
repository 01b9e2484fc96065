//! A success and a failure condition, compiled together.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::{State, Verdict};
use crate::compiler::{self, Chunk, Purpose, Unit};
use crate::document::json::{Document, Key};
use crate::error::{Error, ErrorKind, Result};
use crate::options::{Dialect, Options};
use crate::vm::project::{self, Projection};
use crate::vm::{Value, Vm};

/// One of a rule's expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Success,
    Failure,
    Reason,
    Message,
}

impl Part {
    pub(crate) const ALL: [Self; 4] = [Self::Success, Self::Failure, Self::Reason, Self::Message];

    /// Its key in a rule file.
    pub(crate) fn name(self) -> &'static str {
        ["success", "failure", "reason", "message"][self as usize]
    }

    pub(crate) fn unit(self, text: &str, dialect: Dialect) -> Unit {
        let purpose = if matches!(self, Self::Success | Self::Failure) {
            Purpose::Condition
        } else {
            Purpose::Value
        };
        Unit {
            origin: Some(self.name()),
            ..Unit::new(text, dialect, purpose)
        }
    }
}

/// Decides whether a job has succeeded or failed. Compile it once; it is cheap to clone and to share.
///
/// Failure is tested first, then success, and otherwise the job is running. The reason and the
/// message each come from the first of these to have one: the rule's own expression for it, the
/// object that made the condition hold, and the document's `status`.
///
/// ```
/// use jobcond::{Document, Rule, State};
///
/// let rule = Rule::new(r#"status.phase == "Succeeded""#, r#"status.phase in ["Failed", "Error"]"#)?;
/// let workflow = br#"{"status": {"phase": "Error", "message": "no such template"}}"#;
/// let verdict = rule.verdict(&Document::parse(workflow)?)?;
/// assert_eq!((verdict.state(), verdict.message()), (State::Failed, Some("no such template")));
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule(Arc<Compiled>);

struct Compiled {
    chunk: Chunk,
    /// The chunk's entry for each [`Part`] that the rule has.
    entries: [Option<usize>; 4],
    /// The entry that gives `status`, if a condition in the default dialect may need it.
    status_entry: Option<usize>,
    texts: [Key; 2],
    /// Katib decodes the object with Go, which ignores the case of keys.
    katib_texts: [Key; 2],
}

impl Rule {
    /// Compiles a success and a failure condition in the default dialect.
    ///
    /// # Errors
    /// If either is malformed, or wrong in a way that needs no document to show.
    pub fn new(success: &str, failure: &str) -> Result<Self> {
        Self::builder().success(success).failure(failure).build()
    }

    /// Starts a rule with options, with one condition only, or with its own reason and message.
    pub fn builder() -> RuleBuilder {
        RuleBuilder::default()
    }

    /// `units` is indexed by [`Part`].
    pub(crate) fn from_units(units: [Option<Unit>; 4], options: &Options) -> Result<Self> {
        if units[..2].iter().all(Option::is_none) {
            return Err(Error::new(
                ErrorKind::Rules,
                "a rule needs a success or a failure condition",
            ));
        }
        let needs_status = units[..2]
            .iter()
            .flatten()
            .any(|unit| unit.dialect == Dialect::Jobcond);
        let mut all = Vec::new();
        let mut add = |unit| {
            all.push(unit);
            all.len() - 1
        };
        let entries = units.map(|unit| unit.map(&mut add));
        let status_entry =
            needs_status.then(|| add(Unit::new("status", Dialect::Gjson, Purpose::Condition)));
        let trees = all
            .iter()
            .map(|unit| unit.parse(options))
            .collect::<Result<Vec<_>>>()?;
        let chunk = compiler::compile(all.into_iter().zip(&trees).collect(), options)?;
        let names = ["reason", "message"];
        Ok(Self(Arc::new(Compiled {
            chunk,
            entries,
            status_entry,
            texts: names.map(Key::new),
            katib_texts: names.map(Key::ignoring_case),
        })))
    }

    pub(crate) fn unit(&self, part: Part) -> Option<&Unit> {
        self.0.entries[part as usize].map(|entry| &self.0.chunk.entries[entry].unit)
    }

    pub(crate) fn chunk(&self) -> &Chunk {
        &self.0.chunk
    }

    /// Gives the verdict on a document. The usual conditions allocate nothing.
    ///
    /// # Errors
    /// A wrong type, a bad value or a spent budget, with its place in the expression. A missing
    /// field is never an error.
    pub fn verdict<'d>(&self, document: &Document<'d>) -> Result<Verdict<'d>> {
        Vm::with(&self.0.chunk, document, |vm| {
            for (part, state) in [
                (Part::Failure, State::Failed),
                (Part::Success, State::Succeeded),
            ] {
                let Some(entry) = self.0.entries[part as usize] else {
                    continue;
                };
                let truth = vm.run(entry)?;
                if truth.holds() {
                    let [reason, message] =
                        self.texts(vm, truth, self.0.chunk.entries[entry].unit.dialect)?;
                    return Ok(Verdict {
                        state,
                        reason,
                        message,
                    });
                }
            }
            Ok(Verdict {
                state: State::Running,
                reason: None,
                message: None,
            })
        })
    }

    /// Gives the verdict on a parsed value, reading only the parts that the rule needs.
    ///
    /// # Errors
    /// As [`Rule::verdict`].
    pub fn verdict_of_value<'v>(&self, value: &'v serde_json::Value) -> Result<Verdict<'v>> {
        let mut projection = Projection::new();
        projection.fill(value, &self.0.chunk.demand)?;
        let verdict = self.verdict(&Document::known_valid(projection.json()))?;
        Ok(verdict.map_texts(|text| {
            projection
                .original(&text)
                .map_or_else(|| text.into_owned().into(), Cow::Borrowed)
        }))
    }

    /// Gives the verdict on any object that serde can write as JSON, such as a k8s-openapi `Job` or a
    /// kube `DynamicObject`. Only the parts that the rule needs are serialised.
    ///
    /// # Errors
    /// As [`Rule::verdict`], or if those parts fail to serialise.
    pub fn verdict_of_object<T: Serialize + ?Sized>(&self, object: &T) -> Result<Verdict<'static>> {
        let json = project::serialize(object, &self.0.chunk.demand)?;
        self.verdict(&Document::known_valid(&json))
            .map(Verdict::into_owned)
    }

    /// The reason and the message.
    #[inline]
    fn texts<'d>(
        &self,
        vm: &mut Vm<'_, 'd>,
        witness: Value,
        dialect: Dialect,
    ) -> Result<[Option<Cow<'d, str>>; 2]> {
        let mut texts = [None, None];
        for (text, entry) in texts
            .iter_mut()
            .zip(&self.0.entries[Part::Reason as usize..])
        {
            let Some(entry) = entry else { continue };
            let value = vm.run(*entry)?;
            *text = match vm.string(value) {
                None if !vm.is_null_or_missing(value) => vm.json(value)?,
                string => string,
            };
        }
        let keys = if dialect == Dialect::Gjson {
            &self.0.katib_texts
        } else {
            &self.0.texts
        };
        fill_from(vm, witness, keys, &mut texts);
        if let Some(entry) = self
            .0
            .status_entry
            .filter(|_| dialect == Dialect::Jobcond && texts.iter().any(Option::is_none))
        {
            let status = vm.run(entry)?;
            fill_from(vm, status, keys, &mut texts);
        }
        Ok(texts.map(|text| text.filter(|text| !text.is_empty())))
    }
}

/// Fills the texts that are still unknown from the members of `object`.
#[inline]
fn fill_from<'d>(
    vm: &mut Vm<'_, 'd>,
    object: Value,
    keys: &[Key; 2],
    texts: &mut [Option<Cow<'d, str>>; 2],
) {
    for (text, member) in texts.iter_mut().zip(vm.members(object, keys)) {
        if text.is_none() {
            *text = vm.string(member);
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rule = f.debug_struct("Rule");
        for part in Part::ALL {
            self.unit(part)
                .map(|unit| rule.field(part.name(), &unit.text));
        }
        rule.finish()
    }
}

/// The parts of a [`Rule`]. It needs at least one of the two conditions.
///
/// ```
/// use jobcond::{Dialect, Options, Rule};
///
/// let rule = Rule::builder()
///     .options(Options::new().dialect(Dialect::Gjson))
///     .success(r#"status.conditions.#(type=="Succeeded")#|#(status=="True")#"#)
///     .failure(r#"status.conditions.#(type=="Failed")#|#(status=="True")#"#)
///     .build()?;
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RuleBuilder {
    texts: [Option<String>; 4],
    options: Options,
}

impl RuleBuilder {
    fn with(mut self, part: Part, text: String) -> Self {
        self.texts[part as usize] = Some(text);
        self
    }

    /// Sets the condition that holds once the job has succeeded.
    pub fn success(self, condition: impl Into<String>) -> Self {
        self.with(Part::Success, condition.into())
    }

    /// Sets the condition that holds once the job has failed.
    pub fn failure(self, condition: impl Into<String>) -> Self {
        self.with(Part::Failure, condition.into())
    }

    /// Sets the expression that gives a finished job's reason.
    pub fn reason(self, expression: impl Into<String>) -> Self {
        self.with(Part::Reason, expression.into())
    }

    /// Sets the expression that gives a finished job's message.
    pub fn message(self, expression: impl Into<String>) -> Self {
        self.with(Part::Message, expression.into())
    }

    /// Sets the dialect, limits, clock and modifiers.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Compiles the rule.
    ///
    /// # Errors
    /// As [`Rule::new`], or if neither condition was set.
    pub fn build(&self) -> Result<Rule> {
        let units = Part::ALL.map(|part| {
            self.texts[part as usize]
                .as_ref()
                .map(|text| part.unit(text, self.options.dialect))
        });
        Rule::from_units(units, &self.options)
    }
}
