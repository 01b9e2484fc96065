//! The server in a real editor, set up by the manual's own lines.

use std::path::Path;
use std::process::Command;

#[test]
#[ignore = "needs Neovim 0.11 or later"]
fn neovim_shows_fixes_completes_and_hovers() {
    let manual = include_str!("../../docs/editor.md");
    let settings = manual
        .split("```lua\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let project = tempfile::tempdir().unwrap();
    std::fs::create_dir(project.path().join(".git")).unwrap();
    std::fs::write(project.path().join("init.lua"), settings).unwrap();
    std::fs::write(project.path().join("crd.yaml"), crate::lsp::CRD).unwrap();

    let binaries = Path::new(env!("CARGO_BIN_EXE_jobcond")).parent().unwrap();
    let output = Command::new("nvim")
        .args(["--headless", "-i", "NONE", "-n", "-u", "init.lua", "-l"])
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lsp/neovim.lua"))
        .current_dir(project.path())
        .env(
            "PATH",
            format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()),
        )
        .env("XDG_STATE_HOME", project.path().join(".state"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
