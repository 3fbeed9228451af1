"""What a page carries besides its text: running heads, page numbers and line numbers."""

import math
import re
from collections import defaultdict
from itertools import pairwise

from chemu.formats.pdf_words import Word, phrases_of, rows_of, text_of

Page = list[Word]
HEADING = re.compile(
    r"(?i:(?:(?:comparative|reference|synthesis|preparative|general) )?"
    r"(?:examples?|step|stage|part|preparation|intermediate|compound|method|procedure|table|scheme)) "
    r"(?:No\. )?(?:\(?\d|[A-Z]{1,4}\b|\(?[a-z]\))"
)
_EDGE_ROWS = 3
_PAGE_NUMBER = re.compile(r"[-–—(\[ ]*(?:(?:Page|Sheet) )?\d{1,4}(?: ?(?:/|of) ?\d{1,4})?[-–—)\] ]*", re.IGNORECASE)
_PATENT_NUMBER = re.compile(r"(?:(?:US|EP|WO) ?\d[\d ,/]{5,12}(?: ?[ABC]\d?)?|\d,\d{3},\d{3})")
# What browsers add when printing.
_PRINTED_AT = re.compile(r"\d\d?/\d\d?/\d{2,4}, \d\d?:\d\d(?: [AP]M)?")
_PRINTED_FROM = re.compile(r"(?:file|https?|about|data):\S+ \d+/\d+")
_SENTENCE = re.compile(r"[.,;]\Z|(?: [a-z]+){4}")
_DIGITS = re.compile(r"\d{1,9}")
_LINE_NUMBER = re.compile(r"[1-9]\d{0,4}")
_PROSE_CHARACTERS = 25


def _without(page: Page, words: Page) -> Page:
    dropped = {word.order for word in words}
    return [word for word in page if word.order not in dropped]


