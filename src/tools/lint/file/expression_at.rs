//! Finds the expression at a cursor in a file, and what it will run on. A rule around it may be half-written.

use std::ops::Range;

use super::field::YamlField;
use super::objects::{objects, pieces};
use super::recognise::is_rule_file;
use super::scan::{split_byte_order_mark, with_stored_kind};
use super::{rule_file, scalar_edit};
use crate::document::yaml::{self, Node};
use crate::kubernetes::causes::rules::rule::{Each, Field};
use crate::kubernetes::verdict::rule_file::dialect_of;
use crate::options::Dialect;
use crate::part::Part;
use crate::tools::lint::argo::{has_placeholders, resource_templates};
use crate::tools::lint::halves::Half;
use crate::tools::lint::katib::KatibTemplate;
use crate::tools::lint::kind_name::OwnedKindName;
use crate::tools::lint::manifest::{ManifestField, ManifestNode};
use crate::tools::lint::problem::Edit;
use crate::tools::lint::raw_text::{is_helm_template, trimmed_span};
use crate::tools::lint::rules::not_gjson::span_to_replace;
use crate::tools::lint::setting::{LintConfig, Setting};
use crate::tools::lint::stored_templates::StoredTemplates;
use crate::tools::lint::target::Target;

/// An expression in a file. Cursors and spans count within the whole file.
pub(crate) struct WrittenExpression<'y> {
    /// The part of the file that `scalar` was parsed from, and where that starts.
    piece: &'y str,
    piece_start: usize,
    scalar: Node<'y>,
    host: Host,
}

/// What runs an expression.
enum Host {
    Rule {
        part: Part,
        dialect: Dialect,
        target: Target,
        kind: Option<OwnedKindName>,
    },
    Cause(Each),
}

impl WrittenExpression<'_> {
    pub(crate) fn text(&self) -> &str {
        self.scalar.text().unwrap_or_default()
    }

    /// The outcome that it tests for, if it is a condition of a verdict.
    pub(crate) fn half(&self) -> Option<Half> {
        match self.host {
            Host::Rule { part, .. } => Half::of(part),
            Host::Cause(_) => None,
        }
    }

    pub(crate) fn setting<'a>(&'a self, config: &'a LintConfig) -> Setting<'a> {
        match &self.host {
            Host::Rule {
                dialect,
                target,
                kind,
                ..
            } => Setting::new(
                config,
                *dialect,
                *target,
                kind.as_ref().map(OwnedKindName::borrowed),
            ),
            Host::Cause(each) => Setting::of_cause(config, *each),
        }
    }

    /// Whether Argo or Helm has yet to fill in a part of it.
    pub(crate) fn has_placeholders(&self) -> bool {
        match self.host {
            Host::Rule {
                target: Target::Argo,
                ..
            } => has_placeholders(self.text()),
            Host::Rule { .. } | Host::Cause(_) => is_helm_template(self.text()),
        }
    }

    /// As [`Node::text_before`].
    pub(crate) fn text_before(&self, cursor: usize) -> Option<String> {
        self.scalar.text_before(cursor - self.piece_start)
    }

    /// Where in the text the character at `cursor` is.
    pub(crate) fn offset_of(&self, cursor: usize) -> Option<usize> {
        let before = self.text_before(cursor)?;
        let rest = &self.text()[before.trim_end().len()..];
        Some(self.text().len() - rest.trim_start().len())
    }

    /// Where a part of the text stands in the file.
    pub(crate) fn source_span(&self, part: Range<usize>) -> Range<usize> {
        self.in_file(self.scalar.source_span(part))
    }

    /// `text`, as it is written inside this scalar.
    pub(crate) fn escaped(&self, text: &str) -> String {
        scalar_edit::escaped(self.scalar, text)
    }

    pub(crate) fn replaced_by(&self, text: &str) -> Option<Edit> {
        let span = match self.host {
            Host::Rule {
                dialect: Dialect::Gjson,
                ..
            } => span_to_replace(self.text(), text),
            Host::Rule { .. } | Host::Cause(_) => trimmed_span(self.text()),
        };
        let whole = Edit {
            span: span.into(),
            replacement: text.to_owned(),
        };
        let mut edit = scalar_edit::in_file(self.piece, self.scalar, &whole)?;
        edit.span = self.in_file(edit.span);
        Some(edit)
    }

    fn in_file(&self, span: Range<usize>) -> Range<usize> {
        span.start + self.piece_start..span.end + self.piece_start
    }
}

