"""The words of a PDF and their places, from PDFium. Lengths are in points, and y grows down the page."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from chemu.formats.builder import superscript
from chemu.formats.document import ReadError
from chemu.formats.limits import MAX_CHARACTERS, MAX_PDF_PAGES, TOO_MUCH_TEXT

# Distances between glyphs, in units of the font's size.
WORD_GAP = 0.12
PHRASE_GAP = 0.75
_SCRIPT_SHIFT = 0.62
_STAMP_CHARACTERS = 200

_GREEK = "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"
_REPAIRS = str.maketrans(
    # Word writes the Symbol font's characters into the private use area.
    {chr(0xF061 + index): letter for index, letter in enumerate(_GREEK)}
    | dict(zip("\uf02d\uf044\uf0a2\uf0a3\uf0ae\uf0b0\uf0b1\uf0b3\uf0b4\uf0b7\uf0d7", "−Δ′≤→°±≥×•·", strict=True))
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_UNMAPPED = re.compile("[\x01-\x1f\ue000-\uf8ff\ufffd]")


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    order: int  # In which the page draws it.
    has_space: bool = False  # Whether a space is drawn after it.
    has_script: bool = False


def rows_of(words: list[Word]) -> list[list[Word]]:
    """The words on each baseline from left to right, raised and lowered ones included."""
    rows: list[list[Word]] = []
    anchor = None
    for word in sorted(words, key=attrgetter("baseline")):
        reach = 0.3 if anchor and abs(word.size - anchor.size) < 0.1 * word.size else _SCRIPT_SHIFT
        if anchor and word.baseline - anchor.baseline < reach * min(max(word.size, anchor.size), 1.5 * word.size):
            rows[-1].append(word)
            anchor = word if word.size > 1.1 * anchor.size else anchor
        else:
            rows.append([word])
            anchor = word
    return [sorted(row, key=attrgetter("left")) for row in rows]


def phrases_of(row: list[Word]) -> list[list[Word]]:
    """A row cut at its wide gaps. Justified text has wide gaps too, but with spaces drawn in them."""
    phrases = [[row[0]]]
    for before, word in zip(row, row[1:], strict=False):
        is_spaced = before.has_space and word.order == before.order + 1
        if word.left - before.right > (2 if is_spaced else 1) * PHRASE_GAP * max(before.size, word.size):
            phrases.append([])
        phrases[-1].append(word)
    return phrases


def text_of(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def _glyphs(page: Any) -> Iterator[tuple[str, int, float, float, float, float, bool]]:
    """Each glyph's text, quarter turns, left, right and baseline as if upright, size and boldness."""
    box, matrix, font = pdfium.FS_RECTF(), pdfium.FS_MATRIX(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    style, turns, size, is_bold = None, 0, 0.0, False
    for index in range(pdfium.FPDFText_CountChars(page)):
        code = pdfium.FPDFText_GetUnicode(page, index)
        text = chr(code) if 0 < code <= 0x10FFFF else "\ufffd"
        if text.isspace():
            # PDFium guesses at spaces and line ends of its own.
            if not pdfium.FPDFText_IsGenerated(page, index):
                yield " ", turns, 0, 0, 0, 0, False
            continue
        if code == 2 and pdfium.FPDFText_IsHyphen(page, index):
            text = "-"
        pdfium.FPDFText_GetLooseCharBox(page, index, box)
        pdfium.FPDFText_GetCharOrigin(page, index, x, y)
        if style != (style := (y.value, round(box.top - box.bottom, 1))):
            pdfium.FPDFText_GetMatrix(page, index, matrix)
            pdfium.FPDFText_GetFontInfo(page, index, font, len(font), None)
            is_level = abs(matrix.a) >= abs(matrix.b)
            turns = (0 if matrix.a > 0 else 2) if is_level else (1 if matrix.b > 0 else 3)
            height = abs(matrix.d if is_level else matrix.c)
            size = abs(pdfium.FPDFText_GetFontSize(page, index)) * height or 1.0
            is_bold = b"Bold" in font.value
            if min(abs(matrix.a), abs(matrix.b)) > 0.3 * max(abs(matrix.a), abs(matrix.b)):
                turns = 4  # A slanting watermark.
        if turns == 1:
            yield text, turns, y.value, box.top, x.value, size, is_bold
        elif turns == 2:
            yield text, turns, -x.value, -box.left, y.value, size, is_bold
        elif turns == 3:
            yield text, turns, -y.value, -box.bottom, -x.value, size, is_bold
        else:
            yield text, turns, x.value, box.right, -y.value, size, is_bold


def _words(page: Any) -> list[list[Word]]:
    """The words in each direction of writing, the commonest first."""
    directions: dict[int, list[Word]] = {}
    word, raised = None, ""
    for text, turns, left, right, baseline, size, is_bold in [*_glyphs(page), (" ", 0, 0, 0, 0, 0, False)]:
        goes_on = is_raised = False
        if word and text != " ":
            em, shift = max(size, word.size), baseline - word.baseline
            # A subscript and a superscript may stand one above the other.
            goes_on = -1.2 * em < left - word.right < WORD_GAP * em and abs(shift) < _SCRIPT_SHIFT * em
            is_raised = goes_on and shift < -0.15 * em
        if word and raised and not is_raised:
            word.text, raised = word.text + superscript(word.text, raised), ""
        if text == " ":
            if word:
                word.has_space = True
            word = None
        elif word and goes_on:
            word.right = max(word.right, right)
            word.has_script |= abs(baseline - word.baseline) > 0.1 * size
            if size > 1.1 * word.size:
                word.baseline, word.size, is_raised = baseline, size, False
            if is_raised:
                raised += text
            else:
                word.text += text
        else:
            words = directions.setdefault(turns, [])
            words.append(word := Word(text, left, right, baseline, size, is_bold, len(words)))
    for words in directions.values():
        for word in words:
            if not word.text.isascii():
                # PDFium may give a character as two UTF-16 halves.
                whole = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                word.text = whole.translate(_REPAIRS)
    return sorted(directions.values(), key=len, reverse=True)


def _is_scanned(page: Any, text: str) -> bool:
    """A picture of the page with at most a stamp, text drawn as outlines, or fonts that name no characters."""
    if len(text) >= _STAMP_CHARACTERS:
        return len(_UNMAPPED.findall(text)) > len(text) / 5
    area, objects = 0.0, list(page.get_objects(max_depth=4))
    for drawn in objects:
        if drawn.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = drawn.get_bounds()
            area += (right - left) * (top - bottom)
    return area > 0.7 * page.get_width() * page.get_height() or (not text and (area > 0 or len(objects) > 100))


def read_pages(content: bytes, where: str) -> tuple[list[list[Word]], list[int]]:
    """The words of each page that has text, and the numbers of the scanned pages."""
    pages, scanned, characters = [], [], 0
    try:
        with closing(pypdfium2.PdfDocument(content)) as pdf:
            if len(pdf) > MAX_PDF_PAGES:
                raise ReadError(where, f"longer than the limit of {MAX_PDF_PAGES:,} pages")
            for number in range(len(pdf)):
                with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
                    if (characters := characters + layer.count_chars()) > MAX_CHARACTERS:
                        raise ReadError(where, TOO_MUCH_TEXT)
                    main, *turned = _words(layer.raw) or [[]]
                    if _is_scanned(page, text_of(main)):
                        scanned.append(number + 1)
                    elif main:
                        # Little text across the page's direction is a stamp; much is a table turned on its side.
                        pages += [main, *(words for words in turned if len(text_of(words)) >= _STAMP_CHARACTERS)]
    except pypdfium2.PdfiumError as error:
        cause = "encrypted PDF; remove its password" if "password" in str(error) else f"malformed PDF: {error}"
        raise ReadError(where, cause) from None
    return pages, scanned
