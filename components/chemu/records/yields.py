"""Stated yields, ee and dr, each given to its product. Strength, purity and conversion are not yields."""

import re

from chemu.chemistry.quantities import NUMBER_WORDS, Quantity
from chemu.records.drafts import Item, head_of
from chemu.records.passage import Passage, within

_OTHER_MEASURE = (
    r"(?:purity|pure|e\.? ?e\b|d\.? ?e\b|enantiomeric|diastereomeric|optical|conv(?:ersion|erted|\.)"
    r"|selectiv\w+"
    r"|content|assay|area|recover\w+|HPLC|GC|LC\b)"
)
_NOT_YIELD_AFTER = re.compile(
    rf"\)? ?(?:chemical(?:ly)? |isomeric |radiochemical |by |of the \w+ was )?(?:{_OTHER_MEASURE}|w/[wv]|v/v|wt"
    r"|weight|strength|aq|solution|dispersion|[CHNS]\b[,;.]|to \d|in (?:water|oil|mineral)"
    r"|(?:was|were|is|being) (?:unreacted|unchanged|starting material))",
    re.IGNORECASE,
)
_NEXT_FIELD = re.compile(r" ?(?:purity|ee|HPLC|LC[-/]?MS|GC)[ :=]+[\d.]+ ?%")
_NOT_YIELD_BEFORE = re.compile(
    rf"(?:\b{_OTHER_MEASURE}(?: excess| rate| ratio)?(?: \([^()]*\))?(?: (?:by|of) (?:the )?\S+(?: acid)?)?"
    r"|\b[CHNSOF]l?,|gradient|containing|contained|\b(?:balance|remainder|rest))"
    r"(?:[ :=(>~]|of|was|is|were|being|reached|about|than|greater|over)*$",
    re.IGNORECASE,
)
_YIELD_AFTER = re.compile(
    r"\)?,? ?\(?(?:(?:overall|isolated|crude|total|combined|chemical|molar|theoretical) )*(?:yield(?![:=]"
    r"| (?:of )?\d)|y\.|of (?:the )?(?:\w+ )?(?:theor|calc)|of th\b|th\b|(?:over|for|in) (?:the )?\w+ steps|overall"
    r"|isolated|based on)",
    re.IGNORECASE,
)
_YIELD_BEFORE = re.compile(
    r"\b(?:yields?|yielding|y)\b(?:(?!purity|conversion|selectivity|\bee\b)[^%;]){0,60}$", re.IGNORECASE
)
_YIELD_JUST_BEFORE = re.compile(r"\byields?\b(?:[ :=(,]|of|was|is|about)*$", re.IGNORECASE)
_MASS_BEFORE = re.compile(
    r"\d ?(?:[mk]?g|gm|grams?|m?mol(?:es?)?|parts)\b\.?\)?[,;:=]? ?[(\[]?(?:(?:ca\.|about|~|i\.e\.,?|or) ?)?$",
    re.IGNORECASE,
)
_HOPED_FOR = re.compile(
    r"(?i:(?:is|are) (?:expected|anticipated|predicted)|(?:expected|anticipated|predicted|projected|literature"
    r"|reported) yield|\bshould|\bwould|lit\.[ :]*(?:yield )?\d+ ?%)"
)
_CRUDE = re.compile(r"[(,;] ?crude(?: product| material)?[,;)]")
_STEPS = re.compile(r"\b(?:over|for|in|across|from|,) ?(?:the |both )?(\w+)[ -](?:steps|stages)\b|\b(\w+)-step yield")
_EE = re.compile(
    r"(?=[\de])(?:(?<![\d.])(\d+(?:\.\d+)?) ?% ?(?:e\.? ?e\b|enantiomeric excess)|(?:\be\.? ?e\b\.?"
    r"|enantiomeric excess)"
    r"(?:[ :=>]|of|was|is)*(\d+(?:\.\d+)?) ?%)"
)
_RATIO = r"(>? ?\d+(?:\.\d+)? ?: ?\d+(?:\.\d+)?)"
_DR = re.compile(rf"{_RATIO} ?d\.?r\b|(?:\bd\.?r\b\.?|diastereomeric ratio)(?:[ :=]|of|was|is)*{_RATIO}")
_PURIFIED = re.compile(r"(?i:crystalli|purif|distill|chromatogr|total|overall|combined)")
_SECOND_CROP = re.compile(r"(?i:second crop|mother liquor|less pure|a further|an additional)")
_CLAUSE_BORDER = re.compile("[;:]| and | but ")
_NUMBER_BEFORE = re.compile(r" (\d+[a-z]?) in $")
_HIGHEST_YIELD = 200


