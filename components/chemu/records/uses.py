"""Tells what each mention is there for: put in, obtained, replaced, recovered, denied, or only cited."""

import re

from chemu.records.analogies import is_made_elsewhere, is_model, is_precedent, is_replaced
from chemu.records.drafts import Item, head_of
from chemu.records.losses import is_denied, is_recovered
from chemu.records.outcomes import (
    AFTER_GIVING,
    BE,
    OBTAINED,
    guess_product,
    has_yield,
    is_made_on_the_way,
    is_product,
)
from chemu.records.passage import Passage
from chemu.records.vocabulary import MADE

_MADE_FROM = re.compile(rf"\b(?:{MADE}\b|from\b)")
_MADE_CLAUSE = re.compile(
    r"(?:, (?:¤ )?(?:which|that) [\w ]{0,25}?|,?) (?:(?:which|that|itself|had|has|been|was|is|previously|earlier"
    rf"|freshly|in turn|readily) )*{MADE}\b(?:(?<= of)|(?<=from)|(?! [§¤]))"
)
_RESULT_BELOW = re.compile(r"\.?\nYield\b")
_SAID_OF_IT = re.compile(r", (?:which|whose|itself) [^;\n]{1,200}?(?=, (?:was|were|is|are) )")
_GOES_ON = re.compile(rf",? and (?:reaction )?(?:mixture|solution) {BE} (?:then )?(?:stirred|heated)")
_OWN_YIELD = re.compile(r"(?: (?:was|were|is|recovered|unchanged))*,? (?:in|with) (?:an? )?(?:yield of )?[\d.]+ ?%")
_MAIN_VERB = re.compile(rf" {BE} (?!\w*(?:prepared|obtained|made)\b)|, (?:and|in|[a-z]+ed) |\bto give\b")
_CLAUSE_OPENING = re.compile(rf".{{0,60}}?\b{MADE}\b")


def _mark_precursors(passage: Passage, item: Item) -> None:
    """What an input was made from, and the yield of that, are not this reaction's."""
    stretches = [
        (made.start(), aside.end)
        for aside in item.own_asides
        if (made := _MADE_FROM.search(passage.text, aside.start, aside.end))
    ]
    stretches += [
        (aside.start, aside.end)
        for aside in item.own_asides
        if not stretches and "yield" in passage.text[aside.start : aside.end]
    ]
    if _MADE_CLAUSE.match(item.after) and (made := _CLAUSE_OPENING.match(passage.text, item.reach, passage.end)):
        end = passage.sentence_at(item.start)[1]
        verb = _MAIN_VERB.search(passage.text, made.end(), end)
        if verb or re.search(rf"{BE} added|with $", item.before):
            stretches.append((made.end(), verb.start() if verb else end))
    elif item.is_measured and (clause := _SAID_OF_IT.match(passage.text, item.reach, passage.end)):
        is_history = any(other.is_loose for other in passage.items_in(*clause.span()))
        stretches += [clause.span()] if is_history else []
    for start, end in stretches:
        passage.unrelated.append((start, end))
        for other in passage.items_in(start, end):
            other.is_precursor = True
            if other.kind == "citation":
                item.citation = item.citation or other
            if not other.is_measured or other.kind == "citation":
                other.use = "ignored"


def _is_made(passage: Passage, item: Item, is_late: bool) -> bool:
    """`is_late` tells that it is new, and follows something that was weighed in."""
    # What is filtered from the solution that the work goes on with is waste.
    may_come_out = is_late and "filtrate" not in passage.text_after(item.end, 150)
    is_line = item.kind == "name" and not item.before and not item.after and not item.aside
    if is_line and _RESULT_BELOW.match(passage.text, item.reach, passage.end):
        return True
    if not is_product(item, may_come_out):
        return may_come_out and is_made_on_the_way(passage, item)
    has_source = item.after.startswith((", which", " which", ", that", " that")) and _MADE_CLAUSE.match(item.after)
    return not has_source or bool(AFTER_GIVING.search(item.before))


def _heads_a_run(passage: Passage, citation: Item) -> bool:
    """An example that is named ahead of something weighed in the same sentence is followed, whatever the wording."""
    later = passage.items_in(citation.end, passage.sentence_at(citation.start)[1])
    is_example = any(not label.is_step for label in citation.labels)
    return is_example and not (citation.previous or citation.aside) and any(each.is_measured for each in later)


def mark_uses(passage: Passage) -> None:
    put_in: set[str] = set()
    is_charged = False
    for item in passage.items:
        if item.use != "input" or item.is_precursor:
            continue
        if is_denied(item, put_in) and not re.match(r" (?:was|is) (?:used|added|employed)", item.after):
            item.use = "denied"
        elif item.kind != "citation" and is_replaced(item):
            item.use = "replaced"
        elif is_model(item) or not is_charged and is_precedent(passage, item):
            item.use = "model"
        elif (
            is_recovered(passage, item, put_in)
            or (item.keys or {item.key}) & put_in
            and has_yield(item)
            and not AFTER_GIVING.search(item.before)
        ):
            item.use = "recovered"
        elif item.before.endswith("to generate ") and not item.is_measured and _GOES_ON.match(item.after):
            item.use = "ignored"
        elif _is_made(passage, item, is_charged and not item.keys & put_in):
            item.use = "model" if is_made_elsewhere(item) else "product"
        elif item.kind == "citation":
            item.kind, item.citation = "reference", item
            item.use = "input" if item.is_measured or item.tag == "STARTING_MATERIAL" else "ignored"
            if OBTAINED.match(item.after):
                item.kind, item.use, item.citation = "title", "product", None
            elif AFTER_GIVING.search(item.before):
                item.use, item.citation = "product", None
            elif item.use == "ignored" and _heads_a_run(passage, item):
                item.kind, item.use, item.citation = "citation", "model", None
        if (
            item.use in ("model", "recovered")
            and item.kind != "citation"
            and (own := _OWN_YIELD.match(passage.text, item.reach, passage.end))
        ):
            passage.unrelated.append(own.span())
        if item.use == "input" and item.is_specific:
            put_in |= item.keys
            is_charged |= item.is_measured
            _mark_precursors(passage, item)
    # "X and Y were obtained": the verb comes after the last of them.
    for item in reversed(passage.items):
        previous = item.previous and head_of(item.previous)
        if (
            previous
            and item.use == "product"
            and previous.use == "input"
            and previous.is_specific
            and OBTAINED.match(item.after)
        ):
            is_subject = re.search(r"(?:^|, )$", previous.before) and not re.search(r"§, $", previous.before)
            if (
                is_subject
                and re.search(r"§,? and $", item.before)
                and re.match(r"[^§]{0,30} (?:were|are) ", item.after)
            ):
                previous.use = "product"
    guess_product(passage)
