//! The rule for one cause.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use jiff::Timestamp;

use crate::compiler::{Chunk, Purpose, Unit};
use crate::document::json::{Key, Outline};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::causes::cause::Outlook;
use crate::kubernetes::causes::finding::Finding;
use crate::kubernetes::diagnosis::withhold_secrets;
use crate::kubernetes::objects::fields::real_time;
use crate::kubernetes::rule_file::names::Written;
use crate::options::Dialect;
use crate::text::abridged;
use crate::vm::{StackValue, Vm};

/// What a rule runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Each {
    Container,
    Pod,
    /// The workload and all that it owns, but for Pods.
    Object,
}

impl Each {
    pub(crate) const ALL: [Self; 3] = [Self::Container, Self::Pod, Self::Object];

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

/// One of a rule's expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub(crate) enum Field {
    When,
    Message,
    Since,
    ExitCode,
    Limit,
}

impl Field {
    pub(crate) const ALL: [Self; 5] = [
        Self::When,
        Self::Message,
        Self::Since,
        Self::ExitCode,
        Self::Limit,
    ];

    /// Its key in a rule file.
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn unit(self, text: &str) -> Unit {
        let purpose = match self {
            Self::When => Purpose::Condition,
            Self::Message | Self::Since | Self::ExitCode | Self::Limit => Purpose::Value,
        };
        Unit {
            is_only_shown: matches!(self, Self::Message | Self::Since),
            ..Unit::new(text, Dialect::Jobcond, purpose)
        }
    }
}

/// Advice for a `message` that [is prose](is_prose).
pub(crate) const QUOTE_MESSAGE: &str = r#"`message` is an expression, so a fixed text needs quotes inside YAML's own: `'"like this"'`"#;

/// Whether a text has words, but none of the signs of an expression.
pub(crate) fn is_prose(text: &str) -> bool {
    let Some(first) = text.split_whitespace().next() else {
        return false;
    };
    let has_sign = first.starts_with('!')
        || first.contains(['\'', '$', '@', '[', '{', '(', '|'])
        || ["\"", "??", "==", "&&", "||", "#("]
            .iter()
            .any(|sign| text.contains(sign));
    let starts_with_path = first.trim_end_matches('.').contains('.');
    !has_sign && !starts_with_path
}

pub(crate) struct CauseRule {
    pub(crate) name: Arc<str>,
    pub(crate) outlook: Outlook,
    pub(super) each: Each,
    pub(crate) is_hopeless: bool,
    /// Whether it counts only where nothing else says more.
    pub(crate) is_fallback: bool,
    /// Whether it holds a workload up from a Pod or an object that is being deleted.
    pub(crate) holds_while_deleted: bool,
    /// Each is the chunk's entry of the same index, with how it was written if it uses names.
    pub(super) fields: Vec<(Field, Option<Written>)>,
    pub(super) chunk: Chunk,
}

impl CauseRule {
    /// What it finds in a subject, if it holds. An error in a detail, such as `since`, costs just that detail.
    pub(super) fn find(
        &self,
        subject: &Outline<'_>,
        rank: usize,
        first_error: &mut Option<Error>,
    ) -> Option<Finding<'_>> {
        let found = Vm::with_outline(&self.chunk, subject, |vm| {
            let witness = vm.run(0)?;
            if !witness.holds() {
                return Ok(None);
            }
            let mut finding = Finding {
                rule: self,
                rank,
                is_by_convention: false,
                is_of_kind: false,
                message: None,
                since: None,
                exit_code: None,
                limit: None,
                container: None,
            };
            for (entry, &(field, _)) in self.fields.iter().enumerate().skip(1) {
                let value = vm.run(entry);
                if let Err(error) = value.and_then(|it| fill(&mut finding, field, it, vm)) {
                    first_error.get_or_insert_with(|| self.explained(error, field));
                }
            }
            fill_from_witness(&mut finding, witness, vm);
            Ok(Some(finding))
        });
        found.unwrap_or_else(|error| {
            first_error.get_or_insert_with(|| self.explained(error, Field::When));
            None
        })
    }

    fn explained(&self, error: Error, field: Field) -> Error {
        error.with_context(&format!("`{}` of the cause {}", field.name(), self.name))
    }
}

fn fill(
    finding: &mut Finding<'_>,
    field: Field,
    value: StackValue,
    vm: &mut Vm<'_, '_>,
) -> Result<()> {
    if vm.is_null_or_missing(value) {
        return Ok(());
    }
    let string = vm.string(value);
    let is_string = string.is_some();
    let text = match string {
        Some(text) => text,
        None => vm.json(value)?.unwrap_or_default(),
    };
    let is_not = |wanted| {
        let message = format!(
            "`{}` is not {wanted}",
            abridged(&withhold_secrets(&text), 60)
        );
        Error::new(ErrorKind::Value, message)
    };
    match field {
        Field::When => {}
        Field::Message => finding.message = message_of(text),
        Field::Since if is_string => {
            finding.since = real_time(text.parse().map_err(|_| is_not("a timestamp"))?);
        }
        Field::Since => {
            let seconds = text.parse::<f64>().ok();
            let time = seconds.and_then(|seconds| Timestamp::from_second(seconds as i64).ok());
            finding.since = real_time(time.ok_or_else(|| is_not("a time"))?);
        }
        Field::ExitCode => {
            let code = text.parse::<f64>().ok().filter(|code| code.fract() == 0.0);
            finding.exit_code = Some(code.ok_or_else(|| is_not("a whole number"))? as i64);
        }
        Field::Limit if is_string => finding.limit = Some(withhold_secrets(&text).into_owned()),
        Field::Limit => {
            let seconds: f64 = text.parse().map_err(|_| is_not("a text or seconds"))?;
            finding.limit = Some(format!("{seconds}s"));
        }
    }
    Ok(())
}

/// What the rule leaves open comes from the object that made it hold: an Event, a condition or an exit.
fn fill_from_witness(finding: &mut Finding<'_>, witness: StackValue, vm: &mut Vm<'_, '_>) {
    static KEYS: LazyLock<[Key; 4]> =
        LazyLock::new(|| ["message", "since", "lastTransitionTime", "finishedAt"].map(Key::new));

    let [message, times @ ..] = vm.members(witness, &KEYS);
    if finding.message.is_none() {
        finding.message = vm.string(message).and_then(message_of);
    }
    if finding.since.is_none() {
        let mut times = times.into_iter();
        finding.since = times.find_map(|time| real_time(vm.string(time)?.parse().ok()?));
    }
}

fn message_of(text: Cow<'_, str>) -> Option<String> {
    let message = text.trim();
    (!message.is_empty()).then(|| withhold_secrets(message).into_owned())
}
