"""Gives each amount to the substance that it measures."""

import re

from chemu.chemistry.quantities import Quantity
from chemu.records.drafts import MEASURES, Aside, Item
from chemu.records.mixtures import share_volumes
from chemu.records.passage import Passage, within
from chemu.records.sorts import is_solvent
from chemu.records.vocabulary import FILLERS

_FORMS = (
    r"(?:solution|suspension|dispersion|slurry|mixture|sample|portions?|amount|quantity|aliquot|crystals|powder|gas"
    r"|metal|pellets|turnings|dust|flakes|complex|salt|catalyst|resin|solid|liquid)"
)
# What may stand between an amount and the name after it; # is another amount.
_LEADS_TO_NAME = re.compile(
    rf"\.?(?:,? ?(?:\([^()]*\)|\[[^\[\]]*\])|[,;/]? ?#\.?)*,?(?: (?:of|each|strength|starting|{FILLERS}"
    rf"|{_FORMS}|#"
    r"|[\d:/]+|[a-z]+(?:ed|ly)|by weight|w/[wv]|\([^()]*\))(?![\w-])\.?,?)*+ ?",
    re.IGNORECASE,
)
# As in the list "X 1 g (5 mmol), Y 2 g".
_ENDS_AN_ENTRY = re.compile(r"\.? ?\([^()]*\), (?:(?!of )[a-z]+ )*")
_LEADS_TO_ASIDE = re.compile(
    rf"(?:,? (?:{_FORMS}|{FILLERS}|as|(?:drop|portion)-?wise|slowly|in (?:one )?portions?|in (?:mineral )?oil"
    r"|(?:was|is) added"
    r"|(?:listed |shown |given |named )?(?:(?:of|in"
    r"|from) [Tt]able \w+|below)|#|\d+[a-z]?|[IVX]+))*,? ?"
)
_TRAILS = re.compile(rf"(?: (?:aqueous|{_FORMS}))*[,:]? (?:in an amount of |weigh(?:ing|ed|s) )?")
_ENDS_PHRASE = re.compile(r"\.?(?: ?\([^()]*\)|, [\d.]+ ?%)?(?:[,;.:]|$| (?:and|was|were|is|are|in|at)\b|\n)")
_OTHER_MATTER = re.compile(
    r"\b(?:prepared|obtained|made|derived|generated|contain(?:ing|ed|s)|from|in place of|instead of)\b"
)
_PURIFIED_IN = re.compile(r"(?:crystalli[sz]|tritura|elut|wash)\w+ (?:with|from) (?:§/)*$")
_CRYSTALLISED_FROM = re.compile(r"(?:crystalli[sz]|tritura)\w+ (?:with|from) (?:(?! to )[^().,;]){1,40} \($")
_DISSOLVED_GAS = re.compile(r"(?i:hydrogen \w+ide|ammonia|(?:di)?methylamine)|HCl|HBr|NH ?3")
_VESSEL = re.compile(
    r"[ ,-]*(?:[\w-]+,? ){0,4}?(?:flask|vessel|reactor|autoclave|vial|tube|bottle|beaker|funnel|column"
    r"|cartridge|kettle|RBF)\b"
)


def _masked(passage: Passage, start: int, end: int) -> str:
    text = ""
    for quantity in passage.quantities_in(start, end):
        text, start = text + passage.text[start : quantity.start] + "#", quantity.end
    return text + passage.text[start:end]


def _claim_leading(passage: Passage, item: Item, start: int, free: set[Quantity]) -> None:
    """ "5 g (20 mmol) of dry X", "2 M HCl"."""
    start = max(start, item.start - 150, item.aside.start if item.aside else passage.sentence_at(item.start)[0] - 14)
    candidates = [each for each in passage.quantities_in(start, item.start) if each in free]
    for i, first in enumerate(candidates):
        gap = _masked(passage, first.end, item.start)
        if (
            _LEADS_TO_NAME.fullmatch(gap)
            and not _VESSEL.match(gap)
            and not _ENDS_AN_ENTRY.fullmatch(gap)
            and not re.search(r"(?<!\w)ed,|^,(?! #)|\)\. [A-Z]|\b(?:add|wash|yield|afford|treat|dissolv)ed", gap)
        ):
            item.amounts += candidates[i:]
            free -= set(candidates[i:])
            return


def _claim_aside(passage: Passage, item: Item, aside: Aside, free: set[Quantity]) -> None:
    found = [each for each in passage.quantities_in(aside.start, aside.end) if each in free]
    if (other := _OTHER_MATTER.search(passage.text, aside.start, aside.end)) and (
        named := [each for each in passage.items_in(other.end(), aside.end) if each.kind != "citation"]
    ):
        found = [
            each for each in found if each.start < other.start() or each.start > named[-1].reach and each.unit != "%"
        ]
    item.amounts += found
    free -= set(found)


