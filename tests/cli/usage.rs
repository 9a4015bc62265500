//! Help, completions and colour.

use crate::support::{Run, Sandbox};

#[test]
fn every_command_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.run("--help").exits(0).stdout;
    let listed = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert_eq!(commands.len(), 12);
    for command in commands {
        sandbox
            .run(&format!("{command} --help"))
            .exits(0)
            .prints("Example")
            .prints(&format!("  ownlog {command} "));
    }
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish"] {
        Sandbox::new()
            .run(&format!("completions {shell}"))
            .exits(0)
            .prints("annotate")
            .prints("assume-copyable");
    }
}

#[test]
fn no_color_wins_over_forced_colour() {
    let sandbox = Sandbox::with(&[("p.own", "block B { use(x); }")]);
    let has_colour = |variables: &[&str]| {
        let mut command = sandbox.command(&["check", "p.own"]);
        command
            .env_remove("NO_COLOR")
            .envs(variables.iter().map(|name| (name, "1")));
        Run::of(&mut command).exits(1).stdout.contains('\x1b')
    };
    assert_eq!(
        [
            &[][..],
            &["CLICOLOR_FORCE"],
            &["CLICOLOR_FORCE", "NO_COLOR"]
        ]
        .map(has_colour),
        [false, true, false]
    );
}

#[test]
fn run_keeps_a_row_of_empty_symbols() {
    let program = ".decl pair(a: symbol, b: symbol)\n.input pair\n.output pair\n";
    let sandbox = Sandbox::with(&[("p.dl", program), ("pair.facts", "\t\n\n")]);
    sandbox.run("run p.dl").exits(0);
    assert_eq!(sandbox.read("pair.csv"), "\t\n");
}
