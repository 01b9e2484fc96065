//! Builds trees from the parser's events, within the limits.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, ScanError};

use super::{Content, Stored, Style, Tag, Tree};
use crate::document::json;
use crate::error::{Error, ErrorKind, Result};
use crate::options::Limits;
use crate::text::abridged;

/// The documents of `source` that aren't empty. An error, whose span is in `source`, is the last item.
pub(crate) fn documents<'y>(
    source: &'y str,
    limits: &Limits,
) -> impl Iterator<Item = Result<Tree<'y>>> + use<'y> {
    let mut options = granit_parser::Options::default();
    options.set_emit_comments(false);
    // The loader counts the depth itself, aliases included.
    options.flow_nesting_limit = limits.document_depth.saturating_add(1);
    options.block_nesting_limit = limits.document_depth.saturating_add(1);
    options.block_scalar_eof_without_line_feed = true;
    let (mut parser, limits) = (
        Some(Parser::new_from_str_with_options(source, options)),
        *limits,
    );
    std::iter::from_fn(move || {
        let events = parser.as_mut()?;
        let next = json::check_size(source.len(), &limits)
            .and_then(|()| Loader::new(source, limits).document(events));
        parser.take_if(|_| next.is_err());
        next.transpose()
    })
}

/// A node with what it comes to once aliases are expanded.
#[derive(Clone, Copy)]
struct Measured {
    index: usize,
    nodes: usize,
    depth: usize,
}

struct Open {
    is_mapping: bool,
    anchor: usize,
    span: Range<usize>,
    children: Vec<Measured>,
}

struct Loader<'y> {
    tree: Tree<'y>,
    limits: Limits,
    open: Vec<Open>,
    anchors: HashMap<usize, Measured>,
    aliased_nodes: usize,
}

fn malformed(message: impl Into<String>, span: Range<usize>) -> Error {
    Error::new(ErrorKind::Document, message).at(span)
}

impl<'y> Loader<'y> {
    fn new(source: &'y str, limits: Limits) -> Self {
        let tree = Tree {
            source,
            nodes: Vec::new(),
            root: 0,
        };
        Self {
            tree,
            limits,
            open: Vec::new(),
            anchors: HashMap::new(),
            aliased_nodes: 0,
        }
    }

