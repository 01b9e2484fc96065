//! One List and its watch: what it is for, and whether what it has told is current.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use jobcond::Error;
use jobcond::causes::Listing;
use jobcond::diagnosis::{Interest, Judge};
use tokio::sync::Notify;

use crate::cluster::target::{ObjectType, Target};
use crate::cluster::workloads::WatchOptions;

pub(super) enum Purpose {
    /// Objects that `wait` waits for. A fault that won't pass ends the wait.
    Wait(WatchOptions),
    /// Workloads that `watch` reports.
    Watch {
        target: Target,
        interest: Interest,
        judge: Judge,
    },
    Evidence(Listing),
}

#[derive(Clone)]
pub(super) enum Currency {
    /// Its first List is under way.
    Starting,
    /// A watch is open.
    Current,
    /// It may be listed but not watched. The last List began at this time.
    Polled(Instant),
    /// It is being listed again.
    CatchingUp,
    Lost(Loss),
    /// The cluster lacks the type.
    Absent,
}

#[derive(Clone)]
pub(super) struct Loss {
    pub(super) error: Error,
    pub(super) cause: LossCause,
    pub(super) since: Instant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LossCause {
    Unreachable,
    Forbidden,
    /// The server has another objection, such as to a selector.
    Refused,
    Other,
}

pub(super) struct Feed {
    pub(super) purpose: Purpose,
    /// By group and kind, once the server has said which it is.
    pub(super) type_: RefCell<ObjectType>,
    pub(super) currency: RefCell<Currency>,
    /// When the last List that came through began.
    pub(super) listed_at: Cell<Option<Instant>>,
    /// Whether the last event came through a resumed watch, which may be replaying a backlog.
    pub(super) may_lag: Cell<bool>,
    /// How many of its objects there was no room for, and the error that says so.
    pub(super) overflow: RefCell<Option<(usize, Error)>>,
    /// Whether it has been asked to list again, and has yet to.
    pub(super) owes_list: Cell<bool>,
    pub(super) on_asked: Notify,
}

impl Feed {
    pub(super) fn new(purpose: Purpose, type_: ObjectType) -> Self {
        Self {
            purpose,
            type_: type_.into(),
            currency: Currency::Starting.into(),
            listed_at: Cell::new(None),
            may_lag: Cell::new(false),
            overflow: RefCell::new(None),
            owes_list: Cell::new(false),
            on_asked: Notify::new(),
        }
    }

    /// If not, it has evidence.
    pub(super) fn has_workloads(&self) -> bool {
        self.listing().is_none()
    }

    pub(super) fn listing(&self) -> Option<&Listing> {
        match &self.purpose {
            Purpose::Evidence(listing) => Some(listing),
            Purpose::Wait(_) | Purpose::Watch { .. } => None,
        }
    }

    pub(super) fn wait_options(&self) -> Option<WatchOptions> {
        match self.purpose {
            Purpose::Wait(options) => Some(options),
            Purpose::Watch { .. } | Purpose::Evidence(_) => None,
        }
    }

    /// A type that the server doesn't know stands in for its kind, as it was typed.
    pub(super) fn group_and_kind(&self) -> (String, String) {
        match self.type_.borrow().clone() {
            ObjectType::Kind { group, kind } => (group, kind),
            ObjectType::Typed(typed) => (String::new(), typed),
        }
    }

    pub(super) fn is(&self, test: impl Fn(&Currency) -> bool) -> bool {
        test(&self.currency.borrow())
    }

    pub(super) fn is_working(&self) -> bool {
        self.is(|it| matches!(it, Currency::Current | Currency::Polled(_)))
    }

    pub(super) fn loss(&self) -> Option<Loss> {
        match &*self.currency.borrow() {
            Currency::Lost(loss) => Some(loss.clone()),
            _ => None,
        }
    }

    /// Why some of its objects are not in the mirror as they are in the cluster.
    pub(super) fn lack(&self) -> Option<(Error, LossCause)> {
        let overflow = || Some((self.overflow.borrow().clone()?.1, LossCause::Other));
        self.loss().map(|it| (it.error, it.cause)).or_else(overflow)
    }

    pub(super) fn ask_to_list(&self) {
        self.owes_list.set(true);
        self.on_asked.notify_one();
    }
}
