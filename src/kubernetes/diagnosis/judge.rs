//! Picks the rule for a workload, and gives its verdict and its causes.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use super::{Basis, Diagnosis, Overlay, Provenance, Warning, withhold_secrets};
use crate::document::stream::Format;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::causes::footprint::Footprint;
use crate::kubernetes::causes::{Cause, Evidence, Inquiry, Outlook};
use crate::kubernetes::kinds::Kind;
use crate::kubernetes::objects::{Object, Slip};
use crate::kubernetes::verdict::{Rule, RuleSet, State, Verdict};
use crate::options::{self, Options};

/// A [`RuleSet`], with conditions and a default kind for the workloads that are asked about.
///
/// What a workload owns is judged by the set alone. It is cheap to clone and to share.
///
/// ```
/// use std::time::SystemTime;
///
/// use jobcond::causes::Evidence;
/// use jobcond::diagnosis::Judge;
/// use jobcond::objects::Object;
/// use jobcond::{Document, Options, Overlay, RuleSet, Standing};
///
/// let impatient = Overlay { or_failure: vec!["status.failed > 3".into()], ..Overlay::default() };
/// let judge = Judge::new(RuleSet::builtin())
///     .with_overlay(impatient, &Options::new())?
///     .with_default_kind("batch", "Job");
/// let job = Object::new(Document::parse(br#"{"status": {"failed": 4}}"#)?);
/// let diagnosis = judge.diagnose_workload(&job, &Evidence::new(), SystemTime::now())?;
/// assert_eq!((diagnosis.kind.as_deref(), diagnosis.standing), (Some("Job"), Standing::Failed));
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Judge {
    rules: RuleSet,
    overlay: Option<Arc<CompiledOverlay>>,
    default_kind: Option<DefaultKind>,
}

#[derive(Clone, Debug)]
struct DefaultKind {
    group: String,
    kind: String,
}

#[derive(Debug)]
struct CompiledOverlay {
    conditions: Overlay,
    options: Options,
    /// For the kinds that have no rule. `None` if the conditions only add to one.
    alone: Option<Rule>,
    /// Each rule of the set that has been met, and the conditions over it.
    laid: Mutex<Vec<(Rule, Rule)>>,
}

/// What one object says by itself, with secrets withheld.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement<'d> {
    /// The rule that was picked, to explain the verdict with or to judge the object again.
    pub rule: Rule,
    /// What that rule says. While the object runs, the message is its kind's `progress`.
    pub verdict: Verdict<'d>,
    /// Whose rule it is.
    pub basis: Basis,
    /// Reasons to doubt the verdict.
    pub warnings: Vec<Warning>,
    /// What holds a running object up by its own account, such as a pause. No evidence is needed for these.
    pub causes: Vec<Cause>,
}

impl Judge {
    /// One that answers as `rules` do.
    pub fn new(rules: RuleSet) -> Self {
        Self {
            rules,
            overlay: None,
            default_kind: None,
        }
    }

    /// Lays conditions over each kind's rule. If they replace a half, they also judge the kinds with none.
    ///
    /// # Errors
    /// If a condition doesn't compile.
    pub fn with_overlay(mut self, overlay: Overlay, options: &Options) -> Result<Self> {
        self.overlay = None;
        if !overlay.is_empty() {
            let alone = overlay.rule(None, options)?;
            self.overlay = Some(Arc::new(CompiledOverlay {
                alone: (!overlay.only_adds()).then_some(alone),
                conditions: overlay,
                options: options.clone(),
                laid: Mutex::default(),
            }));
        }
        Ok(self)
    }

    /// Sets the kind of the workloads that state none. The core group is `""`.
    #[must_use]
    pub fn with_default_kind(mut self, group: &str, kind: &str) -> Self {
        self.default_kind = Some(DefaultKind {
            group: group.to_owned(),
            kind: kind.to_owned(),
        });
        self
    }

    /// The set, without the conditions.
    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// Whether the conditions can judge a kind that has no rule.
    pub fn has_rule_for_any_kind(&self) -> bool {
        self.overlay.as_ref().is_some_and(|it| it.alone.is_some())
    }

    /// Whether the object [reports nothing](RuleSet::reports), and no conditions judge it all the same.
    pub(crate) fn is_silent(&self, object: &Object<'_>) -> bool {
        !self.has_rule_for_any_kind() && !self.rules.reports(object)
    }