    fn document(
        mut self,
        events: impl Iterator<Item = Result<(Event<'y>, granit_parser::Span), ScanError>>,
    ) -> Result<Option<Tree<'y>>> {
        for event in events {
            let (event, place) = event.map_err(|error| self.scan_error(&error))?;
            let span = place.byte_range().unwrap_or_default();
            let node = match event {
                Event::Scalar {
                    value,
                    style,
                    anchor_id,
                    tag,
                    ..
                } => {
                    let style = match style {
                        ScalarStyle::Plain { .. } => Style::Plain,
                        ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
                        ScalarStyle::DoubleQuoted { .. } => Style::DoubleQuoted,
                        _ => Style::Block,
                    };
                    // The parser writes an absent value as `~`.
                    let text = if span.is_empty() && style == Style::Plain {
                        "".into()
                    } else {
                        value
                    };
                    if text.is_empty() && style == Style::Plain && self.open.is_empty() {
                        continue;
                    }
                    let tag = match tag.as_deref().map(granit_parser::Tag::core_suffix) {
                        None => Tag::None,
                        Some(Some("int" | "float" | "bool" | "null")) => Tag::Typed,
                        Some(Some(_)) => Tag::Text,
                        Some(None) => Tag::Local(
                            place
                                .tag_start()
                                .and_then(|tag| tag.byte_offset())
                                .unwrap_or(span.start)..span.start,
                        ),
                    };
                    // A long text weighs as much as the nodes that would fill its room.
                    let nodes = 1 + text.len() / 64;
                    self.store(
                        Content::Scalar { text, style, tag },
                        span,
                        anchor_id,
                        (nodes, 0),
                    )
                }
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, span)?,
                Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                    self.check_depth(1, &span)?;
                    let is_mapping = matches!(event, Event::MappingStart { .. });
                    self.open.push(Open {
                        is_mapping,
                        anchor: anchor_id,
                        span,
                        children: Vec::new(),
                    });
                    continue;
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => match self.open.pop() {
                    Some(collection) => self.close(collection)?,
                    None => continue,
                },
                Event::DocumentEnd { .. } if !self.tree.nodes.is_empty() => {
                    return Ok(Some(self.tree));
                }
                _ => continue,
            };
            match self.open.last_mut() {
                Some(parent) => parent.children.push(node),
                None => self.tree.root = node.index,
            }
        }
        Ok(None)
    }

    fn scan_error(&self, error: &ScanError) -> Error {
        let at = error
            .marker()
            .byte_offset()
            .unwrap_or(0)
            .min(self.tree.source.len());
        if matches!(
            error.kind(),
            granit_parser::ErrorKind::RecursionLimitExceeded
        ) {
            return json::too_deep(self.limits.document_depth).at(at..at);
        }
        malformed(format!("invalid YAML: {}", error.info()), at..at)
    }

    fn check_depth(&self, added: usize, span: &Range<usize>) -> Result<()> {
        let most = self.limits.document_depth;
        if self.open.len() + added > most {
            Err(json::too_deep(most).at(span.clone()))
        } else {
            Ok(())
        }
    }

    fn store(
        &mut self,
        content: Content<'y>,
        span: Range<usize>,
        anchor: usize,
        (nodes, depth): (usize, usize),
    ) -> Measured {
        let node = Measured {
            index: self.tree.nodes.len(),
            nodes,
            depth,
        };
        self.tree.nodes.push(Stored { content, span });
        if anchor != 0 {
            self.anchors.insert(anchor, node);
        }
        node
    }

    fn alias(&mut self, anchor: usize, span: Range<usize>) -> Result<Measured> {
        let node = *self
            .anchors
            .get(&anchor)
            .ok_or_else(|| malformed("this alias is inside its own anchor", span.clone()))?;
        self.check_depth(node.depth, &span)?;
        self.aliased_nodes = self.aliased_nodes.saturating_add(node.nodes);
        let most = self.limits.yaml_alias_nodes;
        if self.aliased_nodes > most {
            let message = format!(
                "the YAML aliases expand to more than {most} nodes (limit `yaml_alias_nodes`)"
            );
            return Err(Error::new(ErrorKind::Limit, message).at(span));
        }
        Ok(node)
    }

    fn close(
        &mut self,
        Open {
            is_mapping,
            anchor,
            span,
            children,
        }: Open,
    ) -> Result<Measured> {
        let nodes = children
            .iter()
            .fold(1, |nodes: usize, child| nodes.saturating_add(child.nodes));
        let depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
        let content = match is_mapping {
            true => Content::Mapping(self.members(&children)?),
            false => Content::Sequence(children.iter().map(|child| child.index).collect()),
        };
        Ok(self.store(content, span, anchor, (nodes, depth)))
    }

    /// Pairs keys with values. As in Kubernetes, and unlike the YAML specification, a `<<` overrides
    /// the keys that stand before it.
    fn members(&self, children: &[Measured]) -> Result<Vec<(usize, usize)>> {
        let node = |index| super::Node {
            tree: &self.tree,
            index,
        };
        let (mut members, mut own) = (Vec::new(), HashSet::new());
        for pair in children.chunks_exact(2) {
            let (key, value) = (node(pair[0].index), node(pair[1].index));
            let Some(name) = key.text() else {
                let error = malformed("a key must be a scalar", key.span());
                return Err(error
                    .with_help("if this is a template's `{{ ... }}`, render the template first"));
            };
            if name == "<<" && key.style() == Some(Style::Plain) {
                // Of a list of mappings, the first counts most.
                for mapping in value
                    .items()
                    .rev()
                    .chain((!value.is_sequence()).then_some(value))
                {
                    if !mapping.is_mapping() {
                        return Err(malformed("`<<` merges only mappings", mapping.span()));
                    }
                    members.extend(mapping.members());
                }
            } else if own.insert(name) {
                members.push((key, value));
            } else {
                let error = malformed(
                    format!(
                        "the key `{}` is already in this mapping",
                        abridged(name, 60)
                    ),
                    key.span(),
                );
                return Err(
                    error.with_help("if a new document starts here, put a line `---` before it")
                );
            }
        }
        let mut names = HashSet::new();
        let last_of_each = members
            .into_iter()
            .rev()
            .filter(|(key, _)| names.insert(key.text()));
        let mut members: Vec<_> = last_of_each
            .map(|(key, value)| (key.index, value.index))
            .collect();
        members.reverse();
        Ok(members)
    }
}
