"""Folds what only describes a substance into its mention: numbers, sources and appositions."""

import re

from chemu.records import sorts, words
from chemu.records.drafts import Item, head_of, name_key
from chemu.records.forms import is_other_enantiomer, is_salt, is_salt_alone
from chemu.records.passage import Passage, within
from chemu.records.slots import is_indefinite, is_slot

_WAS_MADE = r"(?:obtained|prepared|made|produced|synthesi[sz]ed|isolated|described|formed|resulting|generated)"
_SOURCE = re.compile(
    rf"[§¤](?: (?:of|from|in)|,? (?:as )?{_WAS_MADE} (?:(?:as )?(?:described )?(?:in|from|at|under|by|according to)|as)"
    r"(?: (?:method|procedure|process)(?: described)? (?:of|in))?) $"
)
_CODE = re.compile(
    r" ?[(\[](?:No\. ?)?([A-Z]{0,4}-?\d{1,5}[A-Za-z]?(?:[-.]\w{1,3})?|[IVX]{1,5}[a-z]?|[A-Z])[)\],;]"
    r"|,? (\d{1,3}[a-z]?)(?= \(| as |[.,:] | w|\n)"
)
_SOLVATE = re.compile(r"\S*(?:hydrate|solvate|olate)")


def _absorb(item: Item, other: Item) -> None:
    item.amounts += other.amounts
    item.own_asides += other.own_asides
    item.after = other.after
    other.use, other.merged_into = "ignored", item


def label_keys(item: Item) -> set[str]:
    """What a numbered compound is called, with and without its noun."""
    return {item.key, *(name_key(label.number) for label in item.labels)}


def _fold_bracketed(item: Item, owner: Item) -> None:
    if re.search(r"instead|place|lieu|replac|substitut|than", item.before):
        return
    is_alone = not item.before.strip(" ,;") and re.match(r"$|[,;]", item.after)
    if item.kind == "citation":
        owner.citation = owner.citation or item
        owner.amounts += item.amounts
    elif is_alone and item.kind == "reference":
        owner.aliases |= label_keys(item)
        owner.amounts += item.amounts
    elif (
        is_alone
        and item.kind == "name"
        and not item.is_measured
        and (words.is_shorthand(item.name) or owner.kind != "name" or words.is_shorthand(owner.name))
    ):
        owner.aliases.add(item.key)
        if (
            owner.kind != "name"
            and not is_salt(item.name)
            and not sorts.is_solvent(item.name)
            and not words.is_shorthand(item.name)
        ):
            owner.source = item
    else:
        return
    item.use, item.merged_into = "ignored", owner


def _cites_source(citation: Item) -> bool:
    """ "X according to Example 2" tells where X is from if the sentence's verb, or more inputs, are still to come."""
    if citation.before.endswith("§ according to "):
        return bool(re.match(r"(?:,|,? and) §", citation.after)) or not re.search(
            r"\b(?:was|were|is|are|\w+ed)\b", citation.before
        )
    return bool(_SOURCE.search(citation.before))


