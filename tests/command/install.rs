//! Finding and installing Lean, with stand-ins for each installer. Nothing is downloaded.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};
use std::{fs, thread};

use fieldproof::lean::Settings;

use crate::common::{Folder, Ran, lean};

/// Makes `$root` a toolchain that reports the pinned version, and can build nothing.
fn toolchain_script() -> String {
    let version = lean().version().to_owned();
    format!(
        r#"mkdir -p "$root/bin"; printf '#!/bin/sh\necho {version}\n' > "$root/bin/lean"; chmod +x "$root/bin/lean""#
    )
}

fn elan_script() -> String {
    let version = lean().version().to_owned();
    let check = format!(r#"[ "$*" = "toolchain install leanprover/lean4:v{version}" ]"#);
    format!(
        "#!/bin/sh -e\n{check}\nroot=$ELAN_HOME/toolchains/leanprover--lean4---v{version}\n{}\n",
        toolchain_script()
    )
}

fn conda_script(first: &str) -> String {
    let prefix = r#"while [ "$1" != --prefix ]; do shift; done; root=$2"#;
    format!("#!/bin/sh -e\necho run >> \"$HOME/runs\"\n{prefix}\n{first}\n{}\n", toolchain_script())
}

/// A machine with no Lean, and only the given programs beside a few of the system's.
struct Machine(Folder);

impl Machine {
    fn with(programs: &[(&str, &str)]) -> Self {
        let folder = Folder::empty();
        for (name, script) in programs {
            folder.write(&format!("bin/{name}"), script);
            fs::set_permissions(
                folder.path(&format!("bin/{name}")),
                fs::Permissions::from_mode(0o755),
            )
            .unwrap();
        }
        let machine = Self(folder);
        ["sh", "mkdir", "chmod", "cat", "sleep"].into_iter().for_each(|name| machine.lend(name));
        machine
    }

    fn lend(&self, program: &str) {
        fs::create_dir_all(self.0.path("bin")).unwrap();
        let source = self.0.shell(&format!("command -v {program}")).exits(0).out;
        symlink(source.trim(), self.0.path(&format!("bin/{program}"))).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.0.command(arguments);
        command.env_clear().env("HOME", self.0.path("")).env("PATH", self.0.path("bin"));
        command.env(
            "FIELDPROOF_ELAN_INSTALLER",
            format!("file://{}", self.0.path("no-installer").display()),
        );
        command
    }

    fn verify(&self) -> Ran {
        Ran::of(&mut self.command("verify"), "")
    }
}

const FOUND: &str = "ok    lean";

#[test]
fn without_lean_the_gate_fails_and_says_why_but_check_works() {
    let machine = Machine::with(&[]);
    let ran = machine
        .verify()
        .exits(1)
        .says(&["needs one of elan, micromamba, mamba, conda, curl", "not checked"]);
    assert!(ran.failed_steps().contains(&"campaign"));
    Ran::of(&mut machine.command("check"), "").exits(0);
    Ran::of(&mut machine.command("hunt"), "").exits(2).says(&["is not available"]);
}

#[test]
fn a_flag_forbids_installing() {
    let machine = Machine::with(&[("micromamba", &conda_script(""))]);
    Ran::of(&mut machine.command("verify --no-install"), "")
        .exits(1)
        .says(&["installing is turned off"]);
    assert!(!machine.0.path("runs").exists());
}

#[test]
fn a_variable_names_a_toolchain_of_the_pinned_version() {
    let machine =
        Machine::with(&[("lean", "#!/bin/sh\necho 4.0.0"), ("micromamba", &conda_script(""))]);
    Ran::of(machine.command("verify").env("FIELDPROOF_LEAN", machine.0.path("")), "")
        .exits(1)
        .says(&["holds version `4.0.0`"]);
    assert!(!machine.0.path("runs").exists());
    let settings = Settings {
        toolchain: Some(lean().root().into()),
        install: false,
        cache: machine.0.path("cache"),
        ..Settings::from_env().unwrap()
    };
    let project = fieldproof::project::find(crate::common::ROOT.as_ref()).unwrap();
    assert_eq!(project.lean(&settings).unwrap().root(), lean().root());
}

#[test]
fn each_installer_brings_lean_into_the_cache_once() {
    for (name, script) in [
        ("elan", elan_script()),
        ("micromamba", conda_script("")),
        ("mamba", conda_script("")),
        ("conda", conda_script("")),
    ] {
        let machine = Machine::with(&[(name, &script)]);
        machine.verify().says(&[
            &format!("with {name} into {}", machine.0.path(".cache/fieldproof").display()),
            FOUND,
        ]);
        assert!(!machine.verify().says(&[FOUND]).err.contains("Installing"));
    }
}

#[test]
fn a_failed_installer_falls_back_to_the_next() {
    let broken = "#!/bin/sh\necho no network >&2; exit 1";
    Machine::with(&[("elan", broken)]).verify().exits(1).says(&["no network"]);
    Machine::with(&[("elan", broken), ("conda", &conda_script(""))])
        .verify()
        .says(&["with conda", FOUND]);
}

#[test]
fn the_last_fallback_is_the_installer_of_elan() {
    let script = format!(
        "[ \"$*\" = '-y --no-modify-path --default-toolchain none' ] || exit 1
         mkdir -p \"$ELAN_HOME/bin\"\ncat > \"$ELAN_HOME/bin/elan\" <<'END'\n{}END\nchmod +x \"$ELAN_HOME/bin/elan\"\n",
        elan_script()
    );
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/elan-init.sh", server.local_addr().unwrap());
    thread::spawn(move || {
        let (mut client, _) = server.accept().unwrap();
        BufReader::new(&client).lines().find(|line| line.as_ref().unwrap().is_empty());
        write!(client, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{script}", script.len())
            .unwrap();
    });
    let machine = Machine::with(&[]);
    machine.lend("curl");
    Ran::of(machine.command("verify").env("FIELDPROOF_ELAN_INSTALLER", address), "")
        .says(&["with elan's installer", FOUND]);
    assert!(!machine.0.path(".elan").exists());
}

#[test]
fn two_runs_at_once_install_once() {
    let machine = Machine::with(&[("micromamba", &conda_script("sleep 1"))]);
    let runs = [(); 2].map(|()| {
        machine.command("verify").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    });
    for run in runs {
        Ran::from(run.wait_with_output().unwrap()).says(&[FOUND]);
    }
    assert_eq!(machine.0.read("runs"), "run\n");
}

#[test]
fn an_interrupted_install_is_done_again_from_nothing() {
    // The first run is killed when a toolchain that looks whole is there, and its installer lives on.
    let first_time = format!(
        r#"[ ! -e "$root/rubble" ]; if [ ! -e "$HOME/killed" ]; then : > "$HOME/killed"; {}; kill -9 $PPID; sleep 1; : > "$root/rubble"; fi"#,
        toolchain_script()
    );
    let machine = Machine::with(&[("micromamba", &conda_script(&first_time))]);
    machine.verify().exits(-1);
    machine.verify().says(&[FOUND]);
    assert_eq!(machine.0.read("runs"), "run\nrun\n");
    assert!(!machine.0.files(".cache").0.keys().any(|path| path.ends_with("rubble")));
}
