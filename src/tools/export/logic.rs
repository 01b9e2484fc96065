//! Boolean logic over gjson tests, and how it is spelled.

/// A condition on the current value.
#[derive(Clone, Debug)]
pub(super) enum Logic {
    /// `path` is empty for the value itself. `check` is an operator and a literal, or empty for "exists".
    Test {
        path: String,
        check: String,
    },
    /// A selector whose first element is worth keeping for its reason and message.
    Found(String),
    Not(Box<Logic>),
    All(Vec<Logic>),
    Any(Vec<Logic>),
}

impl Logic {
    pub(super) fn constant(value: bool) -> Self {
        if value {
            Self::All(Vec::new())
        } else {
            Self::Any(Vec::new())
        }
    }

    fn is_constant(&self, value: bool) -> bool {
        matches!((self, value), (Self::All(parts), true) | (Self::Any(parts), false) if parts.is_empty())
    }

    pub(super) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true)
    }

    pub(super) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false)
    }

    fn join(parts: impl IntoIterator<Item = Self>, is_all: bool) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (part, is_all) {
                (Self::All(inner), true) | (Self::Any(inner), false) => flat.extend(inner),
                (part, _) if part.is_constant(!is_all) => return part,
                (part, _) => flat.push(part),
            }
        }
        match (flat.len(), is_all) {
            (1, _) => flat.swap_remove(0),
            (_, true) => Self::All(flat),
            (_, false) => Self::Any(flat),
        }
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Not(inner) => inner.without_witness(),
            _ if self.is_constant(true) || self.is_constant(false) => {
                Self::constant(self.is_constant(false))
            }
            _ => Self::Not(Box::new(self)),
        }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Test { .. } | Self::Found(_) => &[],
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::All(parts) | Self::Any(parts) => parts,
        }
    }

    /// Roughly the length of its spelling.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Test { path, check } => path.len() + check.len() + 4,
            Self::Found(selector) => selector.len(),
            _ => self.parts().iter().map(Self::len).sum::<usize>() + 4,
        }
    }

    /// Rewrites each test's path and check.
    fn map_tests(self, map: &impl Fn(String, String) -> Self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(|part| part.map_tests(map)).collect();
        match self {
            Self::Test { path, check } => map(path, check),
            Self::Found(selector) => map(selector + "|0", String::new()),
            Self::Not(inner) => Self::Not(Box::new(inner.map_tests(map))),
            Self::All(parts) => Self::All(each(parts)),
            Self::Any(parts) => Self::Any(each(parts)),
        }
    }

    pub(super) fn without_witness(self) -> Self {
        self.map_tests(&|path, check| Self::Test { path, check })
    }

    fn has_witness(&self) -> bool {
        matches!(self, Self::Found(_))
            || (!matches!(self, Self::Not(_)) && self.parts().iter().any(Self::has_witness))
    }

    /// Whether it is only gjson's own tests, all of which must pass.
    pub(super) fn is_plain(&self) -> bool {
        match self {
            Self::All(parts) => !parts.is_empty() && parts.iter().all(Self::is_plain),
            _ => matches!(self, Self::Test { .. } | Self::Found(_)),
        }
    }

    fn any_path(&self, test: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Test { path, .. } | Self::Found(path) => test(path),
            _ => self.parts().iter().any(|part| part.any_path(test)),
        }
    }

    /// Whether it can hold where none of its paths finds anything.
    pub(super) fn holds_on_nothing(&self) -> bool {
        match self {
            // A multipath makes something of nothing.
            Self::Test { path, .. } | Self::Found(path) => path.starts_with(['[', '{', '@', '!']),
            Self::Not(_) => true,
            Self::All(parts) => parts.iter().all(Self::holds_on_nothing),
            Self::Any(parts) => parts.iter().any(Self::holds_on_nothing),
        }
    }

    /// Whether it tests the current value itself, which may then be a scalar, rather than its fields.
    pub(super) fn is_about_itself(&self) -> bool {
        self.is_constant(true)
            || self.any_path(&|path| path.is_empty() || path.starts_with(['[', '@']))
    }

    /// The steps that keep the elements of an array for which it holds, and whether they end in a query.
    pub(super) fn filter(self) -> (String, bool) {
        let is_gjsons_own = self.is_plain() && !self.any_path(&|path| path.starts_with(['[', '@']));
        if is_gjsons_own || !(self.is_about_itself() || self.holds_on_nothing()) {
            return (self.queries(), true);
        }
        // Logic takes paths, and a test with a path fails on a scalar. So each element gets an array around it.
        let wrapped = self.map_tests(&|path, check| {
            let path = if path.is_empty() {
                "0".to_owned()
            } else {
                format!("0{}{path}", if path.starts_with('!') { '|' } else { '.' })
            };
            Self::Test { path, check }
        });
        (format!("#.[@this]|{}|@flatten", wrapped.queries()), false)
    }

    /// Its tests as filters in a row, for elements that are containers.
    fn queries(self) -> String {
        let test = match self {
            Self::All(parts) if parts.is_empty() => "@this".to_owned(),
            Self::All(parts) => {
                return parts
                    .into_iter()
                    .map(Self::queries)
                    .collect::<Vec<_>>()
                    .join("|");
            }
            Self::Test { path, check } => path + &check,
            Self::Found(selector) => selector + "|0",
            Self::Any(_) => self.selector(false) + ".0",
            Self::Not(inner) => match *inner {
                Self::Test { path, check } if check.is_empty() => format!("[{path}].#==0"),
                Self::Any(_) => inner.selector(false) + ".#==0",
                inner => format!("[{}].@flatten.#==0", inner.selector(false)),
            },
        };
        format!("#({test})#")
    }

    pub(super) fn root_selector(self) -> String {
        self.selector(true)
    }

    /// With `is_result`, the selector's first element will be read for a reason and a message.
    fn selector(self, is_result: bool) -> String {
        match self {
            Self::Found(selector) => selector,
            Self::Any(parts) => {
                format!(
                    "[{}].@flatten",
                    parts
                        .into_iter()
                        .map(|part| part.selector(is_result))
                        .collect::<Vec<_>>()
                        .join(",")
                )
            }
            Self::All(mut parts)
                if is_result && let Some(first) = parts.iter().position(Self::has_witness) =>
            {
                let witness = parts.remove(first);
                format!(
                    "[@this].{}|0|{}",
                    Self::All(parts).queries(),
                    witness.selector(true)
                )
            }
            // Without a witness, the reason and the message are those of `status`.
            _ if is_result
                && !self.holds_on_nothing()
                && !self.any_path(&|path| !path.starts_with("status.")) =>
            {
                let inside = self.map_tests(&|path, check| Self::Test {
                    path: path["status.".len()..].to_owned(),
                    check,
                });
                format!("status.[@this].{}", inside.queries())
            }
            _ => format!("[@this].{}", self.queries()),
        }
    }
}