def _edges(rows: list[Page]) -> list[list[tuple[Page, float, bool]]]:
    """The outer rows at the top and at the bottom, from the outside in.

    Each comes with its distance from the next, and whether a gap further in sets it apart from the body.
    """
    pitches = sorted(lower[0].baseline - upper[0].baseline for upper, lower in pairwise(rows)) or [0]
    edges = []
    for inward in rows[: _EDGE_ROWS + 1], rows[::-1][: _EDGE_ROWS + 1]:
        gaps = [*(abs(inner[0].baseline - outer[0].baseline) for outer, inner in pairwise(inward)), math.inf]
        least = 1.4 * min(pitches[len(pitches) // 4], 1.25 * inward[-1][0].size)
        outer_rows = enumerate(inward[:_EDGE_ROWS])
        edges.append([(row, gaps[index], max(gaps[index:_EDGE_ROWS]) > least) for index, row in outer_rows])
    return edges


def _repeats(places: list[tuple[int, Page]], page: int, row: Page) -> int:
    """The nearby pages with this row at the same height, its numbers the same or counting pages or columns."""
    numbers = _DIGITS.findall(text_of(row))
    return sum(
        abs(other[0].baseline - row[0].baseline) < 0.6 * row[0].size
        and all(
            int(theirs) - int(ours) in (0, other_page - page, 2 * (other_page - page))
            for ours, theirs in zip(numbers, _DIGITS.findall(text_of(other)), strict=True)
        )
        for other_page, other in places
    )


def _is_known_head(row: Page, gap: float, is_short: bool) -> bool:
    """What needs no second page to tell it. In a long document, a bare number must be seen to count the pages."""
    texts = [text_of(phrase) for phrase in phrases_of(row)]
    if any(map(_PATENT_NUMBER.fullmatch, texts)):
        return len(texts) <= 3 and gap > 1.5 * row[0].size
    if len(texts) <= 2 and (_PRINTED_AT.fullmatch(texts[0]) or _PRINTED_FROM.fullmatch(text_of(row))):
        return True
    numbers = [text for text in texts if _PAGE_NUMBER.fullmatch(text)]
    is_named = any(re.search("[a-z/]", text) for text in numbers)
    return gap > 2 * row[0].size and (is_named or (is_short and len(numbers) == len(texts) <= 2))


def without_running_heads(pages: list[Page]) -> tuple[list[Page], list[str]]:
    """The pages without their heads and feet, and the text of those."""
    edges = [_edges(rows_of(page)) for page in pages]
    places: dict[tuple[int, int, str], list[Page]] = defaultdict(list)
    for number, sides in enumerate(edges):
        for side, rows in enumerate(sides):
            for row, _, _ in rows:
                places[number, side, _DIGITS.sub("0", text_of(row))].append(row)
    bodies, heads = [], []
    for number, (page, sides) in enumerate(zip(pages, edges, strict=True)):
        nearby = range(max(0, number - 6), min(len(pages), number + 7))
        dropped: Page = []
        for side, rows in enumerate(sides):
            for row, gap, is_apart in rows:
                text = text_of(row)
                shape = _DIGITS.sub("0", text)
                alike = [(other, twin) for other in nearby for twin in places.get((other, side, shape), ())]
                repeats = _repeats(alike, number, row)
                # A third allows for heads that differ on left and right pages. Examples that fill a page each
                # may begin and end alike, but with a heading and a full stop.
                needed = max(2, len(nearby) / 3) if is_apart else max(3, 0.7 * len(nearby))
                is_text = HEADING.match(text) or _SENTENCE.search(text) and gap < 5 * row[0].size
                if (repeats < needed or is_text) and not _is_known_head(row, gap, len(pages) <= 2):
                    break
                heads.append(text)
                dropped += row
                if _PRINTED_AT.match(text) or _PRINTED_FROM.match(text):
                    break
        bodies.append(_without(page, dropped))
    return bodies, heads


def _prose(rows: list[Page]) -> list[tuple[float, float]]:
    """Where the long runs of words begin and end."""
    phrases = (phrase for row in rows for phrase in phrases_of(row))
    return [(phrase[0].left, phrase[-1].right) for phrase in phrases if len(text_of(phrase)) >= _PROSE_CHARACTERS]


def _lone_numbers(page: Page) -> Page:
    """The numbers that no space joins to the words before and after them."""
    numbers = []
    for row in rows_of(page):
        is_joined = [
            right.left - left.right < 0.4 * left.size or (left.has_space and right.order == left.order + 1)
            for left, right in pairwise(row)
        ]
        sides = zip(row, [False, *is_joined], [*is_joined, False], strict=True)
        numbers += [word for word, *joined in sides if _LINE_NUMBER.fullmatch(word.text) and not any(joined)]
    return numbers


def _stacks(numbers: Page) -> list[Page]:
    stacks: list[Page] = []
    for word in sorted(numbers, key=lambda word: word.left):
        if not stacks or word.left > stacks[-1][-1].right:
            stacks.append([])
        stacks[-1].append(word)
    return [sorted(stack, key=lambda word: word.baseline) for stack in stacks]


def _counts_lines(stack: Page, page: Page) -> bool:
    steps = {int(lower.text) - int(upper.text) for upper, lower in pairwise(stack)}
    if steps == {1}:
        is_outermost = stack[0].left <= min(word.left for word in page) + 2 * stack[0].size
        return is_outermost and len(stack) >= 0.7 * len(rows_of(page))
    is_spread = all(lower.baseline - upper.baseline > 3.5 * upper.size for upper, lower in pairwise(stack))
    if not is_spread or any(int(word.text) % 5 for word in stack):
        return False
    return min(steps) > 0 and min(steps) <= 10 if steps else stack[0].text == "5"


def without_line_numbers(pages: list[Page]) -> list[Page]:
    """Line numbers count up, by fives or on every line, in a strip that prose leaves free."""
    numbers = [_lone_numbers(page) for page in pages]
    prose = [_prose(rows_of(_without(page, lone))) for page, lone in zip(pages, numbers, strict=True)]
    everywhere = [span for spans in prose for span in spans]
    bodies = []
    known: Page = []
    for page, lone, own in zip(pages, numbers, prose, strict=True):
        # A page of tables has too little prose of its own to show where the margins are.
        spans = own if len(own) >= 8 else everywhere
        spans = spans[:: len(spans) // 200 + 1]
        free = [w for w in lone if sum(left < w.right and w.left < right for left, right in spans) <= len(spans) / 4]
        dropped = []
        for stack in _stacks(free) if spans else []:
            is_expected = known and len(stack) == 1 and abs(stack[0].right - known[-1].right) < 1
            if is_expected or _counts_lines(stack, page):
                known = stack
                dropped += stack
        bodies.append(_without(page, dropped))
    return bodies
