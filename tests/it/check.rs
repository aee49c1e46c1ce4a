use gatherflow_engine::Bundle;

use crate::CLOCK;
use crate::sandbox::{Ran, Sandbox};

fn misspelt_target() -> String {
    CLOCK.replace("THEN: tell", "THEN: tel")
}

fn misspelt_flag() -> String {
    CLOCK.replace("type: date", "type: date\n        infer: True")
}

#[test]
fn a_clean_flow_has_no_problems() {
    let sandbox = Sandbox::with("a.abl", CLOCK);
    sandbox.run("check a.abl").prints("a.abl: no problems\n");
    sandbox.run("check a.abl --json").prints("[]\n");
}

#[test]
fn an_error_shows_its_place_line_and_fix() {
    let output = Sandbox::with("desk/a.abl", misspelt_target()).run("check desk").exits(1).output();
    insta::assert_snapshot!(output);
}

#[test]
fn json_gives_the_code_and_the_place() {
    let found = Sandbox::with("a.abl", misspelt_target()).run("check a.abl --json").exits(1).json_lines();
    let error = found[0].as_array().unwrap().iter().find(|each| each["severity"] == "error").unwrap();
    let place = format!("{} {} {}:{}", error["code"], error["file"], error["line"], error["column"]);
    assert_eq!(place, r#""DANGLING_STEP_REF" "a.abl" 13:11"#);
}

#[test]
fn line_ends_and_a_byte_order_mark_change_no_report() {
    let report = |text: String| Sandbox::with("a.abl", text).run("check a.abl").exits(1).output();
    for end in ["\r\n", "\r"] {
        assert_eq!(report(format!("\u{feff}{}", misspelt_target().replace('\n', end))), report(misspelt_target()));
    }
}

#[test]
fn a_column_counts_characters_however_the_line_is_shown() {
    let sandbox = Sandbox::with("a.abl", misspelt_target().replace("  ", "\t"));
    sandbox.run("check a.abl").exits(1).prints_parts(&["a.abl:13:9\n", "    THEN: tel\n", "          ^^^\n"]);
}

#[test]
fn a_file_that_cannot_be_read_is_the_callers_fault() {
    let sandbox = Sandbox::with("latin.abl", b"AGENT: A\nGOAL: \"caf\xe9\"\n").and("empty/notes.txt", "");
    for flag in ["", "--json"] {
        sandbox.run(&format!("check gone.abl {flag}")).exits(2).remarks(&["gone.abl: cannot read it"]);
        sandbox.run(&format!("check latin.abl {flag}")).exits(2).remarks(&["latin.abl: line 2 is not UTF-8"]);
        sandbox.run(&format!("check empty {flag}")).exits(2).remarks(&["holds no document"]);
    }
}

#[test]
fn a_file_past_the_limit_is_refused_for_its_size() {
    let sandbox = Sandbox::with("a.abl", "é".repeat(Bundle::MAX_FILE_BYTES));
    sandbox.run("check a.abl").exits(1).prints_parts(&["LIMIT_EXCEEDED"]);
}

#[test]
fn a_folder_leaves_hidden_and_foreign_files_alone() {
    let sandbox = Sandbox::with("deep/down/a.abl", CLOCK).and(".old/b.abl", "?").and("ci.yaml", b"name: caf\xe9");
    sandbox.run("check . --json").prints("[]\n");
}

#[test]
fn a_document_brings_its_tool_library_from_within_its_folder_only() {
    let importing = |file: &str| CLOCK.replace("FLOW:", &format!("TOOLS:\n  file: \"{file}\"\n\nFLOW:"));
    let library = "TOOLS:\n  ping() -> {ok: boolean}\n";
    let sandbox = Sandbox::with("desk/lib/net.tools.abl", library).and("net.tools.abl", library);
    let sandbox =
        sandbox.and("desk/a.abl", importing("./lib/net.tools.abl")).and("desk/b.abl", importing("../net.tools.abl"));
    sandbox.run("check desk/a.abl --json").prints("[]\n");
    sandbox.run("check desk/b.abl").exits(1).prints_parts(&["TOOL_IMPORT_NOT_FOUND"]);
}

#[test]
fn a_warning_fails_only_when_denied() {
    let sandbox = Sandbox::with("a.abl", misspelt_flag());
    sandbox.run("check a.abl").prints_parts(&["a.abl: 1 warning"]);
    sandbox.run("check a.abl --deny-warnings").exits(1).prints_parts(&["a.abl: 1 warning"]);
}

#[test]
fn a_fix_changes_no_other_byte() {
    let saved = format!("\u{feff}# café  \r\n{}", misspelt_flag().trim_end().replace('\n', "\r\n"));
    let sandbox = Sandbox::with("a.abl", &saved);
    sandbox.run("check a.abl --fix").prints("a.abl: no problems\n").remarks(&["fixed 1 problem\n"]);
    assert_eq!(sandbox.read("a.abl"), saved.replace("infer: True", "infer: true"));
}

#[cfg(unix)]
#[test]
fn a_fix_keeps_a_link_and_the_permissions() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::with("real.abl", misspelt_flag());
    fs::set_permissions(sandbox.path("real.abl"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.abl", sandbox.path("link.abl")).unwrap();
    sandbox.run("check link.abl --fix --json").prints("[]\n").remarks(&["fixed 1"]);
    assert!(sandbox.path("link.abl").is_symlink());
    assert_eq!(fs::metadata(sandbox.path("real.abl")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn no_color_turns_colours_off() {
    let sandbox = Sandbox::with("a.abl", misspelt_target());
    let mut command = sandbox.command("check a.abl");
    assert!(Ran::of(command.env("CLICOLOR_FORCE", "1"), "").exits(1).output().contains('\u{1b}'));
    assert!(!Ran::of(command.env("NO_COLOR", "1"), "").exits(1).output().contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let sandbox = Sandbox::with("a.abl", misspelt_target());
    let (_, closed) = std::io::pipe().unwrap();
    Ran::of(sandbox.command("check a.abl").stdout(closed), "").exits(1);
}
