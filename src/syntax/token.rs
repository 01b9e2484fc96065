//! The tokens that both lexers give the parser. A token's text is read back from its span.

use super::ast::{Arithmetic, Comparison};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    /// With its escapes and wildcards. May be empty in the gjson dialect.
    Key,
    QuotedKey,
    /// The name of a multipath's member, with its colon.
    Name,
    /// A function's name, with its `(`.
    Function,
    /// `@name`, with any `:argument`.
    Modifier,
    /// `@dig:`. The argument's tokens follow, then an empty `DigEnd`.
    Dig,
    DigEnd,
    /// `!json`
    Json,
    Number,
    String,
    /// Text that a query compares with: `~true`, or in the gjson dialect anything unquoted.
    Bare,
    True,
    False,
    Null,
    Root,
    Current,
    Lines,
    Dot,
    Pipe,
    Hash,
    Comma,
    /// `#(` or `#[`
    QueryOpen,
    QueryClose,
    /// `)#` or `]#`
    QueryCloseAll,
    ParenOpen,
    ParenClose,
    ArrayOpen,
    ArrayClose,
    ObjectOpen,
    ObjectClose,
    Not,
    Infix(Infix),
}

impl Token {
    pub(crate) fn opens_bracket(self) -> bool {
        matches!(
            self,
            Self::Function | Self::ParenOpen | Self::QueryOpen | Self::ArrayOpen | Self::ObjectOpen
        )
    }

    pub(crate) fn closes_bracket(self) -> bool {
        matches!(
            self,
            Self::ParenClose
                | Self::QueryClose
                | Self::QueryCloseAll
                | Self::ArrayClose
                | Self::ObjectClose
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Infix {
    Or,
    And,
    Compare(Comparison),
    Coalesce,
    Arithmetic(Arithmetic),
}
