//! The syntax tree. Chains of one operator and paths are flat, so only brackets add depth.

mod inspect;
mod operators;
mod span;

pub(crate) use operators::{Arithmetic, Comparison, SelectorOperator};
pub(crate) use span::Span;

use super::functions::Function;
use super::modifiers::Modifier;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Literal(Literal),
    Path(Path),
    Call(Call),
    /// It can be formatted, but never compiles, so no tool that compiles first will meet one.
    UnknownCall(Box<UnknownCall>),
    /// Parentheses.
    Group(Box<Expr>),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Coalesce(Vec<Expr>),
    /// Operators of one precedence, applied from the left.
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Compare(Comparison, Box<[Expr; 2]>),
    /// One of gjson's own tests, in a query.
    Test(Box<Test>),
    /// One term of an Argo selector.
    Requirement(Box<Requirement>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Literal {
    Null,
    Bool(bool),
    /// As written.
    Number(String),
    String(String),
    /// Text without quotes, on the right of a comparison in a query.
    Bare(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) function: Function,
    pub(crate) arguments: Vec<Expr>,
}

/// A call of a name that is no function.
#[derive(Clone, Debug)]
pub(crate) struct UnknownCall {
    pub(crate) name: String,
    pub(crate) name_span: Span,
    pub(crate) arguments: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub(crate) head: Head,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(crate) enum Head {
    /// The current value, left unsaid.
    Implicit,
    /// `@`
    Current,
    /// `$`
    Root,
    /// `..`
    Lines,
    /// A call or parentheses.
    Expr(Box<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) kind: StepKind,
    /// Whether `|` comes before it, rather than `.` or nothing.
    pub(crate) piped: bool,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StepKind {
    /// Without its escapes or quotes.
    Key(String),
    /// As written, escapes included.
    Wildcard(String),
    /// `#`
    Hash,
    Query {
        test: Box<Expr>,
        all: bool,
    },
    Modifier {
        modifier: Modifier,
        written: Box<WrittenModifier>,
    },
    /// `@dig:path`. The path is gjson text in both dialects.
    Dig(Box<Expr>),
    Array(Vec<Member>),
    Object(Vec<Member>),
    /// `!json`, without the marker.
    Literal(String),
}

// The parser keeps many of these on the stack for each level of nesting.
const _: () = assert!(size_of::<Expr>() <= 56 && size_of::<Step>() <= 64);

/// A modifier's text, to print it. What it does is in its [`Modifier`].
#[derive(Clone, Debug)]
pub(crate) struct WrittenModifier {
    pub(crate) name: String,
    pub(crate) argument: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) name: Option<String>,
    pub(crate) value: Expr,
}

/// `path`, `path op value` or `op value`.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub(crate) path: Option<Expr>,
    pub(crate) check: Option<TestComparison>,
}

#[derive(Clone, Debug)]
pub(crate) struct TestComparison {
    pub(crate) comparison: Comparison,
    pub(crate) value: Literal,
    pub(crate) value_span: Span,
}

/// Tests a field's text, whatever its type. That of null is empty.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    /// A path of plain keys.
    pub(crate) key: Expr,
    pub(crate) operator: SelectorOperator,
    /// None for a test of existence, one or more in a list, and otherwise one.
    pub(crate) values: Vec<SelectorValue>,
}

#[derive(Clone, Debug)]
pub(crate) struct SelectorValue {
    pub(crate) text: String,
    pub(crate) span: Span,
}

impl Expr {
    pub(crate) fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind, span }
    }

    pub(crate) fn path(head: Head, steps: Vec<Step>, span: Span) -> Self {
        Self::new(ExprKind::Path(Path { head, steps }), span)
    }

    /// The path whose keys are what is between the dots of `text`, which is at `span`.
    pub(super) fn dotted(text: &str, span: Span) -> Self {
        let steps = span.between_dots(text).map(|(key, span)| Step {
            kind: StepKind::Key(key.to_owned()),
            piped: false,
            span,
        });
        Self::path(Head::Implicit, steps.collect(), span)
    }
}

impl Requirement {
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|value| value.text.as_str())
    }

    /// The number after `>` or `<`.
    pub(crate) fn bound(&self) -> i64 {
        let bound = self.texts().next().and_then(|text| text.parse().ok());
        bound.expect("the parser takes only an integer there")
    }
}

impl Literal {
    /// The text that gjson's tests read it as.
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Null => "null",
            Self::Bool(true) => "true",
            Self::Bool(false) => "false",
            Self::Number(text) | Self::String(text) | Self::Bare(text) => text,
        }
    }

    pub(crate) fn to_json(&self) -> String {
        match self {
            Self::String(text) | Self::Bare(text) => crate::document::json::string::quoted(text),
            _ => self.text().to_owned(),
        }
    }
}

impl Member {
    /// Its key in an object: the given name, else the last key of its path, else `_`.
    pub(crate) fn key(&self) -> String {
        if let Some(name) = &self.name {
            return name.clone();
        }
        let last = self.value.as_path().and_then(|path| path.steps.last());
        match last.map(|step| &step.kind) {
            Some(StepKind::Key(name) | StepKind::Wildcard(name)) => name.clone(),
            Some(StepKind::Modifier { written, .. }) if written.argument.is_none() => {
                format!("@{}", written.name)
            }
            _ => "_".to_owned(),
        }
    }
}

impl Path {
    /// Its steps, if they are all plain keys.
    pub(crate) fn keys(&self) -> Option<Vec<&str>> {
        let keys = self.steps.iter().map(|step| match &step.kind {
            StepKind::Key(key) => Some(key.as_str()),
            _ => None,
        });
        keys.collect()
    }
}

impl StepKind {
    pub(crate) fn as_modifier(&self) -> Option<&Modifier> {
        match self {
            Self::Modifier { modifier, .. } => Some(modifier),
            _ => None,
        }
    }

    /// The expressions directly inside it, in the order they are written.
    pub(crate) fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Query { test: inner, .. } | Self::Dig(inner) => vec![inner],
            Self::Array(members) | Self::Object(members) => {
                members.iter().map(|member| &member.value).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether it is a key, with or without wildcards.
    pub(crate) fn is_key(&self) -> bool {
        matches!(self, Self::Key(_) | Self::Wildcard(_))
    }

    /// Whether the steps that follow after a `.` apply to each element or match.
    pub(crate) fn maps(&self) -> bool {
        matches!(self, Self::Hash | Self::Query { .. })
    }
}
