"""Sets aside what a procedure only remarks on: how an input was made, a rerun, a later use, an analysis."""

import re

from chemu.records.passage import Passage
from chemu.records.roles import WORKUP_VERB
from chemu.records.stages import same_substance
from chemu.records.vocabulary import MADE

_RERUN = re.compile(r"\b(?:The|This) (?:synthesis|reaction|preparation|experiment) was repeated (?:using|with|on)\b")
_SPECTRUM = re.compile(
    r"NMR(?: spectrum| analysis)? (?:show|indicat|confirm|reveal)|According to (?:the )?(?:1 ?H[- ]?)?NMR"
    r"|The (?:singlet|doublet|triplet|multiplet|signal) at"
)
_HANDLES = re.compile(r"\b(?:add|treat|dissolv|stir|heat|reflux|charg|react(?:ed|ing))")
_YIELD = re.compile(r"\b[Yy]ield\b|%\)")
_ALIQUOT = re.compile(r"\baliquot\b")
_ANALYSED = re.compile(r"\b(?:analy[sz]ed|assayed|to determine)\b")
_BORROWED = re.compile(
    r"(?i:\b(?:known|literature|previously|earlier|beforehand|had been|published|reported|elsewhere|starting"
    r"|used (?:above|here|as|in this)|itself|purchased|commercial\w*)\b|\b(?:WO|EP|U\.S\.|J\.) ?\w)"
)
_IS_MADE = re.compile(rf"[^§]{{0,60}}\b{MADE}\b")
_SPOKEN_OF = re.compile(r" (?:ha(?:s|d) been|was|is)(?: \w+)? (?:described|reported|disclosed|known|published)\b[^§]*")
_USED_LATER = re.compile(r"which (?:was|is) used [^.]{0,80}?(?:to (?:prepare|make)|preparation of)")


def _drop_borrowed_syntheses(passage: Passage) -> None:
    """ "The oxime used above was made from A and B in 95% yield" tells of an input, and is no reaction of ours."""
    for aside in passage.asides:
        if not aside.owner and re.search(
            r"\bhad (?:been|given)\b|\b(?:was|were) (?:prepared|made|obtained) (?:from|by)",
            passage.text[aside.start : aside.end],
        ):
            passage.unrelated.append((aside.start, aside.end))
            for each in passage.items_in(aside.start, aside.end):
                each.use = "ignored"
    products = [item for item in passage.items if item.use == "product"]
    subjects = [item for item in passage.items if item.use == "input" and item.is_loose and not item.previous]
    for item in subjects:
        if not item.before and _SPOKEN_OF.fullmatch(item.after) and not _HANDLES.search(item.after) and products:
            item.use = "ignored"  # "X has been described above."
    for item in (*products, *subjects):
        start, end = passage.sentence_at(item.start)
        others = [each for each in passage.items_in(start, end) if each is not item]
        is_made = (
            _IS_MADE.match(item.after)
            or item.before.endswith("had given ")
            or item.is_loose
            and re.search("described by|literature", item.before)
        )
        if not is_made or any(each.has("mmol") or each.has("g") for each in others):
            continue
        is_used = any(
            each.use == "input" and same_substance(each, item) and not start <= each.start < end
            for each in passage.items
        )
        has_rival = any(
            each.is_specific and not start <= each.start < end and not same_substance(each, item) for each in products
        )
        is_borrowed = item.use == "product" and item.kind != "title" and _BORROWED.search(passage.text, start, end)
        if has_rival and (is_used or is_borrowed):
            passage.unrelated.append((start, end))
            for each in others:
                each.use = "ignored"
            item.use = "ignored" if is_used or not item.is_specific else "input"
            item.tag, item.amounts = "STARTING_MATERIAL", []


def _drop_rerun(passage: Passage) -> None:
    """A remark that the same was run on another scale must not mix its amounts and yield with the first run's."""
    rerun = _RERUN.search(passage.text, passage.start, passage.end)
    if not rerun or not any(each.unit == "%" for each in passage.quantities_in(passage.start, rerun.start())):
        return
    earlier, later = passage.items_in(passage.start, rerun.start()), passage.items_in(rerun.start(), passage.end)
    known = {key for item in earlier if item.is_measured for key in item.keys}
    weighed = [item for item in later if item.use == "input" and item.kind == "name" and item.is_measured]
    is_same = weighed and all(item.keys & known for item in weighed)
    if is_same and not any(item.use == "product" and item.is_specific for item in later):
        passage.unrelated.append((rerun.start(), passage.end))
        for item in later:
            item.use = "ignored"


def _drop_later_uses(passage: Passage) -> None:
    """A sentence without amounts on "X, which was used to prepare Y" tells of another procedure."""
    for clause in _USED_LATER.finditer(passage.text, passage.start, passage.end):
        sentence = passage.sentence_at(clause.start())
        if not passage.quantities_in(*sentence):
            for item in passage.items_in(*sentence):
                item.use = "heading" if item.use == "heading" else "ignored"


def _drop_analyses(passage: Passage) -> None:
    """What a remark on a spectrum names, or a test on an aliquot of the product uses, is not put in."""
    text = passage.text
    stretches = [
        bounds
        for bounds in passage.sentences
        if _SPECTRUM.search(text, *bounds)
        and not (_HANDLES.search(text, *bounds) or WORKUP_VERB.search(passage.lower, *bounds))
    ]
    result = _YIELD.search(text, passage.start, passage.end)
    if result and (aliquot := _ALIQUOT.search(text, result.end(), passage.end)):
        analysis = _ANALYSED.search(text, aliquot.end(), passage.end)
        goes_on = any(
            each.use == "product" and each.is_measured for each in passage.items_in(aliquot.end(), passage.end)
        )
        if analysis and not goes_on:
            stretches.append((aliquot.start(), passage.sentence_at(analysis.start())[1]))
    for bounds in stretches:
        for item in passage.items_in(*bounds):
            if item.use == "input":
                item.use = "ignored"


def drop_remarks(passage: Passage) -> None:
    _drop_borrowed_syntheses(passage)
    _drop_rerun(passage)
    _drop_later_uses(passage)
    _drop_analyses(passage)
