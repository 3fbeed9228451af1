"""Folds what only describes a substance into its mention: numbers, sources, salts and racemates."""

import re

from chemu.records import words
from chemu.records.drafts import Item, name_key
from chemu.records.passage import Passage, within
from chemu.records.words import FILLERS, any_of

_WAS_MADE = r"(?:obtained|prepared|made|produced|synthesi[sz]ed|isolated|described|formed|resulting|generated)"
_SOURCE = re.compile(
    rf"[§¤](?: (?:of|from|in)|,? (?:as )?{_WAS_MADE} (?:(?:as )?(?:described )?(?:in|from|at|under|by|according to)|as)"
    r"(?: (?:method|procedure|process)(?: described)? (?:of|in))?) $"
)
_CODE = re.compile(
    r" ?[(\[](?:No\. ?)?([A-Z]{0,4}-?\d{1,5}[A-Za-z]?(?:[-.]\w{1,3})?|[IVX]{1,5}[a-z]?|[A-Z])[)\],;]"
    r"|,? (\d{1,3}[a-z]?)(?= \(| as |[.,:] | w|\n)"
)
_INDEFINITE = re.compile(
    r"(?i:\b(?:appropriate(?:ly)?|requisite|respective|suitabl[ey]|relevant|chosen|selected|various|each|any"
    r"|substituted|indicated|listed))(?: (?!with|in|and|by|of|to|for|from)[\w-]+)? $"
)
_INDEFINITE_AFTER = re.compile(
    r"s? (?:derivatives?|analog\w*|component|of (?:the )?(?:general )?formula|of choice|of interest|in question"
    r"|(?:(?:as )?(?:listed|shown|given|named|indicated|specified) )?(?:(?:of|in|from) (?:the )?[Tt]able"
    r"|below))\b"
)
_COUNTER_ION = any_of(r"""
    hydrochloride hydrobromide hydr?o?iodide trifluoroacetate oxalate maleate fumarate tartrate citrate succinate
    mesylate besylate tosylate methanesul(?:f|ph)onate (?:p-)?toluenesul(?:f|ph)onate picrate perchlorate
""")
_MULTIPLE = r"(?:(?:mono|di|tri|bis|tris|hemi|\d)[- ]?)?"
_SALT = (
    rf"{_MULTIPLE}(?:{_COUNTER_ION}(?: salt)?|(?:hydrogen )?(?!(?:{FILLERS}|as|of|to)\b)[\w,()+-]+"
    r"(?: acid(?: addition)?| chloride)? salt|HCl\b)"
)
_SALT_ALONE = re.compile(_SALT, re.IGNORECASE)
_SALT_AFTER = re.compile(
    rf"(?:\b(?:as|in the form of|(?:converted|transformed) (?:in)?to) (?:{FILLERS} |solid |\w+(?:scopic|escent"
    rf"|ble) )*+|^[,.·]? ?\(?(?=.{{1,40}}salt|{_MULTIPLE}{_COUNTER_ION}))"
    rf"(?P<salt>{_SALT})(?![\w-])(?! of)",
    re.IGNORECASE,
)
_RACEMIC = re.compile(
    r"\b(?:racem(?:ic|ate)|(?:equal|1:1|50:50) mixture of (?:the |its |both )?(?:two )?enantiomers"
    r"|mixture of (?:both |the two )?enantiomers"
    r"|relative (?:stereo\w*|configuration)|(?:stereo\w*|configuration)[^.;]{0,30}\brelative|(?:and|with) its "
    r"(?:enantiomer|mirror image|antipode))|\(±\)(?![-\w])|\(rac\.?\)",
    re.IGNORECASE,
)
_NOT_RACEMIC = re.compile(r"(?i:from|of|with|than|no|not|non-?|against|versus) ?(?:the |a |an )?(?:authentic )?$")
_FARTHEST_REMARK = 1000


def _absorb(item: Item, other: Item) -> None:
    item.amounts += other.amounts
    item.own_asides += other.own_asides
    item.after = other.after
    other.use, other.merged_into = "ignored", item


def head_of(item: Item) -> Item:
    return head_of(item.merged_into) if item.merged_into else item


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
            and not _SALT_ALONE.fullmatch(item.name)
            and not words.is_solvent(item.name)
            and not words.is_shorthand(item.name)
        ):
            owner.source = item
    else:
        return
    item.use, item.merged_into = "ignored", owner