/// What `ask` says of the expression at `cursor`, in the first of its uses.
pub(crate) fn with_expression_at<T>(
    config: &LintConfig,
    text: &str,
    cursor: usize,
    ask: impl Fn(&WrittenExpression<'_>) -> Option<T>,
) -> Option<T> {
    with_uses_at(config, text, cursor, |uses| ask(uses.first()?))
}

/// What `ask` says of the uses of the expression at `cursor`. An anchored one has another at each alias.
pub(crate) fn with_uses_at<T>(
    config: &LintConfig,
    text: &str,
    cursor: usize,
    ask: impl Fn(&[WrittenExpression<'_>]) -> Option<T>,
) -> Option<T> {
    let (mark, body) = split_byte_order_mark(text);
    let in_body = cursor.checked_sub(mark.len())?;
    let range = pieces(body).into_iter().find(|it| in_body <= it.end)?;
    let finder = Finder {
        config,
        stored: StoredTemplates::used_in(body, &config.options.limits),
        cursor: in_body - range.start,
    };
    let piece = &body[range.clone()];
    let trees = yaml::documents(piece, &config.options.limits).flatten();
    let tree = trees
        .take_while(|tree| tree.root().span().start <= finder.cursor)
        .last()?;
    let uses = finder.in_document(tree.root()).into_iter();
    let uses: Vec<_> = uses
        .map(|(scalar, host)| WrittenExpression {
            piece,
            piece_start: mark.len() + range.start,
            scalar,
            host,
        })
        .collect();
    ask(&uses)
}

struct Finder<'a> {
    config: &'a LintConfig,
    stored: StoredTemplates,
    cursor: usize,
}

type Use<'y> = (Node<'y>, Host);

impl Finder<'_> {
    fn is_in(&self, scalar: Node<'_>) -> bool {
        scalar.has_cursor(self.cursor)
    }

    fn in_document<'y>(&self, root: Node<'y>) -> Vec<Use<'y>> {
        let mut uses = Vec::new();
        if is_rule_file(root) {
            let items_of = |key| root.get(key).into_iter().flat_map(Node::items);
            uses.extend(items_of("rules").flat_map(|rule| self.in_rule(rule)));
            uses.extend(items_of("causes").filter_map(|cause| self.in_cause(cause)));
        } else {
            for object in objects(root) {
                uses.extend(self.in_katib(object));
                uses.extend(self.in_workflow(object));
            }
        }
        uses
    }

    fn in_conditions<'y>(
        &self,
        field_of: impl Fn(Half) -> Option<ManifestField<Node<'y>>>,
    ) -> impl Iterator<Item = (Node<'y>, Part)> {
        Half::BOTH.into_iter().filter_map(move |half| {
            let scalar = field_of(half)?.value;
            self.is_in(scalar).then_some((scalar, half.part()))
        })
    }

    fn in_katib<'y>(&self, object: Node<'y>) -> Vec<Use<'y>> {
        let Some(template) = KatibTemplate::of(object) else {
            return Vec::new();
        };
        let template = with_stored_kind(template, &self.stored, self.config);
        let host = |part| Host::Rule {
            part,
            dialect: Dialect::Gjson,
            target: Target::Katib,
            kind: template.job_kind(),
        };
        self.in_conditions(|half| template.condition_field(half))
            .map(|(scalar, part)| (scalar, host(part)))
            .collect()
    }

    fn in_workflow<'y>(&self, object: Node<'y>) -> Vec<Use<'y>> {
        let mut uses = Vec::new();
        let templates = resource_templates(object).ok().flatten();
        for template in templates.unwrap_or_default() {
            for (scalar, part) in self.in_conditions(|half| template.condition_field(half)) {
                let host = Host::Rule {
                    part,
                    dialect: Dialect::Argo,
                    target: Target::Argo,
                    kind: template.kind(&self.config.options.limits),
                };
                uses.push((scalar, host));
            }
        }
        uses
    }

    fn in_rule<'y>(&self, rule: Node<'y>) -> Vec<Use<'y>> {
        let fields = rule_file::written_fields(rule).into_iter();
        fields
            .filter_map(|field| self.in_rule_field(rule, field))
            .collect()
    }

    fn in_rule_field<'y>(&self, rule: Node<'y>, field: YamlField<'y>) -> Option<Use<'y>> {
        let scalar = rule_file::text_field(field)?.value;
        if !self.is_in(scalar) {
            return None;
        }
        let part = field.part?;
        let stated = dialect_of(field.value).ok()?.or(dialect_of(rule).ok()?);
        let dialect = stated.unwrap_or_default().for_part(part);
        let group = rule.string_of("group").unwrap_or_default();
        let host = Host::Rule {
            part,
            dialect,
            target: rule_file::target_for(self.config, dialect),
            kind: rule
                .string_of("kind")
                .map(|kind| OwnedKindName::new(group, kind)),
        };
        Some((scalar, host))
    }

    fn in_cause<'y>(&self, cause: Node<'y>) -> Option<Use<'y>> {
        let mut scalars = Field::ALL
            .into_iter()
            .filter_map(|field| cause.get(field.name()));
        let scalar = scalars.find(|&scalar| self.is_in(scalar))?;
        let stated = cause.string_of("each");
        let each = Each::ALL
            .into_iter()
            .find(|each| Some(each.name()) == stated);
        Some((scalar, Host::Cause(each.unwrap_or(Each::Object))))
    }
}
