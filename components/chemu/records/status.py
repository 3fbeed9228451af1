"""Whether a reaction was performed, only proposed, or failed. The present tense alone proves nothing."""

import re

from chemu.records import sorts
from chemu.records.drafts import Draft, Item, Section
from chemu.records.outcomes import is_product
from chemu.records.passage import Passage, within
from chemu.records.types import Status

_DECLARED = re.compile(
    r"\b(?:prophetic|hypothetical|constructive|(?:paper|thought) (?:example|experiment)|(?:proposed|planned|predicted"
    r"|prospective|theoretical|contemplated) (?:example|synthesis|preparation|procedure|route|experiment))"
    r"|\((?:proposed|planned|predicted|prospective|not (?:performed|carried out))\)"
    r"|\bno (?:such )?experiment|\b(?:not|never) (?:yet |actually |been )*(?:carried out|performed|conducted|run"
    r"|attempted|reduced to practice)\b|yet to be|\bunt(?:est|ri)ed\b"
)
_MAY = re.compile(
    r"\b(?:can|could|may|might|shall|(?:is|are) to)(?: (?:then|also|\w+ly))? "
    r"(?:be (?!seen|used|noted|stored|(?:further )?purified|recrystalli|poured|recycled)\w+|give|afford|yield|provide"
    r"|furnish|produce|lead to|result in|form)\b|\b(?:is|should be) possible\b|\bcould \w+"
)
_EXPECTED = re.compile(
    r"\b(?:will|would|should|ought|(?:is|are) to be|(?:is|are|be|we) (?:\w+ )?expect|expected (?:yield|to)|anticipat"
    r"|predict"
    r"|might|one could|assum|not (?:\w+ )?(?:tested|tried|done|verified)"
    r"|projected|envis[ai]|contemplat|propos|believ|presum|probabl|likely|we plan|planned|estimat|target yield"
    r"|(?:is|are) going to|fore(?:see|cast)|we intend)"
)
_PAST = re.compile(r"(?<!that )(?<!which )(?<!as )\b(?:(?:was|were) \w+ed|gave|afforded|yielded)\b")
# Any denial, other than those that are part of good practice.
_DENIAL = re.compile(
    r"\b(?:no|not|none|never|nothing|neither|fail(?:ed|s|ure))\b(?! (?:\w+ly |be |been |to |allowed to |permitted to )*"
    r"(?:further|more|longer|less|only|exceed|rise|go above|purif|charact|determin|weigh|record|optimi|dried|necessary"
    r"|need|requir|crystal|dissolv|precipit|solidif|separat|starting|isolated but)|\.)(?![^.;]{0,30}\bremain)"
    r"|\bin vain|\bun(?:successful|reactive|detect|changed)|\bwithout success|\b(?:remained|was|proved) inert"
    r"|\b(?:only|solely|merely|just) (?:\w+ ){0,3}(?:starting|decomposition|tars?\b|resin|polymeric|intractable)"
    r"|\bstarting materials? (?:only|alone)|\brecovered (?:quantitatively|intact)|\bdetection limit"
    r"|\blimit of detection"
    r"|\babandoned|\binstead of the (?:desired|expected|intended)"
    r"|\bfruitless|\bfutile|(?<!no )\b(?:attempt|(?:efforts?|tried) to|hoped|intended product)|\bnil\b"
    r"|(?<![\d.-])0 ?% (?:yield|conversion)|(?:yield|conversion)(?:[ :=]|of|was)+(?:0 ?%|zero)"
)
_ON_THE_WAY = re.compile(r"\b(?:until|if|when|so that|such|care)\b[^,.;]*$")
_GOES_ON = re.compile(r"\b(?:added|to give|gave|used (?:in|as|directly|without)|carried (?:on|forward))\b")
_PURPOSE = r"(?:(?:aim|hope|intention|view|object|purpose|goal|attempt\w*|efforts?|tried) (?:of|to)|in order to)"
AIM = re.compile(rf"\b{_PURPOSE} \w+ $")
_ATTEMPTED = re.compile(f"attempt|tried|effort|intended|{_PURPOSE}")
_WASTE = re.compile(r"\btars?$|polymer|decomposition")
_ONLY_LOSSES = re.compile(
    r"\b(?:intractable|complex mixture|(?:extensive|complete) decomposition|(?:starting materials?|substrate) "
    r"(?:was|were) (?:\w+ )?recovered)"
)


