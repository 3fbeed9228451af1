"""Tells what each mention is there for: put in, obtained, replaced, recovered, denied, or only cited."""

import re

from chemu.records import sorts
from chemu.records.drafts import Item, head_of
from chemu.records.outcomes import (
    ADVERBS,
    AFTER_GIVING,
    BE,
    OBTAINED,
    guess_product,
    has_yield,
    is_denied,
    is_made_on_the_way,
    is_product,
    is_recovered,
)
from chemu.records.passage import Passage

_WAY = (
    r"(?:methods?|procedures?|process|manner|way|conditions|route|protocol|fashion|reaction|synthesis|preparation"
    r"|that|those|steps?)"
)
_LIKE_NAME = re.compile(
    rf"(?:\b{_WAY}(?: (?:as|that|which|was|is|were|had|been|described|used|employed|given|outlined|reported"
    r"|applied|earlier|previously|set out|in ¶))*"
    r" (?:for|in|to|of|as|gave|given|giving|afforded|provided|furnished|yielded|led to|by which)"
    r"(?: (?:conversion of(?: § (?:in)?to)?|prepare|make|(?:(?<=used to )|(?<=employed to ))obtain"
    r"|synthesi[sz]e|preparing|making|obtaining|(?:preparation|synthesis|production|case) of))?"
    r"|\b(?:analogous(?:ly)?|analogy|similar(?:ly)?) (?:to|with)(?: (?:preparation|synthesis|that) of)?"
    r"|\b(?:as|like) (?:(?:described|reported|done) )?(?:for|with|in)(?: (?:preparation|synthesis|case) of"
    r"| making| preparing)?"
    r"|(?<![\w-])like|\b(?:way|manner) (?:that|in which)|(?:following|repeating|adapting|modell?ed on"
    r"|according to|based on) (?:preparation|synthesis) of) $"
)
_OWN_PREPARATION = re.compile(
    r"(?:^|general \w+ |typical \w+ |for )(?:\w+ for )?(?:preparation|synthesis|production|reaction|that) of $"
    r"|\breaction (?:of|in|to|for) $|^(?:procedure|method|process) for \w+ $|\bsteps? \w+ $|\bconditions in $"
)
_METHOD_CLAUSE = re.compile(
    rf"^[^§]*\b(?:(?!that|those|reaction){_WAY}|analog\w+|similar\w*|as|like)\b[^§,]*$"
    r"|^(?:by|in|under|with|according|\w+ing)\b(?<!adding)(?<!ting)[^§,]{15,}\b(?:for|to|of|\w+(?:ed|s)) $"
)
_LATE_METHOD_CLAUSE = re.compile(rf"\b(?:{_WAY}|one|technique) (?:that|which|used|employed)\b[^§,]*$")
_CLAUSE_ENDS = re.compile(
    r"[^§,]{0,40}(?<!\band)(?<!\bin)[,:;] (?!and )|[^§]{0,20} (?:was|is) (?:appli|adapt|extend|follow|repeat|used)"
)
_GOVERNED = re.compile(r"\b(?:from|using|with|employing) $")
_CITES = re.compile(
    rf"\b(?:{_WAY}|analog\w+|similar\w*|like|as|per|according|accordance|following|follow\w+|using|by|via"
    r"|repeat\w*|repetition|reference|see|under|described|applying|application)\b[^§]{0,40}$"
)
_IS_REPEATED = re.compile(
    rf",? (?:{BE}|can be|may be){ADVERBS} (?:repeated|followed|run|re-?run|carried out|performed|applied|used"
    r"|duplicated|reproduced|conducted|employed)|,? (?:but|except|with|using|applied)\b"
)
_IN_PLACE = re.compile(
    r"\b(?:(?:place|lieu|stead|role|substitute|as replacement) of|(?:substitute|replacement|exchange) for"
    r"|alternative to"
    r"|instead of|rather than|stand(?:s|ing) in for|stood in for|§,? (?:and )?not|without|omitting|omission of"
    r"|in absence of)(?: using| use of)? $"
)
_REPLACING = re.compile(
    r"\b(?:replac(?:e|es|ed|ing)|replacement of|exchang(?:e|ing)|swapping|chang(?:e|ing)(?: [§¤])?(?: from)?"
    r"|switching(?: from)?|(?:changed|switched) from) $"
)
_SUBSTITUTED_FOR = re.compile(r"\bsubstitut(?:e|es|ed|ing|ion)\b[^.;¶]{0,40}\bfor $")
_SUBSTITUTING = re.compile(r"\bsubstitut(?:e|ing|ion of) $")
_WAS_REPLACED = re.compile(
    rf"(?: and §)?(?: (?:used|employed)(?: (?:there|therein|in ¶))?| (?:of|in) ¶)?(?:,? {BE})?{ADVERBS} "
    r"(?:(?:replaced|substituted)(?: [\w ]{1,20})? (?:by|with)|(?:exchanged|swapped)(?: out)? (?:for|with)"
    r"|(?:changed|switched) (?:to|for)|gave way to|omitted|left out)\b"
)
_MADE_FROM = re.compile(
    r"\b(?:prepared|obtained|made|derived|generated|synthesi[sz]ed|produced|formed|available|accessible|from)\b"
)
_MADE_CLAUSE = re.compile(
    r"(?:, (?:¤ )?(?:which|that) [\w ]{0,25}?|,?) (?:(?:which|that|itself|had|has|been|was|is|previously|earlier"
    r"|freshly|in turn|readily) )*(?:prepared"
    r"|obtained|made|derived|generated|synthesi[sz]ed|produced|formed|available|obtainable|accessible)\b(?! [§¤])"
)
_GOES_ON = re.compile(rf",? and (?:reaction )?(?:mixture|solution) {BE} (?:then )?(?:stirred|heated)")
_OWN_YIELD = re.compile(r"(?: (?:was|were|is|recovered|unchanged))*,? (?:in|with) (?:an? )?(?:yield of )?[\d.]+ ?%")
_MAIN_VERB = re.compile(rf" {BE} (?!\w*(?:prepared|obtained|made)\b)|, (?:and|in|[a-z]+ed) |\bto give\b")
_CLAUSE_OPENING = re.compile(
    r".{0,60}?\b(?:prepared|obtained|made|derived|generated|synthesi[sz]ed|produced|formed|available|obtainable"
    r"|accessible)\b"
)


