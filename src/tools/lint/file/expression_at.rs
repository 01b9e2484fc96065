//! Finds the expression at a cursor in a file, and what it will run on. A rule around it may be half-written.

use std::ops::Range;

use super::field::YamlField;
use super::laid_rule::LaidKind;
use super::objects::{objects, pieces};
use super::recognise::is_rule_file;
use super::scan::{split_byte_order_mark, with_stored_kind};
use super::{causes, names, rule_file, scalar_edit};
use crate::document::yaml::{self, Node};
use crate::kubernetes::causes::rules::rule::Each;
use crate::kubernetes::kinds::facts_file;
use crate::kubernetes::rule_file::{Expansion, Names};
use crate::kubernetes::verdict::rule_file::dialect_of;
use crate::options::Dialect;
use crate::part::Part;
use crate::tools::lint::argo::{has_placeholders, resource_templates};
use crate::tools::lint::halves::Half;
use crate::tools::lint::katib::KatibTemplate;
use crate::tools::lint::kind_name::{KindName, OwnedKindName};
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
    names: Names<'y>,
    host: Host,
}

/// What runs an expression.
enum Host {
    Manifest {
        part: Part,
        target: Target,
        kind: Option<OwnedKindName>,
    },
    Rule {
        /// `None` for a name's definition, and for such keys as `times`.
        part: Option<Part>,
        dialect: Dialect,
        kind: LaidKind,
    },
    Cause(Each),
}

impl<'y> WrittenExpression<'y> {
    pub(crate) fn text(&self) -> &str {
        self.scalar.text().unwrap_or_default()
    }

    /// With its names written out, as the default dialect reads it. `None` if one of them is at fault.
    pub(crate) fn expansion(&self) -> Option<Expansion<'y>> {
        self.names.expand(self.scalar, Dialect::Jobcond).ok()
    }

    /// Each name that it could use, with its definition.
    pub(crate) fn names(&self) -> impl Iterator<Item = (&'y str, &'y str)> {
        let others = self
            .names
            .definitions()
            .filter(|(_, it)| it.span() != self.scalar.span());
        others.filter_map(|(key, scalar)| Some((key.text()?, scalar.text()?)))
    }

    /// The outcome that it tests for, if it is a condition of a verdict.
    pub(crate) fn half(&self) -> Option<Half> {
        match self.host {
            Host::Manifest { part, .. } => Half::of(part),
            Host::Rule { part, .. } => Half::of(part?),
            Host::Cause(_) => None,
        }
    }

    fn dialect(&self) -> Dialect {
        match self.host {
            Host::Manifest { target, .. } => target.dialect().unwrap_or_default(),
            Host::Rule { dialect, .. } => dialect,
            Host::Cause(_) => Dialect::Jobcond,
        }
    }

    pub(crate) fn setting<'a>(&'a self, config: &'a LintConfig) -> Setting<'a> {
        match &self.host {
            Host::Manifest { target, kind, .. } => {
                let kind = kind.as_ref().map(OwnedKindName::borrowed);
                Setting::new(config, self.dialect(), *target, kind)
            }
            Host::Rule { dialect, kind, .. } => kind.setting(config, *dialect),
            Host::Cause(each) => Setting::of_cause(config, *each),
        }
    }

    /// Whether Argo or Helm has yet to fill in a part of it.
    pub(crate) fn has_placeholders(&self) -> bool {
        match self.host {
            Host::Manifest {
                target: Target::Argo,
                ..
            } => has_placeholders(self.text()),
            _ => is_helm_template(self.text()),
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
        let span = match self.dialect() {
            Dialect::Gjson => span_to_replace(self.text(), text),
            Dialect::Jobcond | Dialect::Argo => trimmed_span(self.text()),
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
        file_len: body.len(),
    };
    let piece = &body[range.clone()];
    let trees = yaml::documents(piece, &config.options.limits).flatten();
    let tree = trees
        .take_while(|tree| tree.root().span().start <= finder.cursor)
        .last()?;
    let uses = finder.in_document(tree.root()).into_iter();
    let uses: Vec<_> = uses
        .map(
            |Use {
                 scalar,
                 names,
                 host,
             }| WrittenExpression {
                piece,
                piece_start: mark.len() + range.start,
                scalar,
                names,
                host,
            },
        )
        .collect();
    ask(&uses)
}

struct Finder<'a> {
    config: &'a LintConfig,
    stored: StoredTemplates,
    cursor: usize,
    file_len: usize,
}

struct Use<'y> {
    scalar: Node<'y>,
    names: Names<'y>,
    host: Host,
}

impl<'y> Use<'y> {
    fn in_manifest(
        scalar: Node<'y>,
        part: Part,
        target: Target,
        kind: Option<OwnedKindName>,
    ) -> Self {
        Self {
            scalar,
            names: Names::new(0),
            host: Host::Manifest { part, target, kind },
        }
    }
}

/// A half-written `let` leaves the names around it.
fn names_within<'y>(outer: &Names<'y>, holder: Node<'y>) -> Names<'y> {
    outer.within(holder).unwrap_or_else(|_| outer.clone())
}

