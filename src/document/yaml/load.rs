//! Builds trees from the parser's events, within the limits.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, ScanError};

use super::tree::{MappingPair, Node, NodeContent, NodeIndex, ScalarTag, StoredNode, Style, Tree};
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
    let mut parser = Parser::new_from_str_with_options(source, options);
    let limits = *limits;
    let mut has_failed = false;
    std::iter::from_fn(move || {
        if has_failed {
            return None;
        }
        let next = limits
            .check_document_size(source.len())
            .and_then(|()| Loader::new(source, limits).document(&mut parser));
        has_failed = next.is_err();
        next.transpose()
    })
}

/// The parser's id for a node without an anchor.
const NO_ANCHOR: usize = 0;

/// What a node comes to once aliases are expanded.
#[derive(Clone, Copy)]
struct ExpandedSize {
    nodes: usize,
    depth: usize,
}

#[derive(Clone, Copy)]
struct LoadedNode {
    index: NodeIndex,
    size: ExpandedSize,
}

/// A sequence or a mapping whose end has yet to come.
struct OpenCollection {
    is_mapping: bool,
    anchor: usize,
    span: Range<usize>,
    /// A mapping's keys and values alternate.
    children: Vec<LoadedNode>,
}

/// Builds one document.
struct Loader<'y> {
    tree: Tree<'y>,
    limits: Limits,
    open: Vec<OpenCollection>,
    anchors: HashMap<usize, LoadedNode>,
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
            has_anchors: false,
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
                    let style = style_of(style);
                    // The parser writes an absent value as `~`.
                    let is_absent = span.is_empty() && style == Style::Plain;
                    let text = if is_absent { "".into() } else { value };
                    let is_empty_document =
                        text.is_empty() && style == Style::Plain && self.open.is_empty();
                    if is_empty_document {
                        continue;
                    }
                    let tag = tag_of(tag.as_deref(), &place, span.start);
                    // A long text weighs as much as the nodes that would fill its room.
                    let size = ExpandedSize {
                        nodes: 1 + text.len() / 64,
                        depth: 0,
                    };
                    self.store(
                        NodeContent::Scalar { text, style, tag },
                        span,
                        anchor_id,
                        size,
                    )
                }
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, span)?,
                Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                    self.check_depth(1, &span)?;
                    let is_mapping = matches!(event, Event::MappingStart { .. });
                    self.open.push(OpenCollection {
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
        let error = malformed(format!("invalid YAML: {}", error.info()), at..at);
        if self.tree.source.as_bytes().get(at) == Some(&b'*') {
            return error.with_help(
                "YAML takes a leading `*` for an alias: put a wildcard in single quotes, and likewise a redaction such as `***HIDDEN***`",
            );
        }
        error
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
        content: NodeContent<'y>,
        span: Range<usize>,
        anchor: usize,
        size: ExpandedSize,
    ) -> LoadedNode {
        let node = LoadedNode {
            index: self.tree.nodes.len(),
            size,
        };
        self.tree.nodes.push(StoredNode { content, span });
        if anchor != NO_ANCHOR {
            self.anchors.insert(anchor, node);
            self.tree.has_anchors = true;
        }
        node
    }

    fn alias(&mut self, anchor: usize, span: Range<usize>) -> Result<LoadedNode> {
        let node = *self
            .anchors
            .get(&anchor)
            .ok_or_else(|| malformed("this alias is inside its own anchor", span.clone()))?;
        self.check_depth(node.size.depth, &span)?;
        self.aliased_nodes = self.aliased_nodes.saturating_add(node.size.nodes);
        let most = self.limits.yaml_alias_nodes;
        if self.aliased_nodes > most {
            let message = format!(
                "the YAML aliases expand to more than {most} nodes (limit `yaml_alias_nodes`)"
            );
            return Err(Error::new(ErrorKind::Limit, message).at(span));
        }
        Ok(node)
    }

    fn close(&mut self, collection: OpenCollection) -> Result<LoadedNode> {
        let children = &collection.children;
        let mut size = ExpandedSize { nodes: 1, depth: 1 };
        for child in children {
            size.nodes = size.nodes.saturating_add(child.size.nodes);
            size.depth = size.depth.max(child.size.depth + 1);
        }
        let content = if collection.is_mapping {
            NodeContent::Mapping(self.pairs(children)?)
        } else {
            NodeContent::Sequence(children.iter().map(|child| child.index).collect())
        };
        Ok(self.store(content, collection.span, collection.anchor, size))
    }

    /// Pairs keys with values. As in Kubernetes, and unlike the YAML specification, a `<<` overrides
    /// the keys that stand before it.
    fn pairs(&self, children: &[LoadedNode]) -> Result<Vec<MappingPair>> {
        let mut members = Vec::new();
        let mut own_names = HashSet::new();
        for [key, value] in children.as_chunks().0 {
            let (key, value) = (self.tree.node(key.index), self.tree.node(value.index));
            let Some(name) = key.text() else {
                let error = malformed("a key must be a scalar", key.span());
                return Err(error
                    .with_help("if this is a template's `{{ ... }}`, render the template first"));
            };
            if key.is_merge_key() {
                for mapping in mappings_to_merge(value)? {
                    members.extend(mapping.members());
                }
            } else if own_names.insert(name) {
                members.push((key, value));
            } else {
                let message = format!(
                    "the key `{}` is already in this mapping",
                    abridged(name, 60)
                );
                return Err(malformed(message, key.span())
                    .with_help("if a new document starts here, put a line `---` before it"));
            }
        }
        Ok(last_of_each_key(members))
    }
}

fn style_of(style: ScalarStyle) -> Style {
    match style {
        ScalarStyle::Plain { .. } => Style::Plain,
        ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
        ScalarStyle::DoubleQuoted { .. } => Style::DoubleQuoted,
        _ => Style::Block,
    }
}

fn tag_of(
    tag: Option<&granit_parser::Tag>,
    place: &granit_parser::Span,
    text_start: usize,
) -> ScalarTag {
    let Some(tag) = tag else {
        return ScalarTag::None;
    };
    match tag.core_suffix() {
        Some("int" | "float" | "bool" | "null") => ScalarTag::Typed,
        Some(_) => ScalarTag::Text,
        None => {
            let start = place.tag_start().and_then(|marker| marker.byte_offset());
            ScalarTag::Local(start.unwrap_or(text_start)..text_start)
        }
    }
}

/// The mappings that the value of a `<<` names, the weakest first: of a list, the first counts most.
fn mappings_to_merge(value: Node<'_>) -> Result<Vec<Node<'_>>> {
    let nodes = if value.is_sequence() {
        value.items().rev().collect()
    } else {
        vec![value]
    };
    match nodes.iter().find(|node| !node.is_mapping()) {
        Some(other) => Err(malformed("`<<` merges only mappings", other.span())),
        None => Ok(nodes),
    }
}

fn last_of_each_key(members: Vec<(Node<'_>, Node<'_>)>) -> Vec<MappingPair> {
    let mut names = HashSet::new();
    let mut pairs = Vec::new();
    for (key, value) in members.into_iter().rev() {
        if names.insert(key.text()) {
            pairs.push(MappingPair {
                key: key.index,
                value: value.index,
            });
        }
    }
    pairs.reverse();
    pairs
}
