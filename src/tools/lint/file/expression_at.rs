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

/// What `ask` says of the expression at `cursor`.
pub(crate) fn with_expression_at<T>(
    config: &LintConfig,
    text: &str,
    cursor: usize,
    ask: impl Fn(&WrittenExpression<'_>) -> Option<T>,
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
    let (scalar, host) = finder.in_document(tree.root())?;
    ask(&WrittenExpression {
        piece,
        piece_start: mark.len() + range.start,
        scalar,
        host,
    })
}

struct Finder<'a> {
    config: &'a LintConfig,
    stored: StoredTemplates,
    cursor: usize,
}

type Found<'y> = Option<(Node<'y>, Host)>;

impl Finder<'_> {
    fn is_in(&self, scalar: Node<'_>) -> bool {
        scalar.has_cursor(self.cursor)
    }

    fn in_document<'y>(&self, root: Node<'y>) -> Found<'y> {
        if !is_rule_file(root) {
            let mut objects = objects(root);
            return objects.find_map(|it| self.in_katib(it).or_else(|| self.in_workflow(it)));
        }
        let items_of = |key| root.get(key).into_iter().flat_map(Node::items);
        let in_rules = items_of("rules").find_map(|rule| self.in_rule(rule));
        in_rules.or_else(|| items_of("causes").find_map(|cause| self.in_cause(cause)))
    }

    fn in_conditions<'y>(
        &self,
        field_of: impl Fn(Half) -> Option<ManifestField<Node<'y>>>,
    ) -> Option<(Node<'y>, Part)> {
        Half::BOTH.into_iter().find_map(|half| {
            let scalar = field_of(half)?.value;
            self.is_in(scalar).then_some((scalar, half.part()))
        })
    }

    fn in_katib<'y>(&self, object: Node<'y>) -> Found<'y> {
        let template = KatibTemplate::of(object)?;
        let (scalar, part) = self.in_conditions(|half| template.condition_field(half))?;
        let host = Host::Rule {
            part,
            dialect: Dialect::Gjson,
            target: Target::Katib,
            kind: with_stored_kind(template, &self.stored, self.config).job_kind(),
        };
        Some((scalar, host))
    }

    fn in_workflow<'y>(&self, object: Node<'y>) -> Found<'y> {
        let templates = resource_templates(object).ok()??;
        templates.iter().find_map(|template| {
            let (scalar, part) = self.in_conditions(|half| template.condition_field(half))?;
            let host = Host::Rule {
                part,
                dialect: Dialect::Argo,
                target: Target::Argo,
                kind: template.kind(&self.config.options.limits),
            };
            Some((scalar, host))
        })
    }

    fn in_rule<'y>(&self, rule: Node<'y>) -> Found<'y> {
        let is_here = |field: &YamlField<'y>| {
            rule_file::text_field(*field).is_some_and(|text| self.is_in(text.value))
        };
        let field = rule_file::written_fields(rule).into_iter().find(is_here)?;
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
        Some((rule_file::text_field(field)?.value, host))
    }

    fn in_cause<'y>(&self, cause: Node<'y>) -> Found<'y> {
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
