//! The programs of a control plane, as `control-plane.sh` runs them.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const SCRIPT: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/cluster/control-plane.sh"
);

pub struct Server {
    folder: PathBuf,
    /// Stops the programs once its standard input closes. A shared server is never dropped, so
    /// that is when this process ends, however it does.
    sweeper: Child,
}

impl Server {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    /// With a scheduler, more controllers and two Nodes of 4 CPUs.
    pub fn start_full() -> Self {
        Self::start_with(&["--full"])
    }

    fn start_with(options: &[&str]) -> Self {
        let folder = TempDir::new().unwrap().keep();
        let sweep = r#"trap '' INT; read; bash "$0" down "$1"; rm -r "$1""#;
        let sweeper = Command::new("bash")
            .args(["-c", sweep, SCRIPT])
            .arg(&folder)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let server = Self { folder, sweeper };
        server.run_script("up", options);
        server
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn control(&self, verb: &str) {
        self.run_script(verb, &[]);
    }

    fn run_script(&self, verb: &str, options: &[&str]) {
        let output = Command::new("bash")
            .args([SCRIPT, verb])
            .arg(&self.folder)
            .args(options)
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{stderr}");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // This closes its standard input first.
        let _ = self.sweeper.wait();
    }
}