def _is_yield(passage: Passage, share: Quantity, owner: Item | None, tagged: bool) -> bool:
    before, after = passage.text_before(share.start, 70), passage.text_after(share.end)
    start, end = passage.sentence_at(share.start)
    is_other = _NOT_YIELD_AFTER.match(after) and not _NEXT_FIELD.match(after)
    is_named = _YIELD_AFTER.match(after) or _YIELD_JUST_BEFORE.search(before) and not is_other
    if _HOPED_FOR.search(passage.text, max(start, share.start - 50), min(end, share.end + 25)):
        return False
    if owner and owner.kind == "citation":
        owner = None
    if owner and owner.use in ("recovered", "replaced", "model", "denied"):
        return False
    clause = _CLAUSE_BORDER.split(passage.text[start : share.start])[-1]
    clause += _CLAUSE_BORDER.split(after)[0] if after.startswith(" of ") else ""
    if (
        re.search(r"recovered(?! (?:by|as|from))|unchanged|unreacted|of the starting\b", clause)
        and not (owner and owner.use == "product")
        and not re.search(r"product|title|based on|theor", clause)
    ):
        return False
    if is_named:
        return not within(share.start, passage.unrelated[len(passage.data) :])
    if within(share.start, passage.unrelated) or is_other:
        return False
    if _NOT_YIELD_BEFORE.search(before) or share.upper is not None and not tagged:
        return False
    if owner and owner.use in ("product", "heading"):
        return (
            not re.match(r" (?!of|and|as|respectively|from|after)[A-Za-z]", after)
            or tagged
            or bool(_MASS_BEFORE.search(before))
        )
    if owner and owner.kind not in ("vague", "generic"):
        return False
    return tagged or bool(
        re.search(r"\b(?:first|former) in $", before)
        or _MASS_BEFORE.search(before)
        or _YIELD_BEFORE.search(before)
        and not re.match(r" [A-Za-z]", after)
        or "respectively" in passage.text[share.end : min(end, share.end + 80)]
    )


def find_yields(passage: Passage, start: int, end: int) -> list[tuple[Quantity, Item | None]]:
    """Each with the mention that it stands by, if any."""
    bracketed = {
        each: head_of(item)
        for item in passage.items_in(start, end)
        for aside in item.own_asides
        for each in passage.quantities_in(aside.start, aside.end)
    }
    owners = bracketed | {amount: head_of(item) for item in passage.items_in(start, end) for amount in item.amounts}
    tags = [tag for tag in passage.tagged.between(start, end) if tag.label == "YIELD_PERCENT"]
    return [
        (share, owners.get(share))
        for share in passage.quantities_in(start, end)
        if share.unit == "%"
        and share.value <= _HIGHEST_YIELD
        and _is_yield(
            passage, share, owners.get(share), any(tag.start < share.end and share.start < tag.end for tag in tags)
        )
    ]


def _nearest(passage: Passage, offset: int, mentions: list[Item]) -> Item:
    start, end = passage.sentence_at(offset)
    earlier = [item for item in mentions if item.start <= offset]
    later = [item for item in mentions if offset < item.start < end]
    if later and not (earlier and earlier[-1].start >= start):
        return later[0]
    return earlier[-1] if earlier else mentions[0]


def _qualifiers(passage: Passage, share: Quantity | None, mention: Item, end: int) -> tuple[str, ...]:
    anchor = share.start if share else mention.start
    start, stop = passage.sentence_at(anchor)
    near = (
        passage.text[max(start, anchor - 40) : min(stop, anchor + 45)]
        if share
        else passage.text[max(start, anchor - 1000) : min(end, anchor + 1000)]
    )
    found = []
    if (
        re.search(r"crude (?:\w+ )?$", passage.text_before(mention.start, 20))
        or any(_CRUDE.search(passage.text, aside.start, aside.end) for aside in mention.own_asides)
        or share
        and re.search(r"crude yield|%,? crude|crude[,)]", near)
    ):
        found.append("crude")
    if re.search(r"(?i)\bquant(?:itative|\b)", near):
        found.append("quantitative")
    if share and (steps := _STEPS.search(near)):
        count = steps[1] or steps[2]
        if count.isdigit() or count in NUMBER_WORDS:
            found.append(f"over {NUMBER_WORDS.get(count, count)} steps")
    return tuple(found)