def _is_model(item: Item) -> bool:
    if item.kind == "citation":
        if item.is_measured and not (item.has("%") and _CITES.search(item.before)) or OBTAINED.match(item.after):
            return False
        return bool(
            _CITES.search(item.before)
            or _IS_REPEATED.match(item.after)
            or item.labels
            and item.labels[0].kind.endswith(("procedure", "method"))
        )
    if (
        item.is_measured
        and not item.after.startswith(",")
        or item.has("mmol")
        or item.kind == "vague"
        or sorts.is_solvent(item.name)
    ):
        return False
    if re.search(r"\b(?:as|how|way|manner) $", item.before) and re.match(
        rf" {BE} (?:obtained|prepared|made)(?: in ¶| by ¶|,)| had been", item.after
    ):
        return True
    if item.previous and item.previous.use == "model" and re.search(r"conversion of § (?:in)?to $", item.before):
        return True
    if re.search(r"^(?:preparation|synthesis) of $", item.before) and re.match(
        rf" {BE} (?:repeated|followed|adapted|run again)", item.after
    ):
        return True
    return bool(_LIKE_NAME.search(item.before)) and not (
        _OWN_PREPARATION.search(item.before)
        and not re.search(r"used|described|same|similar|analog|\bas\b|follow|by |using", item.before)
    )


def _is_precedent(passage: Passage, item: Item) -> bool:
    """A name in a clause on the method, ahead of all that is weighed in, and with another product to come."""
    if item.kind != "name" or item.aside or item.is_measured or not _METHOD_CLAUSE.search(item.before):
        return False
    is_preamble = item.before.endswith((" for ", " of ")) and not passage.quantities_in(
        *passage.sentence_at(item.start)
    )
    if (
        not (is_preamble or _CLAUSE_ENDS.match(item.after))
        or sorts.is_common(item.name)
        or _GOVERNED.search(item.before)
    ):
        return False
    later = [each for each in passage.items_in(item.reach, passage.end) if each.is_specific]
    return (
        any(each.is_measured and not AFTER_GIVING.search(each.before) for each in later)
        and any(each.is_measured and AFTER_GIVING.search(each.before) for each in later)
        and not any(each.keys & item.keys for each in later)
    )


def _is_replaced(item: Item) -> bool:
    before, after = item.before, item.after
    if _IN_PLACE.search(before) or _SUBSTITUTED_FOR.search(before) or _WAS_REPLACED.match(after):
        return True
    if before.endswith("no ") and re.match(r" (?:was|is) (?:used|added|employed)", after):
        return True
    if _REPLACING.search(before) or _SUBSTITUTING.search(before) and re.match(r"(?: and §)? (?:with|by) ", after):
        return True
    previous = item.previous and head_of(item.previous)
    is_listed = previous and previous.use == "replaced" and re.search(r"§(?: and|,|, and) $", before)
    # In "in place of Y and X in place of Z", X is put in.
    return bool(
        is_listed
        and not OBTAINED.match(after)
        and not re.match(
            rf",? (?:{BE} (?:used|added|react|employ|substit|obtain|treat|heat|stir)|in place|instead|for |gave"
            r"|gives|afford)",
            after,
        )
        and (before.endswith("and ") and not item.is_measured or "respectively" in after)
    )


