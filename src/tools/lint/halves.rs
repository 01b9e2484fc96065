//! The two halves of a rule: success and failure.

use crate::kubernetes::verdict::State;
use crate::part::Part;

/// The outcome that a condition tests for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Half {
    Success,
    Failure,
}

impl Half {
    pub(crate) const BOTH: [Self; 2] = [Self::Success, Self::Failure];

    #[cfg(feature = "yaml")]
    pub(crate) fn of(part: Part) -> Option<Self> {
        Self::BOTH.into_iter().find(|half| half.part() == part)
    }

    pub(crate) fn for_state(state: State) -> Option<Self> {
        Self::BOTH.into_iter().find(|half| half.state() == state)
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
        }
    }

    pub(crate) fn part(self) -> Part {
        match self {
            Self::Success => Part::Success,
            Self::Failure => Part::Failure,
        }
    }

    pub(crate) fn state(self) -> State {
        match self {
            Self::Success => State::Succeeded,
            Self::Failure => State::Failed,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.part().name()
    }

    /// Its key in a Katib Experiment or Trial, and in a resource template of Argo's.
    pub(crate) fn manifest_key(self) -> &'static str {
        match self {
            Self::Success => "successCondition",
            Self::Failure => "failureCondition",
        }
    }
}

/// One value for each half.
#[derive(Clone, Copy, Default)]
pub(crate) struct Halves<T> {
    pub(crate) success: T,
    pub(crate) failure: T,
}

impl<T> Halves<T> {
    pub(crate) fn from_fn(mut make: impl FnMut(Half) -> T) -> Self {
        Self {
            success: make(Half::Success),
            failure: make(Half::Failure),
        }
    }

    pub(crate) fn get(&self, half: Half) -> &T {
        match half {
            Half::Success => &self.success,
            Half::Failure => &self.failure,
        }
    }

    pub(crate) fn get_mut(&mut self, half: Half) -> &mut T {
        match half {
            Half::Success => &mut self.success,
            Half::Failure => &mut self.failure,
        }
    }
}

impl<T> Halves<Vec<T>> {
    /// Each item with its half, those of success first.
    pub(crate) fn into_items(self) -> impl Iterator<Item = (Half, T)> {
        let of = |half: Half, items: Vec<T>| items.into_iter().map(move |item| (half, item));
        of(Half::Success, self.success).chain(of(Half::Failure, self.failure))
    }
}
