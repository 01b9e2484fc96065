//! One List, and the Lists that have been asked for.

/// One List or watch, whose objects belong in the [`Evidence`](crate::causes::Evidence).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The API group. The core group is `""`.
    pub group: String,
    /// The kind, such as `Pod`. A cluster that lacks it has nothing to add.
    pub kind: String,
    /// `None` for all namespaces. It doesn't count for a kind that has none.
    pub namespace: Option<String>,
    /// A label selector, such as `app=web,tier=front`.
    pub selector: Option<String>,
    /// A field selector, such as `involvedObject.name=etl`. No listing has both selectors.
    pub field_selector: Option<String>,
    pub(super) need: Need,
}

/// Why a listing is wanted, the weakest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// It may add something, and a workload's user can't be expected to read it.
    Optional,
    /// A workload or a Pod waits on it, as a healthy one does for a moment.
    Awaited,
    Required,
}

impl Listing {
    pub(super) fn new(group: &str, kind: &str, namespace: Option<&str>, need: Need) -> Self {
        Self {
            group: group.to_owned(),
            kind: kind.to_owned(),
            namespace: namespace.map(String::from),
            selector: None,
            field_selector: None,
            need,
        }
    }

    /// Only the objects that also pass a test such as `type=` with this value.
    pub(super) fn with_field(&self, test: &str, value: &str) -> Self {
        let value = value
            .replace('\\', r"\\")
            .replace(',', r"\,")
            .replace('=', r"\=");
        let field_selector = match &self.field_selector {
            Some(earlier) => format!("{earlier},{test}{value}"),
            None => format!("{test}{value}"),
        };
        Self {
            field_selector: Some(field_selector),
            ..self.clone()
        }
    }

    fn covers(&self, other: &Self) -> bool {
        let is_as_wide = |own: &Option<String>, others| own.is_none() || own == others;
        (&self.group, &self.kind) == (&other.group, &other.kind)
            && self.need >= other.need
            && is_as_wide(&self.namespace, &other.namespace)
            && is_as_wide(&self.selector, &other.selector)
            && is_as_wide(&self.field_selector, &other.field_selector)
    }
}

/// All that a scope has asked for, in order. Their number is bounded.
#[derive(Clone, Debug, Default)]
pub(super) struct Listings(pub(super) Vec<Listing>);

impl Listings {
    pub(super) fn cover(&self, wanted: &Listing) -> bool {
        self.0.iter().any(|it| it.covers(wanted))
    }

    /// Unless it is covered.
    pub(super) fn add(&mut self, wanted: Listing) {
        if !self.cover(&wanted) {
            self.0.push(wanted);
        }
    }

    /// One listing for each name that isn't covered yet, if there are at most `room`.
    pub(super) fn uncovered(
        &self,
        by_name: impl Iterator<Item = Listing>,
        room: usize,
    ) -> Option<Vec<Listing>> {
        let new: Vec<_> = by_name
            .filter(|it| !self.cover(it))
            .take(room + 1)
            .collect();
        (new.len() <= room).then_some(new)
    }

    /// How many of this kind begin their field selector with this test.
    pub(super) fn count(&self, group: &str, kind: &str, test: &str) -> usize {
        let has_test = |it: &Listing| {
            let fields = it.field_selector.as_deref();
            fields.is_some_and(|fields| fields.starts_with(test))
        };
        let is_counted = |it: &&Listing| it.group == group && it.kind == kind && has_test(it);
        self.0.iter().filter(is_counted).count()
    }
}
