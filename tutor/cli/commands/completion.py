"""`text-tutor completion`: the script that makes a shell ask the tutor when Tab is pressed."""

import argparse

from argcomplete.shell_integration import shellcode


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell to write it for")
    parser.epilog = (
        'In ~/.bashrc: eval "$(text-tutor completion bash)". In ~/.zshrc, after compinit: '
        'eval "$(text-tutor completion zsh)". In config.fish: text-tutor completion fish | source'
    )


def run(args: argparse.Namespace) -> int:
    # Without the shell's defaults, files are offered only where an argument takes one.
    print(shellcode(["text-tutor"], use_defaults=False, shell=args.shell))
    return 0