fn uses_definition(expansion: &Expansion<'_>, scalar: Node<'_>) -> bool {
    let mut definitions = expansion.uses.iter().map(|it| &it.definition);
    definitions.any(|it| it.scalar.span() == scalar.span() || uses_definition(it, scalar))
}

impl Finder<'_> {
    fn is_in(&self, scalar: Node<'_>) -> bool {
        scalar.has_cursor(self.cursor)
    }

    fn in_document<'y>(&self, root: Node<'y>) -> Vec<Use<'y>> {
        let mut uses = Vec::new();
        if is_rule_file(root) {
            uses = self.in_rule_file(root);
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
        self.in_conditions(|half| template.condition_field(half))
            .map(|(scalar, part)| {
                Use::in_manifest(scalar, part, Target::Katib, template.job_kind())
            })
            .collect()
    }

    fn in_workflow<'y>(&self, object: Node<'y>) -> Vec<Use<'y>> {
        let mut uses = Vec::new();
        let templates = resource_templates(object).ok().flatten();
        for template in templates.unwrap_or_default() {
            for (scalar, part) in self.in_conditions(|half| template.condition_field(half)) {
                let kind = template.kind(&self.config.options.limits);
                uses.push(Use::in_manifest(scalar, part, Target::Argo, kind));
            }
        }
        uses
    }

    fn in_rule_file<'y>(&self, root: Node<'y>) -> Vec<Use<'y>> {
        let of_document = names_within(&Names::new(self.file_len), root);
        let shared = self.in_definition(root);
        let items_of = |key| root.get(key).into_iter().flat_map(Node::items);
        // A definition at the top runs on what the items that use it run on.
        let definition_for = |item: Node<'y>, names: &Names<'y>, fields: &[YamlField<'y>]| {
            let is_user = |&definition: &Node<'y>| {
                let mut expansions = fields
                    .iter()
                    .flat_map(|it| names.expand(it.value, Dialect::Jobcond));
                expansions.any(|it| uses_definition(&it, definition))
            };
            self.in_definition(item).or(shared.filter(is_user))
        };

        let mut uses = Vec::new();
        for rule in items_of("rules") {
            let names = names_within(&of_document, rule);
            let facts = rule_file::fact_fields(rule);
            let written = rule_file::written_fields(rule);
            let here = written
                .iter()
                .filter_map(|&field| self.in_rule_field(rule, field, &names));
            uses.extend(here);
            let value = facts.iter().map(|it| it.value).find(|&it| self.is_in(it));
            let value = value.or_else(|| definition_for(rule, &names, &[written, facts].concat()));
            uses.extend(value.map(|it| self.in_rule(rule, it, None, Dialect::Jobcond, &names)));
        }
        for cause in items_of("causes") {
            let names = names_within(&of_document, cause);
            let fields: Vec<_> = causes::expression_fields(cause).collect();
            let scalar = fields.iter().map(|it| it.value).find(|&it| self.is_in(it));
            if let Some(scalar) = scalar.or_else(|| definition_for(cause, &names, &fields)) {
                let stated = cause.string_of("each");
                let each = Each::ALL.into_iter().find(|it| Some(it.name()) == stated);
                let host = Host::Cause(each.unwrap_or(Each::Object));
                uses.push(Use {
                    scalar,
                    names,
                    host,
                });
            }
        }
        // Until something uses it, the first rule is the best guess.
        if let Some(scalar) = shared.filter(|_| uses.is_empty()) {
            let first = items_of("rules").next().unwrap_or(root);
            uses.push(self.in_rule(first, scalar, None, Dialect::Jobcond, &of_document));
        }
        uses
    }

    fn in_definition<'y>(&self, holder: Node<'y>) -> Option<Node<'y>> {
        names::definitions(holder)
            .map(|it| it.value)
            .find(|&it| self.is_in(it))
    }

    fn in_rule_field<'y>(
        &self,
        rule: Node<'y>,
        field: YamlField<'y>,
        names: &Names<'y>,
    ) -> Option<Use<'y>> {
        let scalar = rule_file::text_field(field)?.value;
        if !self.is_in(scalar) {
            return None;
        }
        let stated = dialect_of(field.value).ok()?.or(dialect_of(rule).ok()?);
        let dialect = stated.unwrap_or_default().for_part(field.part?);
        Some(self.in_rule(rule, scalar, field.part, dialect, names))
    }

    fn in_rule<'y>(
        &self,
        rule: Node<'y>,
        scalar: Node<'y>,
        part: Option<Part>,
        dialect: Dialect,
        names: &Names<'y>,
    ) -> Use<'y> {
        let facts = facts_file::read(rule, names).ok();
        let facts = facts.filter(|facts| facts_file::check(rule, names, facts).is_ok());
        let written = KindName::new(
            rule.string_of("group").unwrap_or_default(),
            rule.string_of("kind").unwrap_or("*"),
        );
        let kind = LaidKind::new(self.config, written, facts.unwrap_or_default());
        Use {
            scalar,
            names: names.clone(),
            host: Host::Rule {
                part,
                dialect,
                kind,
            },
        }
    }
}
