//! One health script in Argo CD's ConfigMap.

use std::fmt::Write;

use super::KindRule;
use crate::compiler::{Unit, types_of};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::verdict::message_naming;
use crate::options::Dialect;
use crate::part::Part;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::functions::Function;
use crate::syntax::types::Types;
use crate::tools::export::code::Code;
use crate::tools::export::lua::{self, Script};
use crate::tools::export::notes;

pub(super) const HEADER: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  labels:
    app.kubernetes.io/name: argocd-cm
    app.kubernetes.io/part-of: argocd
data:
";

/// A ConfigMap's key may be no longer.
const LONGEST_KEY: usize = 253;

/// Each is an argument of one call, and so takes one of Lua's registers.
const MOST_WITNESSES: usize = 8;

/// The variable for the object that made a condition hold.
const FOUND: &str = "found";

pub(super) fn entry(rule: &KindRule<'_>) -> Result<String> {
    let mut entry = format!("  {}: |\n", key(rule)?);
    for line in script(rule)?.lines() {
        let indent = if line.is_empty() { "" } else { "    " };
        let _ = writeln!(entry, "{indent}{line}");
    }
    Ok(entry)
}

fn key(rule: &KindRule<'_>) -> Result<String> {
    let key = match rule.group {
        "" => format!("resource.customizations.health.{}", rule.kind),
        group => format!("resource.customizations.health.{group}_{}", rule.kind),
    };
    // Argo CD splits the key at `_`.
    let is_plain = |name: &str| {
        name.chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '.')
    };
    if !is_plain(rule.group) || !is_plain(rule.kind) || key.len() > LONGEST_KEY {
        let message = format!("{} can't be part of a ConfigMap's key", rule.name());
        return Err(Error::new(ErrorKind::Untranslatable, message));
    }
    Ok(key)
}

fn script(rule: &KindRule<'_>) -> Result<String> {
    let script = Script::new(rule.record, &rule.budget);
    let message = rule.rule.units(Part::Message).next();
    let own_message = words(rule, &script, message, "message")?;
    let mut body = String::new();
    for (part, status) in [(Part::Failure, "Degraded"), (Part::Success, "Healthy")] {
        for (unit, source) in rule.rule.units(part).zip(rule.rule.sources(part)) {
            let outcome = Outcome {
                script: &script,
                status,
                own_message: own_message.as_ref(),
                last_message: source
                    .is_added()
                    .then(|| lua::string(&message_naming(source))),
            };
            body += &outcome.branches(rule, unit)?;
            rule.budget.spend(body.len())?;
        }
    }
    if body.contains(&format!("{FOUND} = ")) {
        body.insert_str(0, &format!("local {FOUND}\n"));
    }
    let progress = rule
        .progress
        .map(|text| Unit::of_part(Part::Message, text, Dialect::Jobcond));
    let message = match words(rule, &script, progress.as_ref(), "progress")? {
        Some(progress) => script.call("first_text", &[progress]),
        None => lua::string(""),
    };
    script.finish(&format!(
        r#"{body}return {{ status = "Progressing", message = {message} }}"#
    ))
}

/// The expression under the rule's `key`. One that Lua can't say is left out, as the states matter more.
fn words(
    rule: &KindRule<'_>,
    script: &Script<'_>,
    unit: Option<&Unit>,
    key: &str,
) -> Result<Option<Code>> {
    let Some(unit) = unit else {
        return Ok(None);
    };
    let leave_out =
        |error: &Error| rule.note([format!("its own `{key}` is left out: {}", error.message())]);
    Ok(script
        .value_of(&rule.parse(unit)?)
        .inspect_err(leave_out)
        .ok())
}

/// What the script returns if one of the rule's conditions holds.
struct Outcome<'a> {
    script: &'a Script<'a>,
    status: &'static str,
    /// The rule's own expression for the message.
    own_message: Option<&'a Code>,
    /// For a job that has none.
    last_message: Option<Code>,
}

impl Outcome<'_> {
    /// An `if` for the condition, or one for each alternative if they have messages of their own.
    fn branches(&self, rule: &KindRule<'_>, unit: &Unit) -> Result<String> {
        rule.spell(unit, &rule.parse(unit)?, |plain| {
            let alternatives = match &plain.kind {
                ExprKind::Or(all) if all.iter().any(|it| !witnesses(it).is_empty()) => all,
                _ => std::slice::from_ref(plain),
            };
            let mut branches = String::new();
            for alternative in alternatives {
                branches += &self.branch(alternative)?;
                rule.budget.spend(branches.len())?;
            }
            rule.note(notes::on_lua(plain, &branches));
            Ok(branches)
        })
    }

    fn branch(&self, condition: &Expr) -> Result<String> {
        let mut objects = Vec::new();
        for witness in witnesses(condition).into_iter().take(MOST_WITNESSES) {
            objects.push(self.object(witness)?);
        }
        let (status, message) = (self.status, self.message(!objects.is_empty()));
        let result = format!(r#"return {{ status = "{status}", message = {message} }}"#);
        if objects.is_empty() {
            let test = self.script.condition_of(condition)?.in_lines("  ");
            return Ok(format!("if {test} then\n  {result}\nend\n"));
        }
        let search = format!("{FOUND} = {}", lua::or(objects).in_lines("    "));
        if is_search(condition) {
            return Ok(format!(
                "{search}\nif {FOUND} ~= nil then\n  {result}\nend\n"
            ));
        }
        let test = self.script.condition_of(condition)?.in_lines("  ");
        Ok(format!("if {test} then\n  {search}\n  {result}\nend\n"))
    }

    fn message(&self, has_found: bool) -> Code {
        let get = |arguments: &[Code]| self.script.call("get", arguments);
        let message_key = lua::string("message");
        let mut texts: Vec<_> = self.own_message.cloned().into_iter().collect();
        if has_found {
            texts.push(get(&[Code::atom(FOUND), message_key.clone()]));
        }
        texts.push(get(&[
            Code::atom("obj"),
            lua::string("status"),
            message_key,
        ]));
        texts.extend(self.last_message.clone());
        self.script.call("first_text", &texts)
    }

    /// The object that makes `witness` hold.
    fn object(&self, witness: &Expr) -> Result<Code> {
        match witness.as_call() {
            Some(call) if call.function == Function::Any => self
                .script
                .first_passing(&call.arguments[0], &call.arguments[1]),
            _ => self.script.value_of(witness),
        }
    }
}

/// The parts of a plain condition that may hold by finding an object, in the order that counts.
fn witnesses(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::And(all) | ExprKind::Or(all) => all.iter().flat_map(witnesses).collect(),
        ExprKind::Call(call) if call.function == Function::Any => vec![condition],
        ExprKind::Call(call) if call.function == Function::If => Vec::new(),
        _ if types_of(condition).fits(Types::OBJECT) && condition.as_literal().is_none() => {
            vec![condition]
        }
        _ => Vec::new(),
    }
}

/// Whether it holds exactly when it finds something.
fn is_search(condition: &Expr) -> bool {
    let function = condition.as_call().map(|call| call.function);
    matches!(
        function,
        Some(Function::Any | Function::Condition | Function::ConditionOf)
    )
}