    /// The object with the default kind, unless it states another kind or group.
    pub fn typed<'d>(&self, object: Object<'d>) -> Object<'d> {
        match &self.default_kind {
            Some(DefaultKind { group, kind })
                if object.kind().is_none_or(|own| own == kind)
                    && object.group().is_none_or(|own| own == group) =>
            {
                // Only the group picks a rule, so any version will do.
                let api_version = match group.as_str() {
                    "" => "v1".to_owned(),
                    group => format!("{group}/v1"),
                };
                object.inheriting(Some(api_version.into()), Some(kind.clone().into()))
            }
            _ => object,
        }
    }

    /// The rule for a workload of this group and kind, with the conditions over it.
    ///
    /// # Errors
    /// As [`RuleSet::rule_for`].
    pub fn rule_for(&self, group: Option<&str>, kind: Option<&str>) -> Result<Rule> {
        let Some(overlay) = &self.overlay else {
            return self.rules.rule_for(group, kind).cloned();
        };
        let base = group.zip(kind).and_then(|it| self.rules.get(it.0, it.1));
        match (base, &overlay.alone) {
            (Some(base), _) => overlay.over(base),
            (None, Some(alone)) => Ok(alone.clone()),
            (None, None) => overlay.over(self.rules.rule_for(group, kind)?),
        }
    }

    /// The verdict on one object, with no evidence. The rule's own clock gives the time.
    ///
    /// # Errors
    /// If it has no rule, its rule fails on it, or it is YAML whose verdict rests on a
    /// slip, such as an unquoted `True`. The error names the object.
    pub fn judge<'d>(&self, object: &Object<'d>, provenance: &Provenance) -> Result<Judgement<'d>> {
        let object = &self.typed(object.clone());
        let mut judgement = self
            .judgement(object, provenance)
            .map_err(|error| provenance.explain(error, object))?;
        if !judgement.verdict.is_finished() {
            let inquiry = Inquiry::new(&self.rules, Some(&judgement.rule));
            // A field of the wrong type in a cause must not cost the object its verdict.
            judgement.causes = inquiry.own_causes(object, &judgement.verdict).causes;
            judgement.causes.retain(|it| it.outlook() != Outlook::Ended);
            self.tell_progress(object, &mut judgement.verdict);
        }
        Ok(judgement)
    }

    /// Gives a running object its kind's `progress` for a message. The causes must not see that:
    /// they take a message for the controller's word.
    fn tell_progress(&self, object: &Object<'_>, verdict: &mut Verdict<'_>) {
        if let Some(held_back) = verdict.held_back {
            verdict.set_message(held_back.to_string());
        } else if !verdict.is_finished()
            && let Some(kind) = self.kind_of(object)
            && let Some(progress) = kind.progress(object.document())
        {
            verdict.set_message(withhold_secrets(&progress).into_owned());
        }
    }

    /// With no causes yet.
    fn judgement<'d>(&self, object: &Object<'d>, provenance: &Provenance) -> Result<Judgement<'d>> {
        self.check_spelling(object)?;
        let rule = self.rule_for(object.group(), object.kind())?;
        if self.is_silent(object) {
            let message = "it is one of those that never say how they stand, so it has no verdict";
            return Err(Error::new(ErrorKind::NoRule, message));
        }
        let verdict = rule.verdict(object.document())?.without_secrets();
        let basis = self.basis(object);

        let mut warnings = Vec::new();
        warnings.extend(check_slips(object, provenance, &rule, verdict.state())?);
        if basis == Basis::Yours {
            warnings.extend(Warning::of_hidden_outcome(object, &rule, verdict.state()));
        }
        warnings.extend(provenance.doubts.iter().cloned().map(Warning::Doubt));
        Ok(Judgement {
            rule,
            verdict,
            basis,
            warnings,
            causes: Vec::new(),
        })
    }

    /// Whose rule judges a workload.
    pub fn basis(&self, workload: &Object<'_>) -> Basis {
        match (workload.group(), workload.kind(), &self.overlay) {
            (Some(group), Some(kind), None) => {
                self.rules.basis(group, kind).unwrap_or(Basis::Convention)
            }
            _ => Basis::Yours,
        }
    }

    /// As [`RuleSet::kind_of`], but that conditions which take the conventions' place make it a job.
    pub fn kind_of(&self, workload: &Object<'_>) -> Option<&Arc<Kind>> {
        if self.has_rule_for_any_kind() {
            return self.rules.kind(workload.group()?, workload.kind()?);
        }
        self.rules.kind_of(workload)
    }

    /// As [`RuleSet::diagnose_workload`].
    ///
    /// # Errors
    /// As [`RuleSet::diagnose_workload`].
    pub fn diagnose_workload(
        &self,
        workload: &Object<'_>,
        evidence: &Evidence,
        now: SystemTime,
    ) -> Result<Diagnosis> {
        let (diagnosis, _) = self.examine(workload, &Provenance::default(), evidence, now, None)?;
        Ok(diagnosis)
    }

    /// If a cause fails, the diagnosis has the others and a warning, and the error is beside it.
    pub(super) fn examine(
        &self,
        workload: &Object<'_>,
        provenance: &Provenance,
        evidence: &Evidence,
        now: SystemTime,
        footprint: Option<&mut Footprint>,
    ) -> Result<(Diagnosis, Option<Error>)> {
        let workload = &self.typed(workload.clone());
        let explain = |error| provenance.explain(error, workload);
        options::at_time(now, || {
            let mut judgement = self.judgement(workload, provenance).map_err(explain)?;
            let found = Inquiry::new(&self.rules, Some(&judgement.rule)).causes(
                workload,
                &judgement.verdict,
                evidence,
                footprint,
            );
            judgement.causes = found.causes;
            self.tell_progress(workload, &mut judgement.verdict);
            let kind = self.kind_of(workload);
            let mut diagnosis = Diagnosis::new(workload, kind.map(Arc::as_ref), judgement, now);
            diagnosis.place.clone_from(&provenance.place);
            if let Some(error) = &found.error {
                let reason = withhold_secrets(error.message()).into_owned();
                diagnosis.warnings.push(Warning::CauseFailed(reason));
            }
            let partial_list = evidence.partial_lists().errors().into_iter().next();
            for lack in partial_list.iter().chain(&evidence.overflow) {
                diagnosis.note_missing_evidence(lack.message());
            }
            let error = found.error.map(|error| without_name(error, workload));
            Ok((diagnosis, error.map(explain)))
        })
    }
}

