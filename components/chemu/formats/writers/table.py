"""Entities, events and reactions for a person at a terminal."""

import os
import shutil
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from chemu.formats.extraction import Extraction, Record
from chemu.formats.writers import wording
from chemu.formats.writers.wording import one_line

_FILE_WIDTH = 120
_NARROWEST_TEXT = 30
_ROLES = ("reactant", "reagent", "solvent", "workup", "product")


def _columns(rows: Sequence[Sequence[str]], width: int) -> Iterator[str]:
    """Aligned columns, of which the last is wrapped at spaces only, so that a name or a SMILES can be copied."""
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, last in rows:
        start = "".join(f"  {cell:<{size}}" for cell, size in zip(cells, widths, strict=False)) + "  "
        room = max(_NARROWEST_TEXT, width - len(start))
        lines = (
            [last] if len(last) <= room else textwrap.wrap(last, room, break_long_words=False, break_on_hyphens=False)
        )
        yield (start + f"\n{' ' * len(start)}".join(lines)).rstrip()


def _entity_rows(entities: list[Record]) -> list[Sequence[str]]:
    rows = [
        (f"{each['start']}-{each['end']}", each["label"], f"{each['score']:.2f}" if each["score"] else "", each["text"])
        for each in entities
    ]
    return [("offsets", "label", "score", "text"), *rows]


def _event_rows(entities: list[Record], relations: list[Record]) -> list[Sequence[str]]:
    arguments: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for each in relations:
        arguments[each["trigger"]][each["label"]].append(entities[each["argument"]]["text"])
    rows: list[Sequence[str]] = [("at", "kind", "trigger", "role", "arguments")]
    for index, by_label in arguments.items():
        trigger = (str(entities[index]["start"]), entities[index]["label"], entities[index]["text"])
        for number, (label, texts) in enumerate(sorted(by_label.items())):
            rows.append((*(("", "", "") if number else trigger), label, "; ".join(texts)))
    return rows


def _reaction_rows(reaction: Record) -> list[Sequence[str]]:
    rows: list[Sequence[str]] = []
    for role in _ROLES:
        compounds = wording.with_role(reaction, role)
        if role in ("reactant", "product"):
            for compound in compounds:
                rows += [
                    (role, wording.described(compound)),
                    ("", compound["cxsmiles"] or compound["smiles"] or "(no structure)"),
                ]
        elif compounds:
            rows.append((role, "; ".join(map(wording.described, compounds))))
    rows.append(("conditions", "; ".join(wording.conditions_by_step(wording.reaction_steps(reaction)))))
    rows.append(("SMILES", reaction["smiles"] or ""))
    for outcome in ("passed", "unchecked"):
        names = [name for name, check in reaction["checks"].items() if check["outcome"] == outcome]
        rows.append((outcome, ", ".join(wording.CHECK_TITLES[name] for name in names)))
    for name, check in reaction["checks"].items():
        if check["outcome"] == "failed":
            rows.append(("FAILED", f"{wording.CHECK_TITLES[name]}: {check['detail']}"))
    return [row for row in rows if row[1]]


def _sections(extraction: Extraction) -> Iterator[tuple[str, list[Sequence[str]]]]:
    document = extraction.document
    yield (
        f"== {document.id} ({document.source})",
        [] if extraction.entities or extraction.reactions else [("nothing found",)],
    )
    if extraction.entities:
        yield "Entities", _entity_rows(extraction.entities)
    if extraction.relations:
        yield "Events", _event_rows(extraction.entities, extraction.relations)
    for number, reaction in enumerate(extraction.reactions or (), 1):
        about = (reaction["label"], reaction["status"], f"offsets {reaction['start']}-{reaction['end']}")
        yield f"Reaction {number}: {', '.join(filter(None, about))}", _reaction_rows(reaction)


def write_table(extractions: Iterable[Extraction], file: IO[str]) -> None:
    width = shutil.get_terminal_size().columns if file.isatty() else _FILE_WIDTH
    heading = "\x1b[1m{}\x1b[0m" if file.isatty() and not os.environ.get("NO_COLOR") else "{}"
    for extraction in extractions:
        for title, rows in _sections(extraction):
            file.write("\n".join((heading.format(one_line(title)), *_columns(rows, width), "\n")))
        file.flush()
