"""What the commands share: messages on stderr, the progress bar, and the options that choose a pipeline."""

import argparse
import gc
import sys
from typing import Any

from spacy.language import Language
from tqdm import tqdm

from chemu.formats.extraction import load_pipeline
from chemu.formats.writers.wording import one_line


def say(message: object) -> None:
    """One line on stderr, above any progress bar."""
    tqdm.write(f"chemu: {one_line(str(message))}", file=sys.stderr)


def progress_bar(*args: Any, **options: Any) -> tqdm:
    """Only on a terminal, and gone when the work is done."""
    return tqdm(*args, disable=None, leave=False, dynamic_ncols=True, **options)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--text-column", metavar="COLUMN", help="the column of CSV or JSON Lines to read (text)")
    parser.add_argument("--encoding", help="that of input which is not Unicode, such as cp1252")


def add_model_options(parser: argparse.ArgumentParser, gpu_option: str = "--gpu") -> None:
    parser.add_argument("--model", default="en_chemu_trf", help="a spaCy pipeline's name or folder (%(default)s)")
    parser.add_argument(gpu_option, action="store_true", help="run on the GPU; needs the extra cuda12x or cuda13x")


def load_model(args: argparse.Namespace) -> Language:
    # What is loaded lives as long as the command. Searching it for garbage would cost a second, now and at exit.
    thresholds = gc.get_threshold()
    gc.set_threshold(0)  # Not `disable`, which a library undoes as it is imported.
    try:
        return load_pipeline(args.model, gpu=args.gpu)
    finally:
        gc.freeze()
        gc.set_threshold(*thresholds)