def _fold_neighbours(passage: Passage, first: Item, item: Item) -> None:
    head, gap = head_of(first), passage.text[first.reach : item.start]
    if is_other_enantiomer(passage, item) and head.is_specific:
        head.racemic = True
        _absorb(head, item)
    elif head.is_specific and (
        gap.strip() == "·"
        and words.is_shorthand(item.name.lstrip("23"))
        or gap in (" ", " mono ", " mono-")
        and (is_salt_alone(item) or item.name == "hydrogen chloride" and head.name.endswith("ine"))
        and not (head.is_measured and item.is_measured or sorts.is_solvent(head.name) or head.name.endswith("pyridine"))
    ):
        head.salt = item.name
        _absorb(head, item)
    elif first.name == "salt" and re.search(r"\b(?:as|form of)(?: 1:1)? ¤ with $", item.before) and first.previous:
        base, count = head_of(first.previous), sum(each.value for each in item.amounts if each.unit == "equiv")
        base.salt = f"{'di' if count == 2 else ''}{item.name} salt"
        item.amounts = [each for each in item.amounts if each.unit != "equiv"]
        _absorb(base, item)
    elif (
        sorts.is_solvent(item.name)
        and re.search(r"§,? (?:complex(?:ed)?|adduct) with $", item.before)
        and not head.is_measured
    ):
        _absorb(head, item)
    elif item.kind == "citation" and _cites_source(item) and head.kind != "citation":
        head.citation = item
        if head.kind != "name":
            head.kind, head.noun = "reference", head.name
            if not head.own_asides:
                head.end, head.name = item.end, passage.text[head.start : item.end]
        _absorb(head, item)
    elif (
        first.kind == "citation"
        and gap in (" ", "'s ")
        and (item.kind in ("vague", "generic", "title") or sorts.is_family(item.name))
    ):
        item.kind, item.citation, item.start = "reference", first, first.start if not first.own_asides else item.start
        item.name = passage.text[item.start : item.end]
        _replace(first, item)
    elif item.kind == "title" and gap == " of the " and first.name.endswith(("ester", "ether")):
        head.kind = "generic"  # not the title compound, but a forerunner
        _absorb(head, item)
    elif (is_salt(first.name) or first.name.endswith(" salt")) and re.search(r"[§¤](?: ¤)? of $", item.before):
        item.salt = first.name
        _replace(first, item)
    elif (
        item.kind == "name"
        and gap in (" of ", " of the ")
        and re.search(r"(?:ester|ether|amide|oxime|acetal|ketal|hydrazone|(?:di|tri|tetra)acetate)$", first.name)
        and not first.own_asides
        or gap == " "
        and first.name.endswith(" acid")
        and item.name.endswith((" ester", " amide"))
        and not first.own_asides
        # "AB-12 succinimide" is a derivative of AB-12, not another name for succinimide.
        or item.kind == "name"
        and gap == " "
        and re.fullmatch(r"[A-Z]{2,4}-\d{3,}", first.name)
        and item.name.isalpha()
        and not first.own_asides
    ):
        item.start, item.name = first.start, passage.text[first.start : item.end]
        _replace(first, item)
    elif (
        first.kind == "vague"
        and re.search(
            r"^¤, $|¤(?:(?:,? (?:m\.? ?p|b\.? ?p|melting|boiling)[^§]{0,30})? of|,? namely|,? i\.e\.,?"
            r"|,? (?:which (?:was|is) )?(?:identified|shown) (?:as|to be)|,? consisting of| comprising)? $",
            item.before,
        )
        and item.kind != "citation"
    ):
        _replace(first, item)
    elif (
        re.fullmatch(r"[:,]? ?", gap)
        and item.kind == "name"
        and head.kind in ("reference", "title")
        and not head.is_measured
        and (gap != ", " or head.kind == "title" or re.match(r",|$| as ", item.after) and not item.is_measured)
    ):
        item.aliases |= label_keys(head) if head.kind == "reference" else set()
        item.tag = item.tag or head.tag
        _replace(head, item)
    elif (
        gap in (" ", ", ")
        and item.kind == "reference"
        and (gap == " " or not item.is_measured and re.match("$| as ¤", item.after))
        and head.kind != "citation"
        or gap == " "
        and (item.kind == "vague" or item.name == "catalyst")
        and head.is_specific
        and head.start == first.start
    ):
        if item.kind == "reference":
            head.aliases |= label_keys(item)
            if head.kind == "generic":
                head.kind, head.end, head.name = "reference", item.end, passage.text[head.start : item.end]
        _absorb(head, item)
    elif (
        re.search(r"§,? (?:(?:was |is )?(?:obtained|isolated) )?(?:as|in form of) $", item.before)
        and (
            item.kind == "vague"
            or is_salt(item.name)
            or _SOLVATE.fullmatch(item.name)
            or item.is_measured
            and not words.is_chemical(item.name)
        )
        and not re.search(r"(?:was|is) \w+ (?:as|in form of) $", item.before)
        and not (sorts.is_workup_aid(head.name) or sorts.is_solvent(head.name) and "chromatogr" in item.before)
    ):
        _absorb(head, item)


def _replace(first: Item, item: Item) -> None:
    """`item` says what `first` is."""
    item.amounts = first.amounts + item.amounts
    item.before, item.previous = first.before, first.previous
    first.use, first.merged_into = "ignored", item


def fold(passage: Passage) -> None:
    for item in passage.items:
        if within(item.start, passage.data):
            item.use = "ignored"
        elif item.kind in ("name", "generic") and is_slot(passage, item):
            item.kind, item.is_slot = "generic", True
        elif item.kind == "name" and is_indefinite(passage, item):
            item.kind = "generic"
        if item.kind == "reference":
            item.aliases |= label_keys(item)
        elif (code := _CODE.match(passage.text, item.end, passage.end)) and not passage.quantities_in(
            item.end, code.end()
        ):
            item.aliases.add(name_key(code[1] or code[2]))
            if code[2] and item.kind == "name" and sorts.is_family(item.name):
                item.kind = "generic"  # "phenol 14" is some phenol
    for item in passage.items:
        if item.use == "ignored":
            continue
        if item.aside and item.aside.owner:
            _fold_bracketed(item, head_of(item.aside.owner))
        if item.previous and not item.merged_into:
            _fold_neighbours(passage, item.previous, item)
