"""USPTO grants of 1976 to 2001 in APS text: lines of 80 characters, each field after a tag."""

import html
import re
from collections.abc import Iterator
from typing import IO

from chemu.formats.builder import Builder, Publication, image, superscript
from chemu.formats.document import Document, RawDocument
from chemu.formats.streams import Piece, pieces
from chemu.formats.wrapping import ends_inside_name
from chemu.text.normal_form import SPELLED_SYMBOL, normal_form

START = re.compile(r"PATN *[\r\n]+WKU ")
_BORDER = re.compile(r"[\r\n]()PATN *[\r\n]")
_KINDS = {"": "A", "RE": "E", "D": "S", "PP": "P", "H": "H"}
_SECTIONS = {
    "ABST": "Abstract",
    **dict.fromkeys(("GOVT", "PARN", "BSUM", "DRWD", "DETD"), "Description"),
    **dict.fromkeys(("CLMS", "DCLM"), "Claims"),
}
_TAG_WIDTH, _LINE_WIDTH = 5, 80
_SYMBOLS = {
    **{"sym": "⊕", "crclbar": "⊖", "gtoreq": "≥", "ltoreq": "≤", "fwdarw": "→", "dbd": "=", "tbd": "≡"},
    **{"RTM": "®", "ANG": "Å", "apprxeq": "≈", "congruent": "≅", "infin": "∞", "SIGMA": "Σ", "PHI": "Φ"},
}
_SYMBOL = re.compile(rf"(?!\.su[bp]\.){SPELLED_SYMBOL}|\.({'|'.join(_SYMBOLS)})\.")
_IMAGE = re.compile(r"##([A-Z]{3}\d+)##")
_GROUP = "A[cglrsu]|B[ainru]?|C[adeloprsu]?|Et|Fe?|Hg?|Ir?|K|Li|M[egno]|N[ai]?|Os?|P[bdhrt]?|R[hu]|S[bein]?|Ti|Z[nr]"
# A space ends each sub- or superscript, whether or not the formula goes on.
_FORMULA_GOES_ON = re.compile(rf"[)\],;:/'+]|-(?!-? )|--|\(?(?:{_GROUP}|D)+(?![A-Za-z])|\(\w+\)\.sub\.")
_SCRIPT = re.compile(r"\.su([bp])\.((?:(?!\.su[bp]\.)\S)*)( ?)")
_CELL = re.compile(r"\S+(?: \S+)*")


def _modern(text: str) -> str:
    def inline(match: re.Match[str]) -> str:
        before = match.string[max(0, match.start() - 3) : match.start()]
        script = superscript(before, match[2]) if match[1] == "p" else match[2]
        is_closed = script.endswith(tuple(".,;:")) or (
            script.endswith(")") and match.string.startswith("(", match.end())
        )
        return script + ("" if not is_closed and _FORMULA_GOES_ON.match(match.string, match.end()) else match[3])

    text = _SYMBOL.sub(lambda match: _SYMBOLS.get(match[1]) or normal_form(match[0]), text)
    text = re.sub(r"&\w+;", lambda match: html.unescape(match[0]), _SCRIPT.sub(inline, text))
    if "›" in text:
        # How some years keyed square brackets.
        text = text.replace("›", "[").replace("!", "]")
    return _IMAGE.sub(lambda match: image(match[1]), text)


def _unwrapped(lines: list[str]) -> str:
    parts = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        words = line.strip()
        # Only a word longer than a line is cut, wherever the line ends.
        is_cut = len(line) >= _LINE_WIDTH - 1 and " " not in words
        is_open = words.endswith((".sub", ".sup")) or ends_inside_name(words, following.lstrip())
        parts.append(words if is_cut or is_open else words + " ")
    return "".join(parts)


def _table(lines: list[str]) -> str:
    """Where a cell overruns its column, the row goes on in the next line, at the next column."""
    rows: list[list[str]] = []
    last_start = last_end = 0
    for line in lines:
        cells = list(_CELL.finditer(line)) if line.strip("_ ") else []
        if cells and not last_start < cells[0].start() <= last_end:
            rows.append([])
        if cells:
            rows[-1] += [cell[0] for cell in cells]
        last_start, last_end = cells[-1].span() if cells else (0, 0)
    return "\n".join(map("\t".join, rows))


def _fields(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each tag with its lines, in which the tag is blanked so that columns stay in place."""
    tag, lines = "", [""]
    for line in filter(None, map(str.rstrip, re.split(r"[\r\n]+", text.replace("\xa0", " ")))):
        if line[0].isspace():
            lines.append(line)
        else:
            yield tag, lines
            tag, lines = line[:_TAG_WIDTH].strip(), [" " * _TAG_WIDTH + line[_TAG_WIDTH:]]
    yield tag, lines


def _publication(text: str) -> Publication:
    # The number ends in a check character.
    number = re.search(r"[\r\n]WKU +([A-Z]*)(\d+)\S", text[:100])
    date = re.search(r"[\r\n]ISD +(\d+)", text[:3000])
    if not number:
        return Publication()
    return Publication.of("US", number[1] + number[2], _KINDS.get(number[1], ""), date[1] if date else "")


def cut_aps(text: IO[str]) -> Iterator[tuple[str | None, Piece]]:
    """Each patent with its id. A weekly file begins with a line that names the tape."""
    for piece in pieces(text, _BORDER):
        if piece.text.startswith("PATN"):
            yield _publication(piece.text).id, piece


def parse_aps(raw: RawDocument) -> Document:
    assert isinstance(raw.content, str)
    builder = Builder()
    section = claim = None
    for tag, lines in _fields(raw.content):
        if tag == "TTL":
            builder.add("title", _modern(_unwrapped(lines)))
        elif tag in _SECTIONS:
            builder.add("heading", "" if section == _SECTIONS[tag] else _SECTIONS[tag])
            section = _SECTIONS[tag]
        elif not section or tag == "STM":
            continue
        elif tag == "NUM":
            claim = lines[0].strip(" .")
        elif tag.startswith("TBL"):
            # Tables with other tags than "TBL" are running text that has lost its columns.
            builder.add("table", _modern(_table(lines) if tag == "TBL" else "\n".join(lines)))
        else:
            is_claim = section == "Claims"
            kind = "claim" if is_claim else "heading" if tag == "PAC" else "paragraph"
            builder.add(kind, _modern(_unwrapped(lines)), claim if is_claim else None)  # type: ignore[arg-type]
    return builder.document(raw, _publication(raw.content))
