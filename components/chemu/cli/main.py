"""The `chemu` command. Each subcommand is a module with `add_arguments(parser)` and `run(args) -> exit status`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from chemu.chemistry.opsin import OpsinError
from chemu.cli import annotate, batch, evaluate, extract
from chemu.cli.console import say

COMMANDS = {"extract": extract, "evaluate": evaluate, "batch": batch, "annotate": annotate}

# What a shell reports for a command that SIGINT or SIGPIPE ended.
_INTERRUPTED, _BROKEN_PIPE = 130, 141


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="chemu", description="Reads chemical patents and returns their reactions.")
    parser.add_argument("--version", action="version", version=f"en_chemu_trf {version('en_chemu_trf')}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        status = COMMANDS[args.command].run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (OpsinError, OSError, ValueError) as error:
        say(error)
        return 1
    return status
