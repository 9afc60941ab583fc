//! Runs the command as a user does.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use fieldproof::lean::{Files, Lean, Settings};
use fieldproof::project;
use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_fieldproof");

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        Self::from(command.stdin(file).output().unwrap())
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.out, self.err);
        self
    }

    /// Each text is in the output or in the messages.
    #[track_caller]
    pub fn says(self, texts: &[&str]) -> Self {
        for text in texts {
            assert!(
                self.out.contains(text) || self.err.contains(text),
                "no `{text}` in:\n{}\n{}",
                self.out,
                self.err
            );
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// The names of the gate's steps that failed, from its text.
    pub fn failed_steps(&self) -> Vec<&str> {
        self.out.lines().filter_map(|line| line.strip_prefix("FAIL  ")).collect()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

/// The pinned Lean, installed if need be.
pub fn lean() -> Lean {
    project::find(Path::new(ROOT)).unwrap().lean(&Settings::from_env().unwrap()).unwrap()
}

/// A temporary folder to work in.
pub struct Folder(TempDir);

impl Folder {
    /// Outside any checkout, so that the command uses its embedded copies.
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A copy of what the gate reads of this checkout.
    pub fn checkout() -> Self {
        let folder = Self::empty();
        folder.copy(&["spec", "golden", "impl/checked"]);
        folder
    }

    pub fn copy(&self, parts: &[&str]) {
        for part in parts {
            let source = Path::new(ROOT).join(part);
            if source.is_file() {
                fs::create_dir_all(self.path(part).parent().unwrap()).unwrap();
                fs::copy(&source, self.path(part)).unwrap();
            }
            for (path, bytes) in Files::read(&source).unwrap().0 {
                self.write(&format!("{part}/{path}"), bytes);
            }
        }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn files(&self, path: &str) -> Files {
        Files::read(&self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// Replaces the first occurrence of a text, which must be there.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "no `{old}` in {path}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// A program that runs in this folder, untouched by the hook or the workflow around the tests.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        for name in ["GITHUB_ACTIONS", "CI", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            command.env_remove(name);
        }
        command
    }

    /// `fieldproof` with arguments that are split as a shell splits them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments), input)
    }

    /// Runs a shell command with `fieldproof` on the path.
    pub fn shell(&self, script: &str) -> Ran {
        let path = format!(
            "{}:{}",
            Path::new(PROGRAM).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        Ran::of(self.program("sh").args(["-ec", script]).env("PATH", path), "")
    }
}
