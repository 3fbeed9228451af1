"""Names that stand for any of several compounds: "the appropriate aniline" is not aniline."""

import re

from chemu.records import sorts
from chemu.records.drafts import Item
from chemu.records.passage import Passage

_INDEFINITE = re.compile(
    r"(?i:\b(?:appropriate(?:ly)?|requisite|respective|suitabl[ey]|relevant|chosen|selected|various|each|any"
    r"|substituted|indicated|listed))(?: (?!with|in|and|by|of|to|for|from)[\w-]+)? $"
)
_INDEFINITE_AFTER = re.compile(
    r"s? (?:derivatives?|analog\w*|component|of (?:the )?(?:general )?formula|of choice|in question"
    r"|(?:(?:as )?(?:listed|shown|given|named|indicated|specified) )?(?:(?:of|in|from) (?:the )?[Tt]able"
    r"|below))\b"
)
_HAS_SOURCE = re.compile(r"¶ §|§ (?:\w+ed )?(?:of|from|in) ¶")


def is_slot(passage: Passage, item: Item) -> bool:
    """Whether it stands for any of several compounds, as in a general procedure."""
    before = passage.text_before(item.start)
    if (
        _INDEFINITE.search(before)
        or _INDEFINITE_AFTER.match(passage.text_after(item.reach))
        or _INDEFINITE_AFTER.match(passage.text_after(item.end))
    ):
        is_drawn = "-" in item.name and re.match(" of (?:the )?formula", passage.text_after(item.end))
        return not (is_drawn or sorts.is_solvent(item.name))
    if item.name.endswith(" derivative") and item.has("mmol") and before.endswith("corresponding "):
        return True
    is_class = item.kind == "generic" or sorts.is_family(item.name)
    return (
        is_class
        and bool(re.search(r"\b[Aa]n? $", before))
        and item.is_measured
        and not re.match(r" (?:solution|suspension)", item.after)
    )


def is_indefinite(passage: Passage, item: Item) -> bool:
    before = passage.text_before(item.start)
    if item.name in ("ether", "alcohol") and (
        item.has("mmol")
        or re.search(r"\b[Tt]h(?:is|at) $", before)
        or _HAS_SOURCE.search(f"{item.before[-2:]}§{item.after[:20]}")
    ):
        return not re.match(r" (?:solution|layer|phase|extract)", item.after)
    if item.name.isalpha() and passage.text.startswith(" compound", item.end) and not sorts.is_common(item.name):
        return True  # "the tetrazolinone compound"
    if before.endswith("-protected ") and not passage.text.startswith(" product", item.end):
        return True  # "Fmoc-protected valine" is not valine
    if before.endswith("corresponding "):
        return not re.search(r"\d", item.name) and (
            sorts.is_family(item.name) or " " not in item.name and len(item.name) < 14
        )
    if re.search(r"\b[Aa]n? $", before):
        return sorts.is_family(item.name) and not re.match(r" (?:solution|suspension)", item.after)
    return bool(
        re.search(r"\b(?:[Tt]he|[Tt]his|said|above|crude|resulting|desired|expected|required) $", before)
    ) and sorts.is_family(item.name)