def _denial(passage: Passage, draft: Draft) -> re.Match[str] | None:
    """The last, unless the work goes on after its sentence."""
    found = [
        match
        for match in _DENIAL.finditer(passage.lower, draft.start, draft.end)
        if not _ON_THE_WAY.search(passage.lower, max(draft.start, match.start() - 60), match.start())
        and not within(match.start(), passage.data)
    ]
    goes_on = found and _GOES_ON.search(passage.lower, passage.sentence_at(found[-1].start())[1], draft.end)
    return found[-1] if found and not goes_on else None


def is_declared_prophetic(passage: Passage, section: Section) -> bool:
    return bool(
        section.parent and section.parent.is_prophetic or _DECLARED.search(passage.lower, section.start, section.end)
    )


def _has_failed(passage: Passage, draft: Draft, weighed: list[Item]) -> bool:
    # A weight of "the ester" after a failure is that of the starting material.
    made = [
        each
        for each in weighed
        if not (AIM.search(each.before) or _WASTE.search(each.name))
        and not (
            each.kind == "generic" and any(sorts.is_a(other.name, each.name) for other in draft.with_role("reactant"))
        )
        and not any(each.keys & other.keys for other in draft.inputs if other.is_measured)
    ]
    if any(each.origin.is_specific or re.search(r"g[ia]ve|afford|yield|obtain|provid", each.before) for each in made):
        return False
    items = passage.items_in(draft.start, draft.end)
    # "No starting material remained" is a success.
    denied = [
        item
        for item in items
        if item.use == "denied"
        and not re.match(r" (?:remain|was left|(?:was|is|were) (?:added|used|needed|required|present))", item.after)
        and not re.search(r"(?:until|when|starting) (?:no )?$|until[^§]*$", item.before)
        and not any(item.keys & each.keys for each in draft.inputs)
        and (
            item.is_specific
            or item.name.lower().startswith(("product", "compound"))
            or item.kind == "generic"
            and item.name not in ("catalyst", "base", "solvent", "ligand")
        )
    ]
    is_named = any(
        item.use == "product"
        and item.is_specific
        and not any(item.keys & each.keys for each in draft.inputs)
        and not re.match(r"(?:in order )?to \w+ $", item.before)
        and not any(item.keys & each.keys for each in denied)
        for item in items
    )
    failure = _denial(passage, draft)
    if not failure and not draft.products and not draft.is_repeat:
        failure = _ONLY_LOSSES.search(passage.text, draft.start, draft.end)
    is_returned = not (draft.products or draft.is_repeat) and any(
        item.use == "recovered" and item.is_specific and item.amounts for item in items
    )
    if not (denied or failure or is_returned):
        return False
    last = max([*(item.start for item in denied), failure.start() if failure else 0])
    is_obtained_later = any(item.use == "product" and item.start > last and is_product(item, True) for item in items)
    return bool(_ATTEMPTED.search(passage.lower, draft.section.start, draft.end)) or not (
        is_named and (draft.has_data or is_obtained_later) or draft.has_data and not denied
    )


def _is_proposed(passage: Passage, draft: Draft, weighed: list[Item]) -> bool:
    text = passage.lower[draft.start : draft.end]
    # In "if X were heated" the verb is no past tense.
    told = [passage.sentence_at(draft.start + verb.start())[0] for verb in _PAST.finditer(text)]
    if draft.has_data and weighed or any(not passage.lower.startswith(("if ", "suppos"), start) for start in told):
        return False
    hopes = list(_EXPECTED.finditer(passage.lower, draft.start, draft.end))
    if not weighed:
        return bool(hopes or not draft.has_data and _MAY.search(text))
    # One "will crystallise" does not undo a weight that another sentence states plainly.
    start, end = passage.sentence_at((weighed[-1].yield_percent or weighed[-1].amounts[0]).start)
    return len(hopes) > 1 or any(start <= hope.start() < end or hope[0] == "would" for hope in hopes)


def find_status(passage: Passage, draft: Draft) -> Status:
    if draft.section.is_prophetic:
        return "prophetic"
    weighed = [
        each for each in draft.products if (each.yield_percent.value if each.yield_percent else each.is_measured)
    ]
    is_nil = not weighed and any(each.yield_percent for each in draft.products)
    if is_nil or _has_failed(passage, draft, weighed):
        return "failed"
    return "prophetic" if _is_proposed(passage, draft, weighed) else "performed"
