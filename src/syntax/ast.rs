//! The syntax tree. Chains of one operator and paths are flat, so only brackets add depth.

use std::fmt;
use std::ops::Range;

use super::functions::Function;
use super::modifiers::Modifier;

/// Bytes of the expression's text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    pub(crate) fn end(self) -> usize {
        self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end.max(self.start),
        }
    }

    pub(crate) fn text(self, source: &str) -> &str {
        &source[Range::from(self)]
    }
}

impl From<Span> for Range<usize> {
    fn from(span: Span) -> Self {
        span.start()..span.end()
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.start, self.end)
    }
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SelectorOperator {
    Exists,
    DoesNotExist,
    Equal,
    NotEqual,
    In,
    NotIn,
    Greater,
    Less,
}

impl SelectorOperator {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Exists => "",
            Self::DoesNotExist => "!",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::In => "in",
            Self::NotIn => "notin",
            Self::Greater => ">",
            Self::Less => "<",
        }
    }

    /// Whether it is the opposite of another, and so holds on a missing field.
    pub(crate) fn is_negation(self) -> bool {
        matches!(self, Self::DoesNotExist | Self::NotEqual | Self::NotIn)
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Like,
    NotLike,
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Comparison {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Like => "%",
            Self::NotLike => "!%",
            Self::In => "in",
            Self::NotIn => "not in",
        }
    }

    pub(crate) fn is_membership(self) -> bool {
        matches!(self, Self::In | Self::NotIn)
    }

    pub(crate) fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub(crate) fn is_pattern(self) -> bool {
        matches!(self, Self::Like | Self::NotLike)
    }

    pub(crate) fn is_order(self) -> bool {
        matches!(
            self,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual
        )
    }

    /// The comparison that says the same with its sides swapped.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            other => other,
        }
    }

    /// Whether an order between the two sides satisfies this. False for patterns and membership.
    pub(crate) fn accepts(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            Self::Like | Self::NotLike | Self::In | Self::NotIn => false,
        }
    }
}

impl Arithmetic {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
        }
    }

    pub(crate) fn is_additive(self) -> bool {
        matches!(self, Self::Add | Self::Subtract)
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
    /// Whether it is a key, with or without wildcards.
    pub(crate) fn is_key(&self) -> bool {
        matches!(self, Self::Key(_) | Self::Wildcard(_))
    }

    /// Whether the steps that follow after a `.` apply to each element or match.
    pub(crate) fn maps(&self) -> bool {
        matches!(self, Self::Hash | Self::Query { .. })
    }
}

impl Expr {
    /// The expression inside any parentheses.
    pub(crate) fn ungrouped(&self) -> &Self {
        let mut expr = self;
        while let ExprKind::Group(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }

    pub(crate) fn as_path(&self) -> Option<&Path> {
        match &self.ungrouped().kind {
            ExprKind::Path(path) => Some(path),
            _ => None,
        }
    }

    /// The keys of a path that starts at the current value and has no other steps.
    pub(crate) fn as_keys(&self) -> Option<Vec<&str>> {
        let path = self.as_path()?;
        if !matches!(path.head, Head::Implicit | Head::Current) {
            return None;
        }
        path.keys()
    }

    pub(crate) fn as_literal(&self) -> Option<&Literal> {
        match &self.ungrouped().kind {
            ExprKind::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    pub(crate) fn as_string(&self) -> Option<&str> {
        match self.as_literal()? {
            Literal::String(text) | Literal::Bare(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn as_call(&self) -> Option<&Call> {
        match &self.ungrouped().kind {
            ExprKind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// The only step of a path that has no head.
    pub(crate) fn as_lone_step(&self) -> Option<&StepKind> {
        match &self.kind {
            ExprKind::Path(Path {
                head: Head::Implicit,
                steps,
            }) if steps.len() == 1 => Some(&steps[0].kind),
            _ => None,
        }
    }

    /// Whether this is the path that a query's `op literal` leaves out.
    pub(super) fn is_nothing(&self) -> bool {
        matches!(&self.kind, ExprKind::Path(Path { head: Head::Implicit, steps }) if steps.is_empty())
    }

    /// The members of `[a, b]`.
    pub(crate) fn as_list(&self) -> Option<&[Member]> {
        match self.ungrouped().as_lone_step()? {
            StepKind::Array(members) => Some(members),
            _ => None,
        }
    }

    /// The expressions directly inside this one, in the order they are written.
    pub(crate) fn children(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Literal(_) => Vec::new(),
            ExprKind::Call(Call { arguments: all, .. })
            | ExprKind::And(all)
            | ExprKind::Or(all)
            | ExprKind::Coalesce(all) => all.iter().collect(),
            ExprKind::UnknownCall(call) => call.arguments.iter().collect(),
            ExprKind::Group(inner) | ExprKind::Not(inner) => vec![inner],
            ExprKind::Arithmetic(first, rest) => {
                let rest = rest.iter().map(|(_, operand)| operand);
                std::iter::once(&**first).chain(rest).collect()
            }
            ExprKind::Compare(_, sides) => sides.iter().collect(),
            ExprKind::Test(test) => test.path.iter().collect(),
            ExprKind::Requirement(requirement) => vec![&requirement.key],
            ExprKind::Path(path) => {
                let mut children = Vec::new();
                if let Head::Expr(head) = &path.head {
                    children.push(&**head);
                }
                for step in &path.steps {
                    match &step.kind {
                        StepKind::Query { test: inner, .. } | StepKind::Dig(inner) => {
                            children.push(inner)
                        }
                        StepKind::Array(members) | StepKind::Object(members) => {
                            children.extend(members.iter().map(|member| &member.value));
                        }
                        _ => {}
                    }
                }
                children
            }
        }
    }

    /// The requirements of a selector, each with its own expression.
    pub(crate) fn requirements(&self) -> impl Iterator<Item = (&Self, &Requirement)> {
        self.descendants().filter_map(|expr| match &expr.kind {
            ExprKind::Requirement(requirement) => Some((expr, &**requirement)),
            _ => None,
        })
    }

    /// This expression and all those inside it, outermost first.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }
}
