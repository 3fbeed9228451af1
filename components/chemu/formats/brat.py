"""brat's standoff format: a `.txt` file with an `.ann` file beside it."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chemu.schema import Annotation, Link, Mention

_SPAN = re.compile(r"(T\S*)\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\t(.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+) (\w+:\S+) (\w+:\S+)\s*")
# Attributes, normalisations and notes change no span or relation.
_REMARKS = ("A", "M", "N", "#")


def _files(folder: Any) -> Iterator[Any]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if not entry.name.startswith((".", "__MACOSX")):
            yield from _files(entry) if entry.is_dir() else [entry]


def _read(file: Any) -> str:
    """Offsets count every character, so line ends are left as they are."""
    data = file.read_bytes()
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{file}: not UTF-8 text (byte {error.start})") from None


def _parse(id: str, text: str, file: Any, skipped: Counter[str]) -> Annotation:
    mentions: dict[str, Mention] = {}
    relations = []
    for number, line in enumerate(io.StringIO(_read(file), newline=None), 1):
        line = line.rstrip("\n")
        if span := _SPAN.fullmatch(line):
            offsets = [int(offset) for offset in re.findall(r"\d+", span[3])]
            parts = [text[start:end] for start, end in zip(offsets[::2], offsets[1::2], strict=True)]
            quoted = " ".join(parts) if span[4] is None else span[4]
            if not offsets[0] < offsets[-1] <= len(text) or " ".join(parts).split() != quoted.split():
                raise ValueError(
                    f"{file}, line {number}: the text at {span[3]} is {' '.join(parts)!r}, not {quoted!r}. "
                    "Was the .txt file edited, or saved with other line ends?"
                )
            # brat itself splits a span at a line break.
            if any(text[end:start].strip() for end, start in zip(offsets[1::2], offsets[2::2], strict=False)):
                skipped["discontinuous spans, read from first start to last end"] += 1
            mentions[span[1]] = Mention(offsets[0], offsets[-1], span[2])
        elif relation := _RELATION.fullmatch(line):
            first, second = sorted(relation.groups()[1:], key=lambda argument: argument.startswith("Arg2:"))
            relations.append((number, relation[1], first.partition(":")[2], second.partition(":")[2]))
        elif line.startswith(("E", "*")):
            skipped["brat events and equivalences, not read"] += 1
        elif line.strip() and not line.startswith(_REMARKS):
            raise ValueError(f"{file}, line {number}: not a brat annotation: {line[:60]!r}")
    links = []
    for number, label, trigger, argument in relations:
        if missing := {trigger, argument} - mentions.keys():
            raise ValueError(f"{file}, line {number}: there is no span {min(missing)}")
        links.append(Link(mentions[trigger], mentions[argument], label))
    return Annotation(id, text, sorted(set(mentions.values())), sorted(set(links)))


def read_brat(path: Path, skipped: Counter[str] | None = None) -> list[Annotation]:
    """Read a folder or a zip archive. What is passed over is counted in `skipped`, by kind.

    An id is the file's path below the deepest folder that holds them all, without its suffix.
    """
    skipped = Counter() if skipped is None else skipped
    if not path.is_dir() and not zipfile.is_zipfile(path):
        raise ValueError(
            f"{path}: {'neither a folder nor a zip archive' if path.exists() else 'no such file or folder'}"
        )
    files = {Path(str(file)): file for file in _files(path if path.is_dir() else zipfile.Path(path))}
    labelled = [name for name in files if name.suffix == ".ann"]
    if not labelled:
        raise ValueError(f"{path}: no .ann files")
    if unlabelled := sum(name.suffix == ".txt" and name.with_suffix(".ann") not in files for name in files):
        skipped["texts without an .ann file, not read"] += unlabelled
    root = next(folder for folder in labelled[0].parents if all(name.is_relative_to(folder) for name in labelled))
    annotations = []
    for name in labelled:
        if name.with_suffix(".txt") not in files:
            raise ValueError(f"{name}: there is no .txt file beside it")
        id = name.relative_to(root).with_suffix("").as_posix()
        annotations.append(_parse(id, _read(files[name.with_suffix(".txt")]), files[name], skipped))
    return annotations


def standoff(annotation: Annotation) -> str:
    """The content of the `.ann` file. A span over a line break is written in fragments, as brat does."""
    ids = {mention: f"T{number}" for number, mention in enumerate(annotation.mentions, 1)}
    lines = []
    for mention, id in ids.items():
        fragments = list(re.compile(r"[^\r\n]+").finditer(annotation.text, mention.start, mention.end))
        offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
        lines.append(f"{id}\t{mention.label} {offsets}\t{' '.join(fragment[0] for fragment in fragments)}\n")
    for number, (trigger, argument, label) in enumerate(annotation.links, 1):
        lines.append(f"R{number}\t{label} Arg1:{ids[trigger]} Arg2:{ids[argument]}\n")
    return "".join(lines)


def write_brat(annotation: Annotation, folder: Path) -> None:
    (folder / annotation.id).parent.mkdir(parents=True, exist_ok=True)
    # Reading drops one byte order mark, so a text that begins with that character needs two.
    encoding = "utf-8-sig" if annotation.text.startswith("\ufeff") else "utf-8"
    (folder / f"{annotation.id}.txt").write_bytes(annotation.text.encode(encoding))
    (folder / f"{annotation.id}.ann").write_bytes(standoff(annotation).encode())
