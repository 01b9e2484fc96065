//! Picks the rule for each object from `--success`, `--failure`, `--rules` and the built-in rules.

use std::path::PathBuf;

use jobcond::objects::{self, Slip};
use jobcond::stream::Format;
use jobcond::{Error, ErrorKind, Options, Rule, RuleBuilder, RuleSet, State, Verdict};

use super::input::{self, PlacedObject};
use super::lint::Warnings;
use super::output::Console;

const NO_RULE_HELP: &str = "pass `--success EXPR` and `--failure EXPR`, or `--rules FILE`; \
    `jobcond rules` shows the built-in ones";

#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
pub(super) struct JudgeArgs {
    /// The condition for success, in place of that half of the kind's rule
    #[arg(long, value_name = "EXPR")]
    pub(super) success: Option<String>,

    /// The condition for failure, in place of that half of the kind's rule
    #[arg(long, value_name = "EXPR")]
    pub(super) failure: Option<String>,

    /// A rule file, whose rules override the built-in ones; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(super) rules: Vec<PathBuf>,
}

impl JudgeArgs {
    /// Compiles `base` with the given conditions in place of its own.
    fn lay_over(&self, base: RuleBuilder, options: &Options) -> Result<Rule, Error> {
        let mut builder = base.options(options.clone());
        if let Some(success) = &self.success {
            builder = builder.success(success);
        }
        if let Some(failure) = &self.failure {
            builder = builder.failure(failure);
        }
        builder.build()
    }
}

/// The built-in rules, overridden by those of each file in turn.
pub(super) fn load_rules(files: &[PathBuf], options: &Options) -> Result<RuleSet, Error> {
    load_each(files, options, |_, _| {})
}

/// As [`load_rules`], and shows `loaded` the name and text of each file.
fn load_each(
    files: &[PathBuf],
    options: &Options,
    mut loaded: impl FnMut(&str, &str),
) -> Result<RuleSet, Error> {
    let mut rules = RuleSet::builtin_with(options)?;
    for file in files {
        let text = input::read_text(file, options.get_limits())?;
        let name = file.display().to_string();
        rules.merge(RuleSet::from_yaml(&text, options).map_err(|error| error.with_origin(&name))?);
        loaded(&name, &text);
    }
    Ok(rules)
}

pub(super) struct Judge {
    args: JudgeArgs,
    /// The conditions from the command line, as a rule by themselves.
    given: Option<Rule>,
    by_kind: RuleSet,
    /// The rules of the kinds seen so far, with a lone given condition laid over each.
    combined: RuleSet,
    options: Options,
    warnings: Warnings,
}

impl Judge {
    pub(super) fn new(
        args: &JudgeArgs,
        options: &Options,
        console: &mut Console,
    ) -> Result<Self, Error> {
        let given = if args.success.is_some() || args.failure.is_some() {
            Some(args.lay_over(Rule::builder(), options)?)
        } else {
            None
        };
        let is_complete = args.success.is_some() && args.failure.is_some() && args.rules.is_empty();
        let by_kind = if is_complete {
            RuleSet::new()
        } else {
            load_each(&args.rules, options, |name, text| {
                Warnings::rule_file(name, text, options, console);
            })?
        };
        let warnings = Warnings::new(args.success.clone(), args.failure.clone(), options, console);
        Ok(Self {
            args: args.clone(),
            given,
            by_kind,
            combined: RuleSet::new(),
            options: options.clone(),
            warnings,
        })
    }

    pub(super) fn rule(&mut self, group: Option<&str>, kind: Option<&str>) -> Result<Rule, Error> {
        let Some(given) = &self.given else {
            let rule = self.by_kind.rule_for(group, kind);
            return rule.cloned().map_err(|error| error.with_help(NO_RULE_HELP));
        };
        let (Some(group), Some(kind)) = (group, kind) else {
            return Ok(given.clone());
        };
        if let Some(known) = self.combined.get(group, kind) {
            return Ok(known.clone());
        }
        let Some(base) = self.by_kind.get(group, kind) else {
            return Ok(given.clone());
        };
        let rule = self.args.lay_over(base.to_builder(), &self.options)?;
        self.combined.insert(group, kind, rule.clone());
        Ok(rule)
    }

    /// The verdict on an object, with the rule that gave it. An error says which object it is about.
    pub(super) fn rule_and_verdict<'d>(
        &mut self,
        object: &PlacedObject<'d>,
        console: &mut Console,
    ) -> Result<(Rule, Verdict<'d>), Error> {
        if let (Some(group), Some(kind)) = (object.group(), object.kind()) {
            self.warnings.meet(group, kind, console);
        }
        let in_context = |error: Error| error.with_context(&object.to_string());
        let rule = self
            .rule(object.group(), object.kind())
            .map_err(in_context)?;
        let verdict = rule.verdict(object.document()).map_err(in_context)?;
        check_slips(object, &rule, verdict.state(), console).map_err(in_context)?;
        Ok((rule, verdict))
    }
}

/// Refuses YAML, which people write by hand, if a slip changes its verdict `state`. JSON may come
/// from a kind whose way it is, so it only gets a warning.
fn check_slips(
    object: &PlacedObject<'_>,
    rule: &Rule,
    state: State,
    console: &mut Console,
) -> Result<(), Error> {
    let format = object.place.format;
    if let Some(error) = objects::stray_kubectl_error(object, format) {
        return Err(error);
    }
    if state == State::Failed {
        return Ok(());
    }
    let Some(slip) = Slip::find(object, format) else {
        return Ok(());
    };
    let meant_state = match rule.verdict(&slip.mended()) {
        Ok(verdict) if verdict.state() != state => verdict.state(),
        _ => return Ok(()),
    };
    let message = format!(
        "{}; as {} it would mean {meant_state}",
        slip.message(),
        slip.meant()
    );
    if format == Format::Yaml {
        return Err(Error::new(ErrorKind::Document, message).with_help(slip.help()));
    }
    console.warn(&format!("{object}: {message}"));
    Ok(())
}
