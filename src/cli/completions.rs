//! `sim completions`: clap's script for a shell, with the names of the bundled puzzles added.
//!
//! clap offers either files or fixed values for an argument, and such values only in bash and zsh.
//! A program can be a file or a puzzle, so each script is amended to offer both.

use clap::Command;
use clap_complete::Shell;

/// The commands whose first argument can be a bundled puzzle.
const COMMANDS: [&str; 12] = [
    "run", "check", "export", "problem", "judge", "test", "gen", "stress", "cases", "validate",
    "source", "trace",
];

const BASH: &str = r#"_sim_with_puzzles() {
    _sim "$@"
    [[ $COMP_CWORD -eq 2 && " @COMMANDS@ " == *" $3 "* ]] || return 0
    local puzzles=($(compgen -W "@NAMES@" -- "$2"))
    # Bash looks for files by itself only when nothing else matches.
    [[ ${#puzzles[@]} -gt 0 ]] || return 0
    local IFS=$'\n'
    COMPREPLY+=("${puzzles[@]}" $(compgen -f -- "$2"))
    compopt -o filenames 2>/dev/null
    return 0
}

"#;

const FISH: &str = r#"complete -c sim -n "__fish_sim_using_subcommand @COMMANDS@; and __fish_is_nth_token 2" -a "@NAMES@"
"#;

const POWERSHELL: &str = r#"    if (($command -replace '^sim;') -in (-split '@COMMANDS@')) {
        $puzzles = (-split '@NAMES@').Where{ $_ -like "$wordToComplete*" }
        $puzzles.ForEach{ [CompletionResult]::new($_) }
        # PowerShell looks for files by itself only when nothing else matches.
        if ($puzzles) { [CompletionCompleters]::CompleteFilename($wordToComplete) }
    }
"#;

const ELVISH: &str = "    if (has-value [@COMMANDS@] (str:trim-prefix $command 'sim;')) {
        put @NAMES@
    }
";

pub(super) fn script(shell: Shell, mut command: Command) -> String {
    let names: Vec<_> = sim_programs::ALL.iter().map(|puzzle| puzzle.name).collect();
    let filled = |template: &str| {
        template.replace("@COMMANDS@", &COMMANDS.join(" ")).replace("@NAMES@", &names.join(" "))
    };
    if shell == Shell::Zsh {
        command.build();
        command = COMMANDS.iter().fold(command, |all, name| all.mut_subcommand(name, marked));
    }
    let mut bytes = Vec::new();
    clap_complete::generate(shell, &mut command, "sim", &mut bytes);
    let mut script = String::from_utf8_lossy(&bytes).into_owned();
    let end_of_function = script.rfind('}').unwrap_or(0);
    match shell {
        Shell::Bash => script = filled(BASH) + &script.replace("-F _sim ", "-F _sim_with_puzzles "),
        Shell::Zsh => script = script.replace("(PUZZLE)", &filled("{compadd @NAMES@; _files}")),
        Shell::Fish => script += &filled(FISH),
        Shell::PowerShell => script.insert_str(end_of_function, &filled(POWERSHELL)),
        Shell::Elvish => script.insert_str(end_of_function, &filled(ELVISH)),
        _ => {}
    }
    script
}

/// Gives the first argument the one value `PUZZLE`, which shows where it is in zsh's script.
fn marked(command: Command) -> Command {
    let first = command.get_positionals().next().map(|argument| argument.get_id().clone());
    // `mut_arg` would move it behind the other arguments.
    command.mut_args(|argument| {
        if Some(argument.get_id()) == first.as_ref() {
            argument.value_parser(["PUZZLE"])
        } else {
            argument
        }
    })
}
