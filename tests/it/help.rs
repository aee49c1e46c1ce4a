use crate::sandbox::Sandbox;

#[test]
fn every_command_has_help_with_examples() {
    for command in ["", "check", "fmt", "lsp", "explain", "run", "replay", "conform", "graph", "completions"] {
        Sandbox::new().run(&format!("{command} --help")).prints_parts(&["Usage:", "Examples:", "gatherflow "]);
    }
}

#[test]
fn a_call_that_makes_no_sense_exits_2() {
    Sandbox::new().run("chekc a.abl").exits(2).remarks(&["similar subcommand", "check"]);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        Sandbox::new().run(&format!("completions {shell}")).prints_parts(&["deny-warnings"]);
    }
}
