"""Our own lists of names: those with one settled structure, and those that must get none."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple


class Entry(NamedTuple):
    formula: str
    smiles: str
    symbols: list[str]
    """Abbreviations and formulas, in which case matters: CO is not Co."""
    names: list[str]


class Parent(NamedTuple):
    """A trivial name that takes substituents, and a systematic one with the same numbering."""

    formula: str
    systematic: str
    names: list[str]


_LONGEST_SYMBOL = 40
_COMPOUND_FILES = ("compounds.txt", "trivial_names.txt", "drugs.txt")
# "I-2" and "H(2)" are labels, so a hyphen or bracket before a digit stays.
_NOT_PART_OF_SYMBOL = re.compile(r"[ ,)\]]|[-(\[](?!\d)")
_NOT_PART_OF_NAME = re.compile(r"[-\s,.·/()\[\]{}]")


def _symbol_key(text: str) -> str:
    return _NOT_PART_OF_SYMBOL.sub("", text)


@lru_cache(maxsize=64)
def name_key(text: str) -> str:
    """Primes stay, and so does a sign of rotation: N,N- and N,N'-dimethylethylenediamine differ."""
    return _NOT_PART_OF_NAME.sub("", text.replace("(-)", "−")).lower()


def _rows(file: str) -> Iterator[str]:
    lines = (files("chemu.chemistry") / "data" / file).read_text(encoding="utf-8").splitlines()
    return (line for line in lines if line and not line.startswith("#"))


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(";") if item.strip()]


@cache
def entries() -> list[Entry]:
    rows = (row.split("|") for file in _COMPOUND_FILES for row in _rows(file))
    return [Entry(row[0].strip(), row[1].strip(), _items(row[2]), _items(row[3])) for row in rows]


@cache
def parents() -> list[Parent]:
    rows = (row.split("|") for row in _rows("parents.txt"))
    return [Parent(row[0].strip(), row[1].strip(), _items(row[2])) for row in rows]


@cache
def ambiguous_names() -> list[str]:
    return [name for row in _rows("ambiguous.txt") for name in _items(row)]


@cache
def _indexes() -> tuple[dict[str, str], dict[str, str], frozenset[str]]:
    return (
        {_symbol_key(symbol): entry.smiles for entry in entries() for symbol in entry.symbols},
        {name_key(name): entry.smiles for entry in entries() for name in entry.names},
        frozenset(map(name_key, ambiguous_names())),
    )


def dictionary_smiles(text: str) -> str | None:
    by_symbol, by_name, _ = _indexes()
    return (len(text) <= _LONGEST_SYMBOL and by_symbol.get(_symbol_key(text))) or by_name.get(name_key(text))


def is_listed_ambiguous(text: str) -> bool:
    key, (_, _, ambiguous) = name_key(text), _indexes()
    return key in ambiguous or key.removesuffix("s") in ambiguous
