//! Runs the real binary in a scratch folder.

use std::fs::{self, File};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) errors: String,
}

pub(crate) struct Folder(TempDir);

impl Folder {
    /// A folder whose file `f.fight` holds these rules, and whose file `input` is standard input.
    pub(crate) fn with(rules: &str) -> Folder {
        Folder(tempfile::tempdir().unwrap()).and("f.fight", rules).and("input", "")
    }

    pub(crate) fn and(self, name: &str, bytes: impl AsRef<[u8]>) -> Folder {
        fs::write(self.0.path().join(name), bytes).unwrap();
        self
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_duelist"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdin(File::open(self.0.path().join("input")).unwrap());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
    }

    pub(crate) fn json(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --json"));
        serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{line}: {}", run.errors))
    }
}
