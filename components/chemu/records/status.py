"""Whether a reaction was performed, only proposed, or failed. The present tense alone proves nothing."""

import re

from chemu.records.drafts import Draft, Item, Section
from chemu.records.passage import Passage
from chemu.records.types import Status

_DECLARED = re.compile(
    r"\b(?:prophetic|hypothetical|paper example|constructive example|(?:proposed|planned|predicted"
    r"|prospective|theoretical|contemplated) (?:example|synthesis|preparation|procedure|route|experiment))"
    r"|\((?:proposed|planned|predicted|prospective|not (?:performed|carried out))\)"
    r"|\bno experiment|\b(?:not|never) (?:yet |actually |been )*(?:carried out|performed|conducted|run"
    r"|attempted|reduced to practice)\b|yet to be"
)
_PROPOSED = re.compile(
    r"\b(?:will|would|can|could|may|might|should|shall|(?:is|are) to)(?: (?:then|also|\w+ly))? "
    r"(?:be (?:\w+ly )?(?:prepared|obtained|made|synthesi[sz]ed|produced|added|dissolved|treated|reacted|heated"
    r"|stirred|converted|refluxed|combined|mixed|coupled|reduced|hydrogenated)"
    r"|give|afford|yield|provide|furnish|produce|lead to|result in|form)\b"
    r"|\b(?:would|will) [a-z]+\b|\b[Ww]e (?:predict|expect|anticipate|propose|plan)|\b(?:is|are) (?:expected"
    r"|anticipated|predicted|envisaged|envisioned|contemplated|projected)\b|(?i:\b(?:expected|anticipated"
    r"|predicted|projected|target|estimated) yield)"
)
_FAILED = re.compile(
    r"\bno (?:\w+ )?(?:reaction|conversion|coupling|product|change)\b(?! (?:was )?(?:remain|left))"
    r"|\b(?:did|does|would) not (?:react|proceed|occur|take place|work|succeed)"
    r"|\bfail(?:ed|s|ure)\b(?! to (?:crystal|dissolv|precipit|solidif|separat)| into)|\bin vain|\bto no avail"
    r"|\bnothing (?:had |was )?(?:happened|formed|reacted|obtained|isolated)|\b(?:remained|was) (?:inert"
    r"|unreactive)|\bunsuccessful|without success"
    r"|\bonly (?:the |unreacted |unchanged |recovered )*(?:starting|decomposition|tar\b|intractable|unreacted"
    r"|unchanged)|recovered (?:unchanged|quantitatively|intact)"
    r"|(?<![\d.-])0 ?% (?:yield|conversion)|(?:yield|conversion)(?:[ :=]|of|was)+(?:0 ?%|zero|nil)"
)
_PAST = re.compile(r"\b(?:was|were) \w+ed\b|\bgave\b")
_EXPECTED = re.compile(r"\b(?:will|would|should|expect\w*|anticipat\w+|predict\w*|projected|(?:is|are) to be)\b")
_ATTEMPTED = re.compile("attempt|tried|effort|intended|hope of|aim of|view to")
_ONLY_LOSSES = re.compile(
    r"\b(?:intractable|complex mixture|(?:extensive|complete) decomposition|(?:starting materials?|substrate) "
    r"(?:was|were) (?:\w+ )?recovered)"
)


def _is_declared_prophetic(text: str, section: Section | None) -> bool:
    return section is not None and bool(
        _DECLARED.search(text, section.start, section.end) or _is_declared_prophetic(text, section.parent)
    )


def _has_failed(passage: Passage, draft: Draft, weighed: list[Item]) -> bool:
    # A weight of "the ester" after a failure is that of the starting material.
    if any(
        each.origin.is_specific or re.search(r"g[ia]ve|afford|yield|obtain|provid", each.before) for each in weighed
    ):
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
        and not re.match(r"(?:in order )?to \w+ $", item.before)
        and not any(item.keys & each.keys for each in denied)
        for item in items
    )
    failure = _FAILED.search(passage.lower, draft.start, draft.end)
    if not failure and not draft.products and not draft.is_repeat:
        failure = _ONLY_LOSSES.search(passage.text, draft.start, draft.end)
    if not (denied or failure):
        return False
    last = max([*(item.start for item in denied), failure.start() if failure else 0])
    return bool(_ATTEMPTED.search(passage.lower, draft.section.start, draft.end)) or not (
        is_named
        and (draft.has_data or any(item.use == "product" and item.start > last for item in items))
        or draft.has_data
        and not denied
    )


def find_status(passage: Passage, draft: Draft) -> Status:
    if _is_declared_prophetic(passage.lower, draft.section):
        return "prophetic"
    weighed = [each for each in draft.products if each.is_measured or each.yield_percent and each.yield_percent.value]
    if _has_failed(passage, draft, weighed):
        return "failed"
    text = passage.text[draft.start : draft.end]
    if draft.has_data and weighed or _PAST.search(text) or not _PROPOSED.search(text):
        return "performed"
    return "prophetic" if _EXPECTED.search(text) or not (weighed or draft.has_data) else "performed"
