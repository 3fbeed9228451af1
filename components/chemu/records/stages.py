"""Cuts a section where a second reaction begins."""

import re
from itertools import pairwise

from chemu.records import sorts
from chemu.records.drafts import Item
from chemu.records.forms import is_salt_alone
from chemu.records.passage import Passage

_REACTS = re.compile(
    r"\b(?i:reflux(?:ed|ing)|hydrogenat|(?<!not )react(?:ed|ing|ion (?:with|of))|reduc(?:ed(?! pressure)|tion)"
    r"|oxid[ia][szt]|hydroly[sz]|saponif|cycli[sz]|heat(?:ed|ing)|treat|\w+ylat(?:ed|ion)|irradiat|deprotect"
    r"|rearrang|dehydrat|pyroly|thermoly|converted)"
)
_FROM = re.compile(r"(?: as ¤)?,? (?:was \w+ )?(?:starting )?(?:from|using) §")
SEPARATES = re.compile(
    r"(?i:(?:further|additional) elution|elut\w+ (?:next|second|later)|(?:second|later|next) (?:fraction|band"
    r"|peak|crop)|mother liquor|continued elution)"
)
_SHARED_ENDING = 12


def same_substance(first: Item, second: Item) -> bool:
    return bool(first.keys & second.keys)


def is_salt_of(salt: Item, base: Item) -> bool:
    if salt.kind != "name" or base.kind != "name":
        return False
    rest = salt.key.removeprefix(base.key)
    return (
        rest != salt.key
        and bool(re.fullmatch(r"\w{0,24}(?:ide|ate|salt|hcl)", rest))
        and not re.search("oxide|amide|azide", rest)
    )


def _second_reaction_start(passage: Passage, first: Item, second: Item) -> int | None:
    if same_substance(first, second) or is_salt_of(second, first) or is_salt_alone(second):
        return None
    if all(
        _FROM.match(item.after) or re.match(r" \([^()]*\bfrom ", passage.text_after(item.end, 50))
        for item in (first, second)
    ):
        return min([second.start, *(amount.start for amount in second.amounts)])
    end = (
        passage.sentence_at(second.start)[1]
        if re.match(r" (?:was|is|were|are) (?:\w+ )?(?:prepared|made|obtained|synth)", second.after)
        else second.start
    )
    if SEPARATES.search(passage.text, first.reach, second.start):
        return None
    # What follows "X was prepared from" makes X, and so does the rest, unless it names something else.
    if re.match(r" (?:was|is) (?:\w+ )?(?:prepared|made|obtained|synth)\w* (?!as ¤|in yield)\w", first.after):
        is_next = second.kind == "name" and second.start > passage.sentence_at(first.start)[1]
        return passage.sentence_at(first.start)[1] if is_next and (first.is_measured or "§" in first.after) else None
    fresh = [
        item
        for item in passage.items_in(first.reach, end)
        if item.use == "input"
        and item.is_specific
        and not item.aside
        and not sorts.is_solvent(item.name)
        and not sorts.is_workup_aid(item.name)
        and (
            re.match(" (?:g[ia]ve|afford|yield|furnish|provid|produce)", item.after)
            or item.is_measured
            or item.tag in ("STARTING_MATERIAL", "REAGENT_CATALYST")
            or item.tag is None
            and not sorts.is_reagent(item.name)
        )
    ]
    verb = _REACTS.search(passage.text, first.reach, second.start)
    is_made_from_it = re.search(r"(?:reduc|oxidi[sz]|hydroly[sz]|cycli[sz]|hydrogenat)ed to $", second.before)
    if not fresh and not (verb and (second.kind == "name" or is_made_from_it and second.kind == "title")):
        return None
    if second.salt and second.kind == "title" and all(re.search(r"(?i)hcl|acid|hydrogen", item.name) for item in fresh):
        return None
    opening = min([second.start, *(item.start for item in fresh), *([verb.start()] if verb else [])])
    sentence_end = passage.sentence_at(first.start)[1]
    if opening >= sentence_end:
        carried = re.compile(
            r"(?:^|(?<=[.\n]) ?)(?:This|It|The (?:\w+ )?(?:\w+) was (?:dissolved|taken|suspended))\b"
        ).search(passage.text, sentence_end, opening)
        return min(passage.sentence_at(opening)[0], carried.start() if carried else opening)
    turn = re.compile(r",? (?:which|that|and this|this)\b|;|, and\b").search(passage.text, first.reach, opening)
    return turn.start() if turn else first.reach


def _last_step_start(passage: Passage, product: Item) -> int | None:
    """After the last product that the text names, more may be weighed in to make what only the heading names."""
    title = next((item for item in passage.items if item.use == "heading" and item.kind == "name"), None)
    if not title or product.kind != "name" or title.key[-_SHARED_ENDING:] in product.key or is_salt_of(title, product):
        return None
    later = passage.items_in(passage.sentence_at(product.start)[1], passage.end)
    fresh = [each for each in later if each.use == "input" and each.has("mmol") and not sorts.is_common(each.name)]
    return passage.sentence_at(fresh[0].start)[0] if fresh and any(each.kind == "name" for each in fresh) else None


def stage_bounds(passage: Passage) -> list[tuple[int, int]]:
    """A reaction ends at a named product if more is put in, and another product follows."""
    products = [item for item in passage.items if item.use == "product" and (item.is_specific or item.is_measured)]
    cuts, named = [passage.start], None
    for product in products:
        if named and (cut := _second_reaction_start(passage, named, product)):
            cuts.append(cut)
            named = None
        if product.is_specific and not is_salt_alone(product):
            named = product
    if named and (cut := _last_step_start(passage, named)):
        cuts.append(cut)
    return list(pairwise([*cuts, passage.end]))