def _fold_neighbours(passage: Passage, first: Item, item: Item) -> None:
    head, gap = head_of(first), passage.text[first.reach : item.start]
    if item.kind == "citation" and _SOURCE.search(item.before) and head.kind != "citation":
        head.citation = item
        if head.kind != "name":
            head.kind, head.noun = "reference", head.name
            if not head.own_asides:
                head.end, head.name = item.end, passage.text[head.start : item.end]
        _absorb(head, item)
    elif (
        first.kind == "citation"
        and gap in (" ", "'s ")
        and (item.kind in ("vague", "generic", "title") or words.is_family(item.name))
    ):
        item.kind, item.citation, item.start = "reference", first, first.start if not first.own_asides else item.start
        item.name = passage.text[item.start : item.end]
        _replace(first, item)
    elif (
        _SALT_ALONE.fullmatch(first.name)
        and re.search(r"[§¤](?: ¤)? of $", item.before)
        or (first.kind == "vague" and first.name == "salt" and first.previous and re.search(r"§ ¤ of $", item.before))
    ):
        salt = first if first.name != "salt" else first.previous or first
        item.salt = passage.text[salt.start : first.end]
        _replace(salt, item)
        first.use = "ignored"
    elif (
        item.kind == "name"
        and gap in (" of ", " of the ")
        and re.search(r"(?:ester|ether|amide|oxime|acetal|ketal|hydrazone|(?:di|tri|tetra)acetate)$", first.name)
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
        first.kind == "generic"
        and gap == ", "
        and item.kind == "name"
        and not first.is_measured
        and re.search(r"corresponding $", passage.text_before(first.start))
        or first.kind == "vague"
        and re.search(
            r"¤(?:(?:,? (?:m\.? ?p|b\.? ?p|melting|boiling)[^§]{0,30})? of|,? namely|,? i\.e\.,?"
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
        and (gap == " " or not item.is_measured and not item.after)
        and head.kind != "citation"
        or gap == " "
        and item.kind == "vague"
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
        and (item.kind == "vague" or _SALT_ALONE.fullmatch(item.name))
        and not re.search(r"(?:was|is) \w+ (?:as|in form of) $", item.before)
    ):
        _absorb(head, item)


def _replace(first: Item, item: Item) -> None:
    """`item` says what `first` is."""
    item.amounts = first.amounts + item.amounts
    item.before, item.previous = first.before, first.previous
    first.use, first.merged_into = "ignored", item


def _is_slot(passage: Passage, item: Item) -> bool:
    """Whether it stands for any of several compounds, as in a general procedure."""
    before = passage.text_before(item.start)
    if (
        _INDEFINITE.search(before)
        or _INDEFINITE_AFTER.match(passage.text_after(item.reach))
        or _INDEFINITE_AFTER.match(passage.text_after(item.end))
    ):
        return not words.is_solvent(item.name)
    if item.name.endswith(" derivative") and item.has("mmol") and before.endswith("corresponding "):
        return True
    is_class = item.kind == "generic" or words.is_family(item.name)
    return (
        is_class
        and bool(re.search(r"\b[Aa]n? $", before))
        and item.is_measured
        and not re.match(r" (?:solution|suspension)", item.after)
    )


def _is_indefinite(passage: Passage, item: Item) -> bool:
    before = passage.text_before(item.start)
    if item.name == "ether" and re.search(r"\b[Tt]his $", before):
        return not re.match(r" (?:solution|layer|phase|extract)", item.after)
    if before.endswith("corresponding "):
        return not re.search(r"\d", item.name) and (
            words.is_family(item.name) or " " not in item.name and len(item.name) < 14
        )
    if re.search(r"\b[Aa]n? $", before):
        return words.is_family(item.name) and not re.match(r" (?:solution|suspension)", item.after)
    return bool(re.search(r"\b(?:[Tt]he|[Tt]his|said|above|crude|resulting) $", before)) and words.is_family(item.name)


def fold(passage: Passage) -> None:
    for item in passage.items:
        if within(item.start, passage.data):
            item.use = "ignored"
        elif item.kind in ("name", "generic") and _is_slot(passage, item):
            item.kind, item.is_slot = "generic", True
        elif item.kind == "name" and _is_indefinite(passage, item):
            item.kind = "generic"
        if item.kind == "reference":
            item.aliases |= label_keys(item)
        elif (code := _CODE.match(passage.text, item.end, passage.end)) and not passage.quantities_in(
            item.end, code.end()
        ):
            item.aliases.add(name_key(code[1] or code[2]))
    for item in passage.items:
        if item.use == "ignored":
            continue
        if item.aside and item.aside.owner:
            _fold_bracketed(item, head_of(item.aside.owner))
        if item.previous and not item.merged_into:
            _fold_neighbours(passage, item.previous, item)


def is_salt_alone(item: Item) -> bool:
    """Such as "the hydrochloride", which names no base."""
    return item.kind == "name" and item.name != "HCl" and bool(_SALT_ALONE.fullmatch(item.name))


def note_form(passage: Passage, item: Item, end: int, result_end: int | None = None) -> None:
    """Notes a salt or a racemate that is stated before the name, or between it and `end`.

    What it is converted into after `result_end` is only a derivative.
    """
    after = passage.text[item.end : min(end, item.end + _FARTHEST_REMARK)]
    salt = _SALT_AFTER.search(after)
    if salt and result_end and item.end + salt.start() >= result_end and salt[0].startswith(("conv", "transf")):
        salt = None
    if salt and not (salt["salt"] == "HCl" and item.use == "input"):
        item.salt = item.salt or salt["salt"]
    if re.search(
        r"(?i:racemic|racemate of|racemic (?:mixture|form) of|\(±\))[ -](?:\w+ )?$", passage.text_before(item.start)
    ):
        item.racemic = True
    if item.use == "product" and (
        cue := re.search(
            r"\b(?:obtained|g[ia]ve|afford|yield|provid|furnish)[^.;]*$", passage.text_before(item.start, 70)
        )
    ):
        item.racemic |= bool(_RACEMIC.search(cue[0]))
    for mark in _RACEMIC.finditer(after):
        item.racemic |= (
            not _NOT_RACEMIC.search(after, max(0, mark.start() - 25), mark.start())
            or "form of" in after[: mark.start()][-14:]
        )
