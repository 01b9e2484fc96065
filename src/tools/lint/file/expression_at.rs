//! Finds the expression at a cursor in a file, and what it will run on. A rule around it may be half-written.

use std::ops::Range;

use super::laid_rule::LaidKind;
use super::objects::{objects, pieces};
use super::recognise::is_rule_file;
use super::scan::split_byte_order_mark;
use super::{causes, names, rule_file, scalar_edit};
use crate::document::yaml::{self, Node};
use crate::kubernetes::causes::rules::rule::Each;
use crate::kubernetes::kinds::facts_file;
use crate::kubernetes::rule_file::{Expansion, Names, YamlField};
use crate::kubernetes::verdict::rule_file::{dialect_of, text_field};
use crate::options::Dialect;
use crate::tools::lint::argo::{has_placeholders, resource_templates};
use crate::tools::lint::halves::Half;
use crate::tools::lint::kind_name::{KindName, OwnedKindName};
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
    /// The outcome that it tests for, if it is a condition of a verdict.
    pub(crate) half: Option<Half>,
    names: Names<'y>,
    host: Host,
}

/// What runs an expression.
enum Host {
    Manifest(Target, Option<OwnedKindName>),
    Rule(Dialect, LaidKind),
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

    pub(crate) fn setting<'a>(&'a self, config: &'a LintConfig) -> Setting<'a> {
        match &self.host {
            Host::Manifest(target, kind) => Setting::of_manifest(config, *target, kind.as_ref()),
            Host::Rule(dialect, kind) => kind.setting(config, *dialect),
            Host::Cause(each) => Setting::of_cause(config, *each),
        }
    }

