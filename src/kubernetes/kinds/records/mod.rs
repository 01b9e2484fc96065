//! The records, in one file for each API group or controller.

mod ansible;
mod apps;
mod argo;
mod astra;
mod batch;
mod cdi;
mod codeflare;
mod core;
mod flink;
mod jobset;
mod katib;
mod keptn;
mod kruise;
mod kubeflow;
mod kueue;
mod mariadb;
mod ray;
mod snapshot;
mod spark_apache;
mod spark_operator;
mod tekton;
mod trainer;
mod velero;
mod volcano;

use super::kind::Kind;

/// In the order of `jobcond rules`.
pub(super) const GROUPS: &[&[Kind]] = &[
    core::KINDS,
    batch::KINDS,
    apps::KINDS,
    trainer::KINDS,
    jobset::KINDS,
    kubeflow::KINDS,
    katib::KINDS,
    ray::KINDS,
    spark_operator::KINDS,
    spark_apache::KINDS,
    codeflare::KINDS,
    kueue::KINDS,
    argo::KINDS,
    tekton::KINDS,
    volcano::KINDS,
    flink::KINDS,
    velero::KINDS,
    snapshot::KINDS,
    kruise::KINDS,
    ansible::KINDS,
    keptn::KINDS,
    mariadb::KINDS,
    cdi::KINDS,
    astra::KINDS,
];
