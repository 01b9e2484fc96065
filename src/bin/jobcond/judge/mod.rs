//! Picks the rule for each object from the conditions that were given, `--rules` and the built-in rules.

mod args;
mod chosen;
mod files;
mod hold_ups;
mod slips;
mod unruled;

use jobcond::Overlay;
use jobcond::causes::CauseRules;
use jobcond::lint::resolve_kind;
use jobcond::{Error, Options, Rule, RuleSet, Verdict};

use crate::input::PlacedObject;
use crate::lint::Warnings;
use crate::output::Console;
pub(crate) use args::JudgeArgs;
use chosen::ChosenRule;
pub(crate) use files::RuleFilesArgs;
use hold_ups::HoldUps;
pub(crate) use unruled::Unruled;

const NO_RULE_HELP: &str = "pass `--success EXPR` and `--failure EXPR`, or `--rules FILE`; \
    `jobcond rules` shows the built-in ones";
const NO_KIND_HELP: &str = "name it with `--kind`, as in `--kind batch/Job`, \
    or pass `--success EXPR` and `--failure EXPR`";

pub(crate) struct Judge {
    overlay: Overlay,
    /// The overlay by itself, for the kinds that have no rule.
    given: Option<ChosenRule>,
    builtin: RuleSet,
    /// The built-in rules, and over them those of `--rules`.
    by_kind: RuleSet,
    has_rule_files: bool,
    /// Those of the kinds with a rule that have been met.
    met: Vec<MetKind>,
    default_type: Option<DefaultType>,
    options: Options,
    warnings: Warnings,
}

struct MetKind {
    group: String,
    kind: String,
    chosen: ChosenRule,
}

/// What `--kind` gives. The texts are leaked, as any object of the command may borrow them.
#[derive(Clone, Copy)]
struct DefaultType {
    group: &'static str,
    api_version: &'static str,
    kind: &'static str,
}

impl DefaultType {
    fn named(name: &str) -> Result<Self, Error> {
        let (group, kind) = resolve_kind(name, &[])?;
        // Only the group picks a rule.
        let api_version = if group.is_empty() {
            "v1".to_owned()
        } else {
            format!("{group}/v1")
        };
        Ok(Self {
            group: group.to_owned().leak(),
            api_version: api_version.leak(),
            kind: kind.to_owned().leak(),
        })
    }
}

impl Judge {
    pub(crate) fn new(
        args: &JudgeArgs,
        options: &Options,
        console: &mut Console,
    ) -> Result<Self, Error> {
        let overlay = args.overlay();
        let mut given = None;
        if !overlay.is_empty() {
            let rule = overlay
                .rule(None, options)
                .map_err(|error| overlay.with_better_help(error, options))?;
            given = (!overlay.only_adds()).then(|| ChosenRule::new(rule, None, options));
        }
        let default_type = args.kind.as_deref().map(DefaultType::named).transpose()?;
        let builtin = RuleSet::builtin_with(options);
        let by_kind = args.rules.load(options, |file| {
            Warnings::rule_file(file.name, file.text, options, console);
        })?;
        Ok(Self {
            warnings: Warnings::new(&overlay, options, console),
            overlay,
            given,
            builtin,
            by_kind,
            has_rule_files: args.rules.names_any(),
            met: Vec::new(),
            default_type,
            options: options.clone(),
        })
    }

    /// The built-in rules, and over them those of `--rules`.
    pub(crate) fn rules(&self) -> &RuleSet {
        &self.by_kind
    }

    /// The same for causes. They are compiled on each call, as most commands need none.
    pub(crate) fn cause_rules(&self) -> Result<CauseRules, Error> {
        Ok(self.by_kind.causes().clone())
    }

    /// Whether the conditions that were given can judge a kind that has no rule.
    pub(crate) fn has_rule_for_any_kind(&self) -> bool {
        self.given.is_some()
    }

    /// `object`, with the kind of `--kind` unless it states another.
    pub(crate) fn with_default_kind<'d>(&self, object: PlacedObject<'d>) -> PlacedObject<'d> {
        match self.default_type {
            Some(default)
                if object.kind().is_none_or(|kind| kind == default.kind)
                    && object.group().is_none_or(|group| group == default.group) =>
            {
                let typed = (*object)
                    .clone()
                    .with_default_type(default.api_version, default.kind);
                PlacedObject::new(typed, object.place)
            }
            _ => object,
        }
    }

    /// The verdict on an object, with the rule that gave it. An error says which object it is about.
    pub(crate) fn rule_and_verdict<'d>(
        &mut self,
        object: &PlacedObject<'d>,
        console: &mut Console,
    ) -> Result<(Rule, Verdict<'d>), Error> {
        let in_context = |error: Error| error.with_context(&object.to_string());
        let chosen = match self.meet(object, console).map_err(in_context)? {
            Some(index) => &mut self.met[index].chosen,
            None => match &mut self.given {
                Some(given) => given,
                None => return Err(in_context(self.no_rule(object))),
            },
        };
        let verdict = chosen.rule.verdict(object.document()).map_err(in_context)?;
        slips::check_slips(object, &chosen.rule, verdict.state(), console).map_err(in_context)?;
        chosen.review(object, &verdict, &self.overlay, console);
        Ok((chosen.rule.clone(), verdict))
    }

    /// The place of the object's kind in `met`, if it has a rule.
    fn meet(
        &mut self,
        object: &PlacedObject<'_>,
        console: &mut Console,
    ) -> Result<Option<usize>, Error> {
        let (Some(group), Some(kind)) = (object.group(), object.kind()) else {
            return Ok(None);
        };
        let is_met = |met: &MetKind| met.kind == kind && met.group == group;
        if let Some(index) = self.met.iter().position(is_met) {
            return Ok(Some(index));
        }
        let Some(base) = self.by_kind.get(group, kind) else {
            return Ok(None);
        };
        let rule = if self.overlay.is_empty() {
            base.clone()
        } else {
            self.warnings
                .meet(&self.overlay, group, kind, base, console);
            // Two conditions are a rule by themselves, without a built-in reason or message.
            let is_all_given = self.overlay.replaces_all() && !self.has_rule_files;
            self.overlay
                .rule(Some(base).filter(|_| !is_all_given), &self.options)?
        };
        self.met.push(MetKind {
            group: group.to_owned(),
            kind: kind.to_owned(),
            chosen: ChosenRule::new(rule, self.builtin.get(group, kind), &self.options)
                .with_hold_ups(HoldUps::of(group, kind)),
        });
        Ok(Some(self.met.len() - 1))
    }

    fn no_rule(&self, object: &PlacedObject<'_>) -> Error {
        let (group, kind) = (object.group(), object.kind());
        let help = if group.is_some() && kind.is_some() {
            NO_RULE_HELP
        } else {
            NO_KIND_HELP
        };
        let error = self
            .by_kind
            .rule_for(group, kind)
            .expect_err("the kind has no rule");
        error.with_help(help)
    }
}