def _claim_trailing(passage: Passage, item: Item, end: int, free: set[Quantity]) -> None:
    """ "X solution (5 mL)", "X, 5 g (20 mmol), was added"."""
    if not item.is_measured:
        aside = next((each for each in passage.asides_in(item.reach, end) if not each.owner), None)
        is_loose = aside and not any(
            each in free for each in passage.quantities_in(item.reach, aside.start) if each.unit in MEASURES
        )
        if (
            aside
            and is_loose
            and passage.quantities_in(aside.start, aside.end)
            and _LEADS_TO_ASIDE.fullmatch(_masked(passage, item.reach, aside.start))
        ):
            aside.owner = item
            item.own_asides.append(aside)
            _claim_aside(passage, item, aside, free)
    first = next((each for each in passage.quantities_in(item.reach, end) if each in free), None)
    if (
        first
        and not item.is_measured
        and first.unit in (*MEASURES, "%")
        and _TRAILS.fullmatch(passage.text, item.reach, first.start)
    ) and (ending := _ENDS_PHRASE.match(passage.text, first.end, passage.end)):
        found = passage.quantities_in(first.start, ending.end())
        # In "Y, from X, 1.2 g (85%)" the numbers are the result.
        if not (item.before.endswith(("from ", "using ")) and [each.unit for each in found] == ["g", "%"]):
            item.amounts += found
            free -= set(found)


def _share_with_solute(item: Item) -> None:
    """In "4 M HCl in dioxane (10 mL, 40 mmol)" the amounts are those of the acid's solution."""
    solute = item.previous
    if not (solute and is_solvent(item.name) and re.search(r"§(?: solution| gas)?(?: in |/)$", item.before)):
        return
    if solute.is_measured or is_solvent(solute.name):
        return
    is_strength = item.has("%") and _DISSOLVED_GAS.fullmatch(solute.name)
    if solute.amounts or is_strength or any(each.unit in ("mmol", "M", "N", "equiv") for each in item.amounts):
        solute.amounts += item.amounts
        item.amounts = [each for each in item.amounts if each.unit == "mL"]


def is_crop(passage: Passage, mass: Quantity) -> bool:
    """In "was crystallised from ether (80 mg)" the mass is too small to be the solvent's."""
    return (
        mass.unit == "g"
        and mass.value < 1
        and passage.text.startswith(")", mass.end)
        and bool(_CRYSTALLISED_FROM.search(passage.text_before(mass.start, 70)))
    )


def _is_only_medium(passage: Passage, item: Item) -> bool:
    """In "was crystallised from ether (1.1 g, 49%)" the numbers are the product's."""
    if not (_PURIFIED_IN.search(item.before) and (is_solvent(item.name) or item.before.endswith("§/"))):
        return False
    if re.search(r"\d.{0,6} of $", passage.text_before(item.start, 12)):
        return False
    found = passage.quantities_in(item.end, min(item.reach + 20, passage.sentence_at(item.start)[1]))
    units = [each.unit for each in found]
    return units[-2:] == ["g", "%"] and set(units) == {"g", "%"} or any(is_crop(passage, each) for each in found)


def attach_amounts(passage: Passage) -> None:
    free = {each for each in passage.quantities if not within(each.start, passage.data)}
    media = {item for item in passage.items if _is_only_medium(passage, item)}
    for item in media:
        while item.own_asides and any(each.unit == "g" for each in passage.quantities_in(item.end, item.reach)):
            item.own_asides.pop().owner = None
    # Brackets are claimed from the inside out, and before anything else.
    for item in sorted(passage.items, key=lambda item: item.aside is None):
        if item.aside and (other := _OTHER_MATTER.search(passage.text, item.aside.start, item.start)):
            _claim_leading(passage, item, max(other.end(), item.previous.reach if item.previous else 0), free)
        for aside in item.own_asides:
            _claim_aside(passage, item, aside, free)
    outer = [item for item in passage.items if not item.aside]
    for i, item in enumerate(outer):
        _claim_leading(passage, item, outer[i - 1].reach if i else passage.start, free)
    for i, item in enumerate(outer):
        if item not in media:
            _claim_trailing(passage, item, outer[i + 1].start if i + 1 < len(outer) else passage.end, free)
        _share_with_solute(item)
    share_volumes(passage, outer)
    for item in passage.items:
        item.amounts.sort(key=lambda amount: amount.start)
