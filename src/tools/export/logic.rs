//! Boolean logic over a target's own tests.

/// The constructors keep it in a normal form: no `All` directly in an `All`, no `Any` in an `Any`,
/// no double negation, and a constant only as the whole.
#[derive(Clone, Debug)]
pub(super) enum Logic<T> {
    Test(T),
    Not(Box<Self>),
    /// With no parts it is `true`.
    All(Vec<Self>),
    /// With no parts it is `false`.
    Any(Vec<Self>),
}

impl<T> Logic<T> {
    pub(super) fn constant(value: bool) -> Self {
        if value {
            Self::All(Vec::new())
        } else {
            Self::Any(Vec::new())
        }
    }

    pub(super) fn is_true(&self) -> bool {
        matches!(self, Self::All(parts) if parts.is_empty())
    }

    pub(super) fn is_false(&self) -> bool {
        matches!(self, Self::Any(parts) if parts.is_empty())
    }

    pub(super) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) => flat.extend(inner),
                _ if part.is_false() => return part,
                _ => flat.push(part),
            }
        }
        if flat.len() == 1 {
            flat.remove(0)
        } else {
            Self::All(flat)
        }
    }

    pub(super) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Any(inner) => flat.extend(inner),
                _ if part.is_true() => return part,
                _ => flat.push(part),
            }
        }
        if flat.len() == 1 {
            flat.remove(0)
        } else {
            Self::Any(flat)
        }
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            _ if self.is_true() => Self::constant(false),
            _ if self.is_false() => Self::constant(true),
            _ => Self::Not(Box::new(self)),
        }
    }

    /// What is directly inside it.
    pub(super) fn parts(&self) -> &[Self] {
        match self {
            Self::Test(_) => &[],
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::All(parts) | Self::Any(parts) => parts,
        }
    }

    /// Whether one of its tests, at any depth, is `wanted`.
    pub(super) fn has_test(&self, wanted: &impl Fn(&T) -> bool) -> bool {
        match self {
            Self::Test(test) => wanted(test),
            _ => self.parts().iter().any(|part| part.has_test(wanted)),
        }
    }

    pub(super) fn map_tests(self, map: &impl Fn(T) -> T) -> Self {
        let map_each = |parts: Vec<Self>| parts.into_iter().map(|part| part.map_tests(map));
        match self {
            Self::Test(test) => Self::Test(map(test)),
            Self::Not(inner) => Self::Not(Box::new(inner.map_tests(map))),
            Self::All(parts) => Self::All(map_each(parts).collect()),
            Self::Any(parts) => Self::Any(map_each(parts).collect()),
        }
    }
}
