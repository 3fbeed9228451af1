"""Whether a mention names the procedure that is followed, its product, or what is replaced in it."""

import re

from chemu.records import sorts
from chemu.records.drafts import Item, head_of
from chemu.records.outcomes import ADVERBS, AFTER_GIVING, BE, OBTAINED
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
    r"|according to|based on) (?:preparation|synthesis) of)(?: (?:homo|ana)log(?:ue)?)? $"
)
_OWN_PREPARATION = re.compile(
    r"(?:^|general \w+ |typical \w+ |for )(?:\w+ for )?(?:preparation|synthesis|production|reaction"
    r"|that) of $"
    r"|\breaction (?:of|in|to|for) $|^(?:procedure|method|process) for \w+ $|\bsteps? \w+ $|\bconditions in $"
)
_METHOD_CLAUSE = re.compile(
    rf"^[^§]*\b(?:(?!that|those|reaction){_WAY}|analog\w+|similar\w*|as|like)\b[^§,]*$"
    r"|^(?:by|in|under|with|according|\w+ing)\b(?<!adding)(?<!ting)[^§,]{15,}\b(?:for|to|of|\w+(?:ed|s)) $"
)
_LATE_METHOD_CLAUSE = re.compile(rf"\b(?:{_WAY}|one|technique) (?:that|which|used|employed)\b[^§,]*$")
_CLAUSE_ENDS = re.compile(
    rf"[^§,]{{0,40}}(?<!\band)(?<!\bin)[,:;] (?!and )|[^§]{{0,20}} {BE} (?:appli|adapt|extend|follow|repeat|used)"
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


def is_model(item: Item) -> bool:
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
        rf" {BE} (?:(?:obtained|prepared|made)(?: in ¶| by ¶|,)|(?:treated )?in (?:¶|{_WAY}))| had been", item.after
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


def is_precedent(passage: Passage, item: Item) -> bool:
    """A name in a clause on the method, ahead of all that is weighed in, and with another product to come."""
    if item.kind != "name" or item.aside or item.is_measured or not _METHOD_CLAUSE.search(item.before):
        return False
    is_preamble = item.before.endswith(" for ") or (
        item.before.endswith(" of ") and not passage.quantities_in(*passage.sentence_at(item.start))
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
        and any(each.is_measured and (AFTER_GIVING.search(each.before) or OBTAINED.match(each.after)) for each in later)
        and not any(each.keys & item.keys for each in later)
    )


def is_replaced(item: Item) -> bool:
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


def is_made_elsewhere(item: Item) -> bool:
    """As Y in "X was obtained from A by the method that had given Y"."""
    if not (item.is_loose and not item.amounts and _LATE_METHOD_CLAUSE.search(item.before)):
        return False
    earlier = item.previous
    while earlier and head_of(earlier).use != "product":
        earlier = earlier.previous
    return earlier is not None