def _share_out(
    passage: Passage, mentions: list[Item], yields: list[tuple[Quantity, Item | None]]
) -> dict[Item, Quantity]:
    """ "A and B (1 g, 52% and 2 g, 31%, respectively)"."""
    named = list({head_of(item): item for item in mentions if item.is_specific}.values())
    shares = [share for share, _ in yields]
    if len(named) < 2 or len(shares) != len(named) or len({owner for _, owner in yields} - {None}) == len(named):
        return {}
    if not (shares[0].start > named[-1].start or shares[-1].start < named[0].start):
        return {}
    start, end = passage.sentence_at(shares[0].start)
    masses = [
        each
        for each in passage.quantities_in(
            max(start, min(shares[0].start - 30, named[-1].end) if shares[0].start > named[-1].start else start), end
        )
        if each.unit == "g"
    ]
    for i, item in enumerate(named):
        head_of(item).amounts = [masses[i]] if len(masses) == len(named) else []
    return dict(zip(named, shares, strict=True))


def _supersedes(passage: Passage, later: Quantity, earlier: Quantity) -> bool:
    start = passage.sentence_at(later.start)[0]
    if start > earlier.start:
        return bool(_PURIFIED.search(passage.text, earlier.end, later.start)) and not _SECOND_CROP.search(
            passage.text, start, later.start
        )
    return bool(_YIELD_AFTER.match(passage.text_after(later.end))) and not _YIELD_AFTER.match(
        passage.text_after(earlier.end)
    )


def _is_of_another(passage: Passage, share: Quantity, mentions: list[Item]) -> bool:
    """ "3a was converted to 4 in 58% yield", in a sentence before the one that names the product."""
    number = _NUMBER_BEFORE.search(passage.text_before(share.start, 12))
    named = [item for item in mentions if item.is_specific]
    return bool(
        number
        and named
        and named[0].start >= passage.sentence_at(share.start)[1]
        and not any(key.endswith(number[1]) for item in named for key in item.keys)
    )


def give_yields(passage: Passage, mentions: list[Item], yields: list[tuple[Quantity, Item | None]], end: int) -> None:
    """`mentions` are all those of the products, in order. A later yield, of purer material, wins."""
    given = _share_out(passage, mentions, yields)
    if not given:
        # A yield that stands by a product counts before one that was mentioned on the way to it.
        owned = [share for share, owner in yields if owner and owner.use == "product"]
        for share, owner in yields:
            if _is_of_another(passage, share, mentions) or (
                owned
                and share not in owned
                and share.start < max(passage.sentence_at(owned[0].start)[0], mentions[0].start - 40)
            ):
                continue
            mention = next((item for item in mentions if share in item.amounts), None)
            mention = mention or (owner if owner in mentions else None) or _nearest(passage, share.start, mentions)
            if mention not in given or _supersedes(passage, share, given[mention]):
                given[mention] = share
    for mention in mentions:
        product, share_ = head_of(mention), given.get(mention)
        if share_ or not product.yield_percent:
            product.yield_percent, product.yield_qualifiers = share_, _qualifiers(passage, share_, mention, end)
    start = passage.sentence_at(mentions[0].start)[0] if mentions[0].start >= passage.start else passage.start
    stated: dict[Item, int] = {}
    for match in _EE.finditer(passage.text, start, end):
        if not any(item.use == "input" and item.start < match.start() < item.reach for item in passage.items):
            product = head_of(_nearest(passage, match.start(), mentions))
            # Unless it was purified in between, a second value is that of another isomer.
            is_second = product in stated and not _PURIFIED.search(passage.text, stated[product], match.start())
            value = float(match[1] or match[2])
            product.ee, stated[product] = None if is_second and value != product.ee else value, match.end()
    for match in _DR.finditer(passage.text, start, end) if passage.text.find(":", start, end) >= 0 else ():
        head_of(_nearest(passage, match.start(), mentions)).dr = (match[1] or match[2]).replace(" ", "")
