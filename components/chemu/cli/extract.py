"""Find the entities, events and reactions in patents and other texts."""

import argparse
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from itertools import chain, islice
from pathlib import Path

from tqdm import tqdm

from chemu.chemistry.opsin import OpsinError, shared_opsin
from chemu.cli.console import add_model_options, add_reading_options, load_model, progress_bar, say
from chemu.formats.document import Document, OnError, ReadError
from chemu.formats.extraction import Extraction, extract
from chemu.formats.inputs import Input, find_inputs, read_inputs
from chemu.formats.writers.output import FORMATS, Output, format_of
from chemu.formats.writers.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, an archive, a folder, or - for stdin")
    parser.add_argument(
        "-f",
        "--format",
        choices=FORMATS,
        help="by default from OUT's suffix; else table on a terminal, jsonl in a pipe",
    )
    parser.add_argument("-o", "--output", metavar="OUT", help="a file, or a folder for brat (stdout)")
    add_reading_options(parser)
    parser.add_argument("--creator", metavar="'NAME <E-MAIL>'", help="for ord, whose validation asks who made a record")
    add_model_options(parser)


def _output(args: argparse.Namespace) -> Output:
    path = None if args.output in (None, "-") else Path(args.output)
    format = args.format or (format_of(path) if path else "table" if sys.stdout.isatty() else "jsonl")
    return Output(format, path, args.creator)


def _apart_from(output: Output, inputs: list[Input]) -> list[Input]:
    """Refuses to write over an input."""
    try:
        target = output.path.stat() if output.path else os.fstat(sys.stdout.fileno())
    except OSError:
        return inputs
    clashes = [input for input in inputs if stat.S_ISREG(target.st_mode) and input.is_file(target)]
    if clashes and (output.path or target.st_size or len(inputs) == 1):
        raise ValueError(f"{clashes[0].name}: is both an input and the output; write to another file")
    # The shell has just made this file, as in `chemu extract . > found.jsonl`.
    return [input for input in inputs if input not in clashes]


def _total_size(inputs: list[Input]) -> int | None:
    found = list(filter(None, map(Input.stat, inputs)))
    return sum(each.st_size for each in found) if all(stat.S_ISREG(each.st_mode) for each in found) else None


def _extractions(
    args: argparse.Namespace, output: Output, documents: Iterator[Document], on_error: OnError
) -> Iterator[Extraction]:
    """The model is loaded only once there is something to read."""
    if first := next(documents, None):
        if output.format != "brat":
            # Java starts while the model loads. If it cannot, the first name that needs it says so.
            with suppress(OpsinError):
                shared_opsin().prepare()
        nlp = load_model(args)
        if output.needs_reactions and "reactions" not in nlp.pipe_factories.values():
            raise ValueError(f"--model {args.model} has no 'reactions' component, which {output.format} needs")
        yield from extract(nlp, chain([first], documents), on_error=on_error)


def _reported(
    extractions: Iterable[Extraction], bar: tqdm, sizes: list[int], shares_terminal: bool
) -> Iterator[Extraction]:
    """`sizes` fills as the input is read, and counts as progress once results come."""
    reactions = 0
    for documents, extraction in enumerate(extractions, 1):
        with tqdm.external_write_mode() if shares_terminal else nullcontext():
            yield extraction
        if rows := len(extraction.skipped_rows):
            say(f"{extraction.document.id}: {counted(rows, 'table row')} gave no reaction")
        reactions += len(extraction.reactions or ())
        bar.set_postfix_str(f"{counted(documents, 'document')}, {counted(reactions, 'reaction')}", refresh=False)
        bar.update(sum(sizes))
        sizes.clear()


def run(args: argparse.Namespace) -> int:
    status = 0

    def on_error(error: ReadError) -> None:
        nonlocal status
        status = 1
        say(error)

    output = _output(args)
    inputs = _apart_from(output, find_inputs(args.paths, on_error))
    with progress_bar(total=_total_size(inputs), unit="B", unit_scale=True, miniters=0) as bar:
        sizes: list[int] = []
        documents = read_inputs(
            inputs, on_error=on_error, text_column=args.text_column, encoding=args.encoding, on_read=sizes.append
        )
        extractions = _extractions(args, output, documents, on_error)
        first = list(islice(extractions, 1))
        # Where every input failed, an earlier output stays as it is.
        if first or not status:
            shares_terminal = not output.path and sys.stdout.isatty()
            output.write(_reported(chain(first, extractions), bar, sizes, shares_terminal), say)
    return status
