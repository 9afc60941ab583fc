//! What each command does with terminals, pipes and the files that it replaces.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::{Folder, Ran};

/// Each option that writes a whole file, as `out`. Logs and traces have tests of their own.
const WRITERS: [&str; 6] = [
    "map farm.geojson --svg out",
    "map farm.geojson --geojson out",
    "plan --map farm.geojson --cost length --svg out",
    "audit --html out",
    "orchard run --aisles 2 --svg out",
    "orchard turn --offset 3.5 --room 8.2 --svg out",
];

#[test]
fn colours_obey_no_color() {
    let folder = Folder::empty();
    for arguments in ["--help", "hunt --cases many"] {
        let coloured = |no_color| {
            let mut command = folder.command(arguments);
            let ran = Ran::of(command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color), "");
            (ran.out + &ran.err).contains('\x1b')
        };
        assert!(coloured("") && !coloured("1"), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::empty();
    let case = r#"{"fn":"stop_cap","in":{"room":4}}"#;
    folder.write("case", case);
    for arguments in ["--help", "completions zsh", "functions", "params", "eval", "check --json"] {
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        let mut command = folder.command(arguments);
        let ran = Ran::of(command.stdout(closed), case).exits(0);
        assert_eq!(ran.err, "", "{arguments}");
    }
}

#[test]
fn bash_completes_commands_and_options() {
    let script = r#"eval "$(fieldproof completions bash)"
        COMP_WORDS=(fieldproof ver) COMP_CWORD=1; _fieldproof fieldproof ver fieldproof; echo $COMPREPLY
        COMP_WORDS=(fieldproof orchard run --he) COMP_CWORD=3; _fieldproof fieldproof --he run; echo $COMPREPLY"#;
    let folder = Folder::empty();
    folder.write("script", script);
    assert_eq!(folder.shell("bash script").exits(0).out, "verify\n--headland\n");
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let ran = Folder::empty().run("params --params 'a\x1b[2J\u{9b}b\r.toml'").exits(2);
    assert!(ran.err.contains(r"a\u001b[2J\u009bb\u000d.toml"), "{ran:?}");
}

#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file_and_a_new_one_keeps_its_mode() {
    let folder = Folder::empty();
    folder.write("farm.geojson", include_str!("../../examples/farm.geojson"));
    for writer in WRITERS {
        folder.write("out", "old");
        fs::set_permissions(folder.path("out"), fs::Permissions::from_mode(0o600)).unwrap();
        folder.run(&format!("{writer} --force")).exits(0);
        let (new, mode) =
            (folder.read("out"), folder.path("out").metadata().unwrap().permissions());
        assert!(new.len() > 1024 && mode.mode() & 0o777 == 0o600, "{writer}");

        // Past the limit a write fails, or else the system kills the writer in the middle of it.
        let limited = format!("ulimit -f 1; exec fieldproof {writer}");
        folder.shell(&format!("trap '' XFSZ; {limited}")).exits(2).says(&["cannot write", "out"]);
        folder.shell(&limited).exits(-1);
        assert_eq!(folder.read("out"), new, "{writer}");
    }
}