    /// Whether Argo or Helm has yet to fill in a part of it.
    pub(crate) fn has_placeholders(&self) -> bool {
        match self.host {
            Host::Manifest(Target::Argo, _) => has_placeholders(self.text()),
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

    pub(crate) fn replaced_by(&self, text: &str, dialect: Dialect) -> Option<Edit> {
        let span = match dialect {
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
    let (piece, cursor) = (&body[range.clone()], in_body - range.start);
    let trees = yaml::documents(piece, &config.options.limits).flatten();
    let tree = trees
        .take_while(|tree| tree.root().span().start <= cursor)
        .last()?;
    let mut finder = Finder {
        config,
        piece,
        piece_start: mark.len() + range.start,
        cursor,
        uses: Vec::new(),
    };
    if is_rule_file(tree.root()) {
        finder.search_rule_file(tree.root(), &Names::new(body.len()));
    } else {
        let stored = StoredTemplates::used_in(body, &config.options.limits);
        finder.search_objects(tree.root(), &stored);
    }
    ask(&finder.uses)
}

struct Finder<'y> {
    config: &'y LintConfig,
    piece: &'y str,
    piece_start: usize,
    /// Within the piece.
    cursor: usize,
    uses: Vec<WrittenExpression<'y>>,
}

/// A half-written `let` leaves the names around it.
fn names_within<'y>(outer: &Names<'y>, holder: Node<'y>) -> Names<'y> {
    outer.within(holder).unwrap_or_else(|_| outer.clone())
}

fn uses_definition(expansion: &Expansion<'_>, scalar: Node<'_>) -> bool {
    let mut definitions = expansion.uses.iter().map(|it| &it.definition);
    definitions.any(|it| it.scalar.span() == scalar.span() || uses_definition(it, scalar))
}

impl<'y> Finder<'y> {
    fn at_cursor(&self, fields: impl IntoIterator<Item = YamlField<'y>>) -> Option<YamlField<'y>> {
        let mut fields = fields.into_iter();
        fields.find(|it| it.value.has_cursor(self.cursor))
    }

    fn add(&mut self, field: YamlField<'y>, names: &Names<'y>, host: Host) {
        self.uses.push(WrittenExpression {
            piece: self.piece,
            piece_start: self.piece_start,
            scalar: field.value,
            half: field.part.and_then(Half::of),
            names: names.clone(),
            host,
        });
    }

    fn search_objects(&mut self, root: Node<'y>, stored: &StoredTemplates) {
        let (config, no_names) = (self.config, &Names::new(0));
        for object in objects(root) {
            if let Some(template) = stored.katib_template(object, &config.stored_templates) {
                for half in Half::BOTH {
                    if let Some(field) = self.at_cursor(template.condition_field(half)) {
                        let kind = template.job_kind();
                        self.add(field, no_names, Host::Manifest(Target::Katib, kind));
                    }
                }
            }
            for template in resource_templates(object)
                .ok()
                .flatten()
                .unwrap_or_default()
            {
                for half in Half::BOTH {
                    if let Some(field) = self.at_cursor(template.condition_field(half)) {
                        let kind = template.kind(&config.options.limits);
                        self.add(field, no_names, Host::Manifest(Target::Argo, kind));
                    }
                }
            }
        }
    }

    fn search_rule_file(&mut self, root: Node<'y>, no_names: &Names<'y>) {
        let of_document = names_within(no_names, root);
        let shared = self.at_cursor(names::definitions(root));
        for rule in root.items_of("rules") {
            let names = names_within(&of_document, rule);
            for written in rule_file::all_written(rule) {
                if let Some(field) = self.at_cursor(text_field(written))
                    && let (Ok(own), Ok(of_rule)) = (dialect_of(written.value), dialect_of(rule))
                    && let Some(part) = field.part
                {
                    let dialect = own.or(of_rule).unwrap_or_default().for_part(part);
                    self.add_in_rule(rule, field, dialect, &names);
                }
            }
            let facts = facts_file::expressions(rule);
            let users = rule_file::all_written(rule).chain(facts.iter().copied());
            let value = self.at_cursor(facts.iter().copied().chain(names::definitions(rule)));
            if let Some(field) = value.or_else(|| used_by(shared?, users, &names)) {
                self.add_in_rule(rule, field, Dialect::Jobcond, &names);
            }
        }
        for cause in root.items_of("causes") {
            let names = names_within(&of_document, cause);
            let fields = || causes::expression_fields(cause);
            let own = self.at_cursor(fields().chain(names::definitions(cause)));
            if let Some(field) = own.or_else(|| used_by(shared?, fields(), &names)) {
                let stated = cause.string_of("each");
                let each = Each::ALL.into_iter().find(|it| Some(it.name()) == stated);
                self.add(field, &names, Host::Cause(each.unwrap_or(Each::Object)));
            }
        }
        // Until something uses it, the first rule is the best guess.
        if let Some(field) = shared.filter(|_| self.uses.is_empty()) {
            let first = root.items_of("rules").next().unwrap_or(root);
            self.add_in_rule(first, field, Dialect::Jobcond, &of_document);
        }
    }

    fn add_in_rule(
        &mut self,
        rule: Node<'y>,
        field: YamlField<'y>,
        dialect: Dialect,
        names: &Names<'y>,
    ) {
        let written = KindName::new(
            rule.string_of("group").unwrap_or_default(),
            rule.string_of("kind").unwrap_or("*"),
        );
        let facts = facts_file::read(rule, names).ok();
        let facts = facts.filter(|facts| facts_file::check(rule, names, facts).is_ok());
        let kind = LaidKind::new(self.config, written, facts.unwrap_or_default());
        self.add(field, names, Host::Rule(dialect, kind));
    }
}

/// `definition`, if one of `users` uses it. One at the top runs on what the items that use it run on.
fn used_by<'y>(
    definition: YamlField<'y>,
    users: impl Iterator<Item = YamlField<'y>>,
    names: &Names<'y>,
) -> Option<YamlField<'y>> {
    let mut expansions = users.flat_map(|it| names.expand(it.value, Dialect::Jobcond));
    expansions
        .any(|it| uses_definition(&it, definition.value))
        .then_some(definition)
}
