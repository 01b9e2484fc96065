//! What the files in a folder of records are called.

use std::path::{Path, PathBuf};

use jobcond::{Diagnosis, Standing};

/// It marks a folder of records, even an empty one. Writers lock it, and keep their count of bytes in it.
pub(crate) const LEDGER: &str = ".jobcond-records";
pub(crate) const LEDGER_KIND: &str = "JobcondRecordFolder";

/// Starts the name of a file that is being written. `why` reads no hidden file.
pub(super) const DRAFT: &str = ".jobcond-draft-";

/// Of a kind, a namespace or a name. All three then fit the 143 bytes of an encrypted file system.
const LONGEST_PART: usize = 36;

/// Tells a workload from all others, also from an earlier one of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WorkloadKey(u64);

impl WorkloadKey {
    /// FNV-1a, as it has to stay the same from one release to the next.
    pub(crate) fn of(workload: &Diagnosis) -> Self {
        let created = workload.times.created.map(|it| it.as_second());
        let Diagnosis {
            group,
            kind,
            namespace,
            name,
            uid,
            ..
        } = workload;
        let texts = [group, kind, namespace, name, uid].into_iter();
        let texts = texts.flat_map(|it| it.as_deref().unwrap_or_default().bytes().chain([0xff]));
        let bytes = texts.chain(created.unwrap_or_default().to_le_bytes());
        Self(bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        }))
    }

    /// `None` if no record has such a name.
    pub(crate) fn in_name(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let stem = name.strip_suffix(".failed.json");
        let (_, hash) = stem
            .or(name.strip_suffix(".stuck.json"))?
            .rsplit_once('_')?;
        let key = u64::from_str_radix(hash, 16).ok();
        key.filter(|_| hash.len() == 16).map(Self)
    }
}

/// As in `job_prod_train_5f0c1e6b2a9d7c34.failed.json`.
pub(super) fn of_record(workload: &Diagnosis, standing: Standing) -> String {
    let plain = |c: char| match c.is_ascii_alphanumeric() {
        true => c.to_ascii_lowercase(),
        false => '-',
    };
    let mut name = String::new();
    for part in [&workload.kind, &workload.namespace, &workload.name] {
        let part = part.as_deref().unwrap_or_default().chars();
        name.extend(part.take(LONGEST_PART).map(plain).chain(['_']));
    }
    let WorkloadKey(key) = WorkloadKey::of(workload);
    // A command would take a dash for the start of an option.
    format!("{}{key:016x}.{standing}.json", name.trim_start_matches('-'))
}

/// The record that takes the place of this one when a stuck workload fails.
pub(crate) fn of_failure(stuck: &Path) -> Option<PathBuf> {
    let stem = stuck.file_name()?.to_str()?.strip_suffix(".stuck.json")?;
    Some(stuck.with_file_name(format!("{stem}.failed.json")))
}
