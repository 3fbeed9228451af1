"""PDF with a text layer."""

import re

from chemu.formats.builder import Builder, Publication
from chemu.formats.document import Document, OnError, RawDocument, ReadError
from chemu.formats.pdf_columns import reading_order
from chemu.formats.pdf_margins import without_line_numbers, without_running_heads
from chemu.formats.pdf_paragraphs import paragraphs
from chemu.formats.pdf_words import Word, read_pages, rows_of

_NUMBER = re.compile(r"\b(US|EP|WO) ?(\d[\d ,/]{5,12}\d) ?([ABC]\d?)?\b")
_US_DATE = re.compile(r"(?:Date of Patent|Pub\. Date):? \*?([A-Z][a-z]{2})\w*\.? (\d\d?), (\d{4})")
_EPO_DATE = re.compile(r"\(4[35]\) Date of publication.{0,200}?(\d\d)\.(\d\d)\.(\d{4})")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_OCR = "needs OCR, such as with OCRmyPDF"


def _ranges(pages: list[int]) -> str:
    known = set(pages)
    firsts, lasts = ([page for page in pages if page + step not in known] for step in (-1, 1))
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))


def _publication(heads: list[str], front: list[Word]) -> Publication:
    """The number is taken only from a running head or its labelled place: others are citations."""
    text = " ".join(word.text for row in rows_of(front) for word in row)
    labelled = re.findall(r"(?:\(1[01]\)|(?:Patent|Pub\.) No\.:) ((?:US|EP|WO).{0,24})", text)
    number = next(filter(None, map(_NUMBER.search, [*labelled, *heads])), None)
    if not number:
        return Publication()
    date = ""
    if (us := _US_DATE.search(text)) and us[1] in _MONTHS:
        date = f"{us[3]}{_MONTHS.index(us[1]) // 4 + 1:02}{us[2]:0>2}"
    elif epo := _EPO_DATE.search(text):
        date = epo[3] + epo[2] + epo[1]
    return Publication.of(number[1], number[2], number[3] or "", date)


def parse_pdf(raw: RawDocument, on_error: OnError) -> Document:
    assert isinstance(raw.content, bytes)
    pages, scanned = read_pages(raw.content, raw.where)
    if scanned and not pages:
        raise ReadError(raw.where, f"a scanned PDF, with no readable text layer; it {_OCR}")
    if scanned:
        on_error(ReadError(raw.where, f"no readable text layer on page {_ranges(scanned)}, left out; the file {_OCR}"))
    bodies, heads = without_running_heads(pages)
    builder = Builder()
    for kind, text in paragraphs(reading_order(without_line_numbers(bodies))):
        builder.add(kind, text)
    return builder.document(raw, _publication(heads, pages[0] if pages else []))
