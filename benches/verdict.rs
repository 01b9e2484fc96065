//! A whole verdict on each of three documents, beside the peers, under criterion.

use criterion::{Criterion, criterion_group, criterion_main};
use jobcond_benches::contestants::{self, Run};
use jobcond_benches::{Case, cases};

type Contestant = fn(&Case) -> Run;

fn verdicts(criterion: &mut Criterion) {
    let contestants: [(&str, Contestant); 5] = [
        ("jobcond trusted", contestants::trusted),
        ("jobcond validated", contestants::validated),
        ("gjson crate", contestants::gjson_crate),
        ("sonic-rs", contestants::sonic),
        ("serde_json", contestants::serde_struct),
    ];
    for case in cases() {
        let mut group = criterion.benchmark_group(case.name);
        for (name, set_up) in contestants {
            let run = set_up(&case);
            group.bench_function(name, |bencher| bencher.iter(&run));
        }
        group.finish();
    }
}

criterion_group!(benches, verdicts);
criterion_main!(benches);
