//! gjson's tests, and what can be told of logic over them.

use crate::tools::export::logic::Logic;

pub(super) type GjsonLogic = Logic<GjsonTest>;

/// A test of the current value.
#[derive(Clone, Debug)]
pub(super) enum GjsonTest {
    /// `path` is empty for the value itself. `check` is an operator and a literal, or empty for
    /// "exists".
    Plain { path: String, check: String },
    /// A selector whose first element is the *witness*: the object with the reason and the message.
    Witness(String),
}

/// Roughly what brackets add to each level of a spelling.
const PUNCTUATION_LEN: usize = 4;

impl GjsonTest {
    pub(super) fn path(&self) -> &str {
        match self {
            Self::Plain { path, .. } | Self::Witness(path) => path,
        }
    }

    /// Its path and check as a plain test.
    pub(super) fn into_plain(self) -> (String, String) {
        match self {
            Self::Plain { path, check } => (path, check),
            Self::Witness(selector) => (selector + "|0", String::new()),
        }
    }

    /// A multipath or a modifier makes something of any value, so it also applies to a scalar.
    pub(super) fn starts_with_list_or_modifier(&self) -> bool {
        self.path().starts_with(['[', '@'])
    }
}

/// Whether the path starts with a multipath, a modifier or a literal.
pub(super) fn makes_something_of_nothing(path: &str) -> bool {
    path.starts_with(['[', '{', '@', '!'])
}

/// As [`Logic::negated`], but a double negation gives no witness, as it gives none in the VM.
pub(super) fn not(logic: GjsonLogic) -> GjsonLogic {
    match logic {
        Logic::Not(inner) => inner.without_witness(),
        _ => logic.negated(),
    }
}

/// As [`Logic::any`], but a `true` doesn't take the place of a witness before it.
pub(super) fn or(mut parts: Vec<GjsonLogic>) -> GjsonLogic {
    if let Some(at) = parts.iter().position(Logic::is_true)
        && parts[..at].iter().any(GjsonLogic::has_witness)
    {
        parts.truncate(at);
        parts.push(Logic::Test(GjsonTest::Plain {
            path: "@this".to_owned(),
            check: String::new(),
        }));
    }
    Logic::any(parts)
}

impl GjsonLogic {
    pub(super) fn witness(selector: String) -> Self {
        Self::Test(GjsonTest::Witness(selector))
    }

    /// Rewrites each test's path. That loses any witness.
    pub(super) fn map_paths(self, map: impl Fn(String) -> String) -> Self {
        self.map_tests(&|test| {
            let (path, check) = test.into_plain();
            let path = map(path);
            GjsonTest::Plain { path, check }
        })
    }

    pub(super) fn without_witness(self) -> Self {
        self.map_paths(|path| path)
    }

    pub(super) fn has_witness(&self) -> bool {
        match self {
            Self::Test(test) => matches!(test, GjsonTest::Witness(_)),
            Self::Not(_) => false,
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::has_witness),
        }
    }

    /// Whether it has a witness in every way that it can hold.
    pub(super) fn always_has_witness(&self) -> bool {
        match self {
            Self::Test(_) | Self::Not(_) => self.has_witness(),
            Self::All(parts) => parts.iter().any(Self::always_has_witness),
            Self::Any(parts) => parts.iter().all(Self::always_has_witness),
        }
    }

    /// Roughly the length of its spelling.
    pub(super) fn spelled_len(&self) -> usize {
        match self {
            Self::Test(GjsonTest::Plain { path, check }) => {
                path.len() + check.len() + PUNCTUATION_LEN
            }
            Self::Test(GjsonTest::Witness(selector)) => selector.len(),
            _ => self.parts().iter().map(Self::spelled_len).sum::<usize>() + PUNCTUATION_LEN,
        }
    }

    /// Whether it is only gjson's own tests, all of which must pass.
    pub(super) fn is_only_tests(&self) -> bool {
        match self {
            Self::Test(_) => true,
            Self::All(parts) => !parts.is_empty() && parts.iter().all(Self::is_only_tests),
            Self::Not(_) | Self::Any(_) => false,
        }
    }

    /// Whether it can hold where none of its paths finds anything.
    pub(super) fn holds_on_nothing(&self) -> bool {
        match self {
            Self::Test(test) => makes_something_of_nothing(test.path()),
            Self::Not(_) => true,
            Self::All(parts) => parts.iter().all(Self::holds_on_nothing),
            Self::Any(parts) => parts.iter().any(Self::holds_on_nothing),
        }
    }

    pub(super) fn may_pass_a_scalar(&self) -> bool {
        self.is_about_itself() || self.holds_on_nothing()
    }

    /// Whether it tests the current value itself, which may then be a scalar, rather than its fields.
    pub(super) fn is_about_itself(&self) -> bool {
        self.is_true()
            || self.has_test(&|test| test.path().is_empty() || test.starts_with_list_or_modifier())
    }
}