def _mark_precursors(passage: Passage, item: Item) -> None:
    """What an input was made from, and the yield of that, are not this reaction's."""
    stretches = [
        (made.start(), aside.end)
        for aside in item.own_asides
        if (made := _MADE_FROM.search(passage.text, aside.start, aside.end))
    ]
    stretches += [
        (aside.start, aside.end)
        for aside in item.own_asides
        if not stretches and re.search(r"yield|product of", passage.text[aside.start : aside.end])
    ]
    if _MADE_CLAUSE.match(item.after) and (made := _CLAUSE_OPENING.match(passage.text, item.reach, passage.end)):
        end = passage.sentence_at(item.start)[1]
        verb = _MAIN_VERB.search(passage.text, made.end(), end)
        if verb or re.search(rf"{BE} added|with $", item.before):
            stretches.append((made.end(), verb.start() if verb else end))
    for start, end in stretches:
        passage.unrelated.append((start, end))
        for other in passage.items_in(start, end):
            other.is_precursor = True
            if other.kind == "citation":
                item.citation = item.citation or other
            if not other.is_measured or other.kind == "citation":
                other.use = "ignored"


def _is_made(passage: Passage, item: Item, is_late: bool) -> bool:
    """`is_late` tells that it is new, and follows something that was weighed in."""
    # What is filtered from the solution that the work goes on with is waste.
    may_come_out = is_late and "filtrate" not in passage.text_after(item.end, 150)
    if not is_product(item, may_come_out):
        return may_come_out and is_made_on_the_way(passage, item)
    has_source = item.after.startswith((", which", " which", ", that", " that")) and _MADE_CLAUSE.match(item.after)
    return not has_source or bool(AFTER_GIVING.search(item.before))


def _is_made_elsewhere(item: Item) -> bool:
    """As Y in "X was obtained from A by the method that had given Y"."""
    if not (item.is_loose and not item.amounts and _LATE_METHOD_CLAUSE.search(item.before)):
        return False
    earlier = item.previous
    while earlier and head_of(earlier).use != "product":
        earlier = earlier.previous
    return earlier is not None


def mark_uses(passage: Passage) -> None:
    put_in: set[str] = set()
    is_charged = False
    for item in passage.items:
        if item.use != "input" or item.is_precursor:
            continue
        if is_denied(item, put_in) and not re.match(r" (?:was|is) (?:used|added|employed)", item.after):
            item.use = "denied"
        elif item.kind != "citation" and _is_replaced(item):
            item.use = "replaced"
        elif _is_model(item) or not is_charged and _is_precedent(passage, item):
            item.use = "model"
        elif (
            is_recovered(passage, item, put_in)
            or (item.keys or {item.key}) & put_in
            and has_yield(item)
            and not AFTER_GIVING.search(item.before)
        ):
            item.use = "recovered"
        elif item.before.endswith("to generate ") and not item.is_measured and _GOES_ON.match(item.after):
            item.use = "ignored"
        elif _is_made(passage, item, is_charged and not item.keys & put_in):
            item.use = "model" if _is_made_elsewhere(item) else "product"
        elif item.kind == "citation":
            item.kind, item.citation = "reference", item
            item.use = "input" if item.is_measured or item.tag == "STARTING_MATERIAL" else "ignored"
            if OBTAINED.match(item.after):
                item.kind, item.use, item.citation = "title", "product", None
            elif AFTER_GIVING.search(item.before):
                item.use, item.citation = "product", None
        if (
            item.use in ("model", "recovered")
            and item.kind != "citation"
            and (own := _OWN_YIELD.match(passage.text, item.reach, passage.end))
        ):
            passage.unrelated.append(own.span())
        if item.use == "input" and item.is_specific:
            put_in |= item.keys
            is_charged |= item.is_measured
            _mark_precursors(passage, item)
    # "X and Y were obtained": the verb comes after the last of them.
    for item in reversed(passage.items):
        previous = item.previous and head_of(item.previous)
        if (
            previous
            and item.use == "product"
            and previous.use == "input"
            and previous.is_specific
            and OBTAINED.match(item.after)
        ):
            is_subject = re.search(r"(?:^|, )$", previous.before) and not re.search(r"§, $", previous.before)
            if (
                is_subject
                and re.search(r"§,? and $", item.before)
                and re.match(r"[^§]{0,30} (?:were|are) ", item.after)
            ):
                previous.use = "product"
    guess_product(passage)