impl CompiledOverlay {
    fn over(&self, base: &Rule) -> Result<Rule> {
        let mut laid = self.laid.lock().unwrap_or_else(PoisonError::into_inner);
        let is_base = |known: &Rule| std::ptr::eq(known.chunk(), base.chunk());
        if let Some((_, rule)) = laid.iter().find(|(known, _)| is_base(known)) {
            return Ok(rule.clone());
        }
        let rule = self.conditions.rule(Some(base), &self.options)?;
        laid.push((base.clone(), rule.clone()));
        Ok(rule)
    }
}

/// A cause's error names the object that it is in, which needn't be said twice if that is the workload.
fn without_name(error: Error, workload: &Object<'_>) -> Error {
    let (kind, name) = (workload.kind(), workload.name());
    let named = format!(
        "{} {}: ",
        kind.unwrap_or_default(),
        name.unwrap_or_default()
    );
    error.map_message(|message| message.strip_prefix(&named).unwrap_or(message).to_owned())
}

/// Refuses YAML if a slip decides its `state`. JSON may come from a kind whose way it is.
fn check_slips(
    object: &Object<'_>,
    provenance: &Provenance,
    rule: &Rule,
    state: State,
) -> Result<Option<Warning>> {
    let format = if provenance.is_yaml {
        Format::Yaml
    } else {
        Format::Json
    };
    // A slip can't undo a failure.
    if state != State::Failed
        && let Some(slip) = Slip::find(object, format)
        && let Ok(meant) = rule.verdict(&slip.mended()).map(|it| it.state())
        && meant != state
    {
        let (fault, mended) = (slip.message(), slip.meant());
        let message = format!("{fault}; as {mended} it would mean {meant}");
        if provenance.is_yaml {
            return Err(Error::new(ErrorKind::Document, message).with_help(slip.help()));
        }
        return Ok(Some(Warning::Slip(message)));
    }
    Ok(None)
}

impl RuleSet {
    /// As [`RuleSet::kind`], for an object. If no file names its kind, that is the record of the conventions.
    /// It is `None` for one that states no kind.
    pub fn kind_of(&self, object: &Object<'_>) -> Option<&Arc<Kind>> {
        let (group, kind) = (object.group()?, object.kind()?);
        let record = self.kind(group, kind)?;
        let is_unnamed = (record.group(), record.name()) == ("*", "*") && record.given().is_empty();
        let conventions = is_unnamed.then(|| self.conventions_for(group, kind));
        conventions.flatten().or(Some(record))
    }

    /// Diagnoses one workload, which needn't be in the evidence. `now` is also what `age()` reads.
    ///
    /// The time it takes grows with what the workload owns, and not with the rest of the evidence.
    ///
    /// # Errors
    /// If it has no rule, or its rule fails on it. A cause that fails gives [`Warning::CauseFailed`] instead.
    pub fn diagnose_workload(
        &self,
        workload: &Object<'_>,
        evidence: &Evidence,
        now: SystemTime,
    ) -> Result<Diagnosis> {
        Judge::new(self.clone()).diagnose_workload(workload, evidence, now)
    }
}
