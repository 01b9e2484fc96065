//! Lists objects once, for the commands that don't wait.

use futures::StreamExt;
use jobcond::objects::Object;
use jobcond::{Error, Limits};

use super::connection::Connection;
use super::discovery::Discovery;
use super::listing::{self, LISTS_AT_ONCE, Listing};
use super::plan::{self, ResolvedTypes};
use super::runtime::Runtime;
use super::{fetch, log};
use crate::cluster::args::ClusterArgs;
use crate::cluster::fetched::{FetchError, Fetched};
use crate::cluster::log_request::LogRequest;
use crate::cluster::target::{ObjectType, Target};

/// One login and one discovery, for any number of fetches.
pub(crate) struct Fetcher {
    connection: Connection,
    discovery: Discovery,
    runtime: Runtime,
}

impl Fetcher {
    /// It fails if the server can't say which types it has.
    pub(crate) fn open(args: &ClusterArgs, limits: &Limits) -> Result<Self, Error> {
        let mut fetcher = Self::connect(args, limits)?;
        let discovery = Discovery::start(&fetcher.connection);
        fetcher.discovery = fetcher.runtime.block_on(discovery)?;
        Ok(fetcher)
    }

    /// It makes no request yet, and asks for the server's types only if it comes to need them.
    pub(crate) fn connect(args: &ClusterArgs, limits: &Limits) -> Result<Self, Error> {
        let runtime = Runtime::start()?;
        Ok(Self {
            connection: runtime.block_on(Connection::open(args.clone(), *limits))?,
            discovery: Discovery::default(),
            runtime,
        })
    }

    /// Visits a Job, and then each Pod that its selector matches. None is kept, as they may be many.
    pub(crate) fn job(
        &self,
        name: &str,
        with_pods: bool,
        visit: &mut dyn FnMut(Object<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let reading = fetch::job(&self.connection, name, with_pods, visit);
        self.runtime.block_on(reading)
    }

    /// Whether the cluster has the type, and its objects are in no namespace.
    pub(crate) fn is_cluster_scoped(&mut self, type_: &ObjectType) -> bool {
        let resolving = self.discovery.resolve(&self.connection, type_);
        let resolved = self.runtime.block_on(resolving);
        resolved.is_ok_and(|it| !it.is_namespaced)
    }

    pub(crate) fn fetch(&mut self, targets: &[Target]) -> Fetched {
        self.runtime.block_on(async {
            let types = plan::resolve(&self.connection, &mut self.discovery, targets).await;
            list_all(&self.connection, targets, types).await
        })
    }

    /// As [`Fetcher::fetch`], with what each target gave apart.
    pub(crate) fn fetch_each(&mut self, targets: &[Target]) -> Vec<Fetched> {
        let (connection, discovery) = (&self.connection, &mut self.discovery);
        self.runtime.block_on(async {
            let mut planned = Vec::new();
            for target in targets.chunks(1) {
                planned.push((target, plan::resolve(connection, discovery, target).await));
            }
            let fetches = planned
                .into_iter()
                .map(|(target, types)| list_all(connection, target, types));
            let fetches = futures::stream::iter(fetches).buffered(LISTS_AT_ONCE);
            fetches.collect().await
        })
    }

    pub(crate) fn logs(&self, requests: &[LogRequest]) -> Vec<Result<String, Error>> {
        let reads = requests.iter().map(|it| log::read(&self.connection, it));
        let reads = futures::stream::iter(reads).buffered(LISTS_AT_ONCE);
        self.runtime.block_on(reads.collect())
    }

    /// That of `-n`, or else the context's.
    pub(crate) fn namespace(&self) -> &str {
        &self.connection.namespace
    }
}

async fn list_all(
    connection: &Connection,
    targets: &[Target],
    types: ResolvedTypes<'_>,
) -> Fetched {
    let mut errors = types.errors;
    let mut listings = Vec::new();
    let mut lists = Listing::take_all(plan::queries(connection, targets, &types.resources));
    while let Some(result) = lists.next().await {
        match result {
            Ok(listing) => listings.push(listing),
            Err((_, fault)) => errors.push(connection.fetch_error(fault)),
        }
    }
    let is_complete = errors.is_empty();
    errors.extend(listing::not_found(&listings).map(FetchError::NoSuchName));
    if is_complete {
        errors.extend(listing::no_match(&listings).map(FetchError::NoMatch));
    }
    Fetched {
        objects: listings.into_iter().flat_map(Listing::into_json).collect(),
        errors,
    }
}
