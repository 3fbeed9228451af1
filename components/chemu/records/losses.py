"""Whether a mention names material that came back, or a product that did not form."""

import re

from chemu.records import sorts
from chemu.records.drafts import Item
from chemu.records.outcomes import ADVERBS, AFTER_GIVING, BE, OBTAINED
from chemu.records.passage import Passage

_NEGATED = re.compile(
    r"\b(?:no|not(?! only)|none|never|neither|nor|fail\w*|nothing)\b(?:(?! but\b| and\b|purif|to give"
    r"|isolat)[^§¤,;:]){0,45}$"
)
_RECOVERED = re.compile(
    r"\b(?:unreacted|unchanged|unconverted|unconsumed|recovered|residual|remaining|returned|recover(?:ing)?"
    r"|recovery of|starting|back|leftover)(?: (?:the|some|starting|material|of|[\d.]+ ?\w+|\([^()]*\)))*,? $"
)
_WAS_RECOVERED = re.compile(
    rf"(?: did not react and| had not reacted and)?(?: {BE}| could be)?{ADVERBS},? (?:recovered(?! (?:by|as|from"
    r"|in))|returned|reclaimed|re-?isolated|regained|\w+ back|(?:isolated |obtained )?unchanged|unreacted|remained"
    r"|\w+ed in recovery"
    r"|left unchanged)\b"
)
_NONE_OF = re.compile(
    r"(?:\b(?:no|none of|neither|nor)(?: (?:traces?|signs?|evidence|formation|amount"
    r"|detectable|measurable|isolable|conversion|of|to|into|for))*"
    r"|\b(?:fail(?:ed|s|ing)? to|(?:did|does|could|would) not|without|unable to|never) (?:\w+ )?(?:give|giving"
    r"|afford|yield|provide|produce|form|forming|furnish|obtain|isolate|detect|show|deliver|lead to|result in)"
    r"(?: (?:any|of|trace))*) $"
)
_NOT_FOUND = re.compile(
    rf"(?: formation)?,?(?: however,)? (?:(?:{BE}|could|can|did|had) ?(?:not|never)(?: be)?|failed to"
    rf"|{BE} (?=absent|undetect))\s?(?:obtained|form|detect|observ|found|produced|seen|present|absent|undetect"
    r"|isolated(?! (?:but|and|as|due)))"
)


def is_denied(item: Item, earlier: set[str]) -> bool:
    if item.kind == "citation" or item.is_measured:
        return False
    is_new = (
        item.is_specific
        and not item.keys & earlier
        and not sorts.is_solvent(item.name)
        and not sorts.is_reagent(item.name)
    )
    return bool(_NONE_OF.search(item.before) or _NOT_FOUND.match(item.after) or is_new and _NEGATED.search(item.before))


def is_recovered(passage: Passage, item: Item, earlier: set[str]) -> bool:
    remarks = " ".join(passage.text[aside.start : aside.end] for aside in item.own_asides)
    if re.search(r"recover|unreacted|unchanged|starting material", remarks) and "based on" not in remarks:
        return True
    if item.kind == "title":
        return False
    before = _RECOVERED.search(passage.lower, max(passage.start, item.start - 60), item.start)
    if before and item.kind == "name" and AFTER_GIVING.search(item.before) and item.before.endswith("recovery of "):
        return bool(item.keys & earlier)
    if before and before[0].startswith(("starting", "remaining", "residual")):
        return bool(
            item.kind == "vague"
            or item.before.endswith(" as starting ")
            and item.keys & earlier
            or AFTER_GIVING.search(item.before.removesuffix("starting "))
            or _WAS_RECOVERED.match(item.after)
        )
    if item.kind == "name" and not before and not item.keys & earlier and OBTAINED.match(item.after):
        return False
    return bool(before or item.kind != "vague" and _WAS_RECOVERED.match(item.after))
