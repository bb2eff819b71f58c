"""`text-tutor completion`: a script for the shell, and the answers to its Tab key.

The scripts know only the commands. For the rest they ask here, so they never go out of date.
"""

import argparse
import shlex

from tutor.cli import COMMANDS
from tutor.cli.suggestions import suggest
from tutor.safe import printable

FILES = ":files"
"""The line that tells a script to offer the names of files as well."""

_BASH = """\
_text_tutor() {
    local word=${COMP_WORDS[COMP_CWORD]} line quoted
    COMPREPLY=()
    if [[ $COMP_CWORD == 1 && $word != -* ]]; then
        COMPREPLY=($(compgen -W "@NAMES@" -- "$word"))
        return
    fi
    [[ $word == = ]] && word=
    while IFS= read -r line; do
        if [[ $line == :files ]]; then
            compopt -o default 2>/dev/null
        else
            quoted=$line
            [[ $word == [\\"\\']* ]] || printf -v quoted %q "$line"
            COMPREPLY+=("$quoted")
        fi
    done < <(command text-tutor completion bash --line="${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}
complete -F _text_tutor text-tutor"""

_ZSH = """\
#compdef text-tutor
_text_tutor() {
    local -a found
    if (( CURRENT == 2 )) && [[ $PREFIX != -* ]]; then
        found=(
            @DESCRIBED@
        )
        _describe command found
        return
    fi
    local line="${words[1,CURRENT-1]} $QIPREFIX$PREFIX"
    found=(${(f)"$(command text-tutor completion zsh --line="$line" 2>/dev/null)"})
    compset -P '--*='
    (( ${found[(Ie):files]} )) && _files
    compadd -- ${found:#:files}
}
if [[ $funcstack[1] == _text-tutor ]]; then
    _text_tutor "$@"
else
    compdef _text_tutor text-tutor
fi"""

_FISH = """\
function __text_tutor
    set -l word (commandline -ct)
    set -l option (string match -r -- '^--[^=]+=' $word; or echo '')
    set -l typed (commandline -cp | string collect)
    for line in (command text-tutor completion fish --line="$typed" 2>/dev/null)
        if test "$line" = :files
            __fish_complete_path (string replace -r -- '^--[^=]+=' '' $word)
        else
            printf '%s\\n' $line
        end | string replace -r -- '^' "$option"
    end
end
complete -c text-tutor -f -a '(__text_tutor)'
@RULES@"""

SCRIPTS = {"bash": _BASH, "zsh": _ZSH, "fish": _FISH}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=SCRIPTS, help="the shell to write it for")
    parser.add_argument("--line", help=argparse.SUPPRESS)
    parser.epilog = (
        'In ~/.bashrc: eval "$(text-tutor completion bash)". In ~/.zshrc, after compinit: '
        'eval "$(text-tutor completion zsh)". In config.fish: text-tutor completion fish | source'
    )


def run(args: argparse.Namespace) -> int:
    if args.line is None:
        print(script(args.shell))
        return 0
    names, files = suggest(args.line)
    for name in [*names, *[FILES] * files]:
        if printable(name) == name:
            print(name)
    return 0


def script(shell: str) -> str:
    described = (shlex.quote(f"{name}:{summary}") for name, summary in COMMANDS.items())
    rules = (
        f"complete -c text-tutor -n __fish_use_subcommand -a {name} -d {shlex.quote(summary)}"
        for name, summary in COMMANDS.items()
    )
    return (
        SCRIPTS[shell]
        .replace("@NAMES@", " ".join(COMMANDS))
        .replace("@DESCRIBED@", "\n            ".join(described))
        .replace("@RULES@", "\n".join(rules))
    )
