"""Tells what each mention is there for: put in, obtained, replaced, recovered, denied, or only cited."""

import re

from chemu.records import words
from chemu.records.drafts import Item
from chemu.records.folding import head_of, is_salt_alone
from chemu.records.passage import Passage
from chemu.records.words import any_of

_BE = r"(?:was|were|is|are|be|been|being)"
_ADVERBS = r"(?: (?:\w+ly|so|likewise|again|in (?:this|same|like) (?:way|manner)))*"
_GIVES = any_of(r"""
    g[ia]v(?:e|es|ing)(?:_rise_to)? afford(?:s|ed|ing)? yield(?:s|ed|ing)? provid(?:e|es|ed|ing) furnish(?:es|ed|ing)?
    obtain(?:s|ing)? produc(?:e|es|ed|ing) deliver(?:s|ed|ing)? gets? got leav(?:e|es|ing) left form(?:s|ing)? precipitat(?:ed|es|ing) deposit(?:s|ed)?
    result(?:s|ed|ing)_in le(?:d|ads?|ading)_to to_(?:prepare|make|synthesi[sz]e|precipitate|crystalli[sz]e|isolate|collect|generate)
    (?:convert|transform|reduc|oxidi[sz]|hydroly[sz]|cycli[sz]|hydrogenat)ed(?:_[^§¶]{0,30}|_(?:with|by|using)_[^.]{0,60})?_(?:in)?to
    (?:there_(?:\w+_){0,3}|(?<=\band_)|(?<=\bwe_)|(?<=method_|manner_)(?:was|were)_|(?<=\bway_)(?:was|were)_|(?<=procedure_)(?:was|were)_|^(?:was_|were_)?)(?:obtained|isolated|prepared|formed|produced|collected)
    (?:obtained|isolated|prepared|made|formed|produced|synthesi[sz]ed)_(?:was|were|is|are) isolation_of
    there_(?:results?|resulted|remains?|remained) (?:yield|formation)_of (?:¤|product)_(?:was|is) eluted(?:_first)?
""")
_AFTER_GIVING = re.compile(rf"(?:\b{_GIVES}|→|->)(?:,? (?:after|on|upon|following|in|as|by|with) [^§]{{0,70}}?[,¤]| in yield(?: of)?| (?:both|mixture of|only|mainly|chiefly))?[,:]? ?$")
_OBTAINED = re.compile(
    rf"(?:,? (?!which|that)[^§,]{{0,60}},|,? as [^§]{{0,20}}|,| (?:of |having )?(?:m\.? ?p|b\.? ?p|melting|boiling)[^§]{{0,40}}?)?(?: (?:can|could|may|will|would|should|has|have|had|{_BE}))*? {_BE}{_ADVERBS} "
    r"(?:obtained|prepared|isolated|formed|synthesi[sz]ed|produced|made|afforded|provided|given|yielded|furnished|collected|generated|expected)\b"
    r"| (?:is|are) to (?:form|result|be obtained|be formed)"
    r"|,? (?:crystalli[sz]e[ds]|precipitate[ds]|separate[ds]|result(?:s|ed)(?! in)|eluted|distill?(?:s|ed) (?:over )?at)\b(?! (?:with|from §|by add))"
)
_JOINED = re.compile(
    r"[§¤](?: as ¤)?(?:,? (?:m\.? ?p|b\.? ?p|in yield|yield|melting)[^§]{0,30}?)?(?:[,;]|[,;]? (?:and|plus|together with|along with|accompanied by|as well as|followed by|and,? [\w ]{1,25},))(?: (?:by-|side[ -])?¤,?)? $"
)
_PUT_IN = re.compile(rf"(?: in §)?(?:(?:,| and|, and) §)*,? {_BE}{_ADVERBS} (?:added|dissolved|suspended|treated|reacted|heated|stirred|mixed|charged|taken|placed|refluxed|hydrogenated|combined|used|converted)\b")
_LEADS_TO_INPUT = re.compile(r"\b(?:with|from|in|using|to|by|added|such as|reacting|containing|over|on|(?:solution|mixture|reaction|treatment|addition|presence|suspension|charge) of) $")
_GIVES_AFTER = re.compile(r"(?: and §)? (?:gave|gives?|afford\w*|yielded|yields|furnish\w*|produce[sd]?|provided|provides)\b(?! (?:from|by|in)\b)")
_NEGATED = re.compile(r"\b(?:no|not(?! only)|none|never|neither|nor|fail\w*|nothing)\b(?:(?! but\b| and\b|purif|to give|isolat)[^§¤,;:]){0,45}$")
_NOT_A_PRODUCT = re.compile(r" (?:solution|suspension|layer|phase|extracts?|fractions?|gas)\b")
_WAY = r"(?:methods?|procedures?|process|manner|way|conditions|route|protocol|fashion|reaction|synthesis|preparation|that|those|steps?)"
_LIKE_NAME = re.compile(
    rf"(?:\b{_WAY}(?: (?:as|that|which|was|is|were|had|been|described|used|employed|given|outlined|reported|applied|earlier|previously|set out|in ¶))*"
    r" (?:for|in|to|of|as|gave|given|giving|afforded|provided|furnished|yielded|led to|by which)(?: (?:prepare|make|(?<!described to )obtain|synthesi[sz]e|preparing|making|obtaining|(?:preparation|synthesis|production|case) of))?"
    r"|\b(?:analogous(?:ly)?|analogy|similar(?:ly)?) (?:to|with)(?: (?:preparation|synthesis|that) of)?|\b(?:as|like) (?:(?:described|reported|done) )?(?:for|with|in)(?: (?:preparation|synthesis|case) of| making| preparing)?"
    r"|\blike|\b(?:way|manner) (?:that|in which)|(?:following|repeating|adapting|modell?ed on|according to|based on) (?:preparation|synthesis) of) $"
)
_OWN_PREPARATION = re.compile(r"(?:^|general \w+ |typical \w+ |for )(?:\w+ for )?(?:preparation|synthesis|production|reaction|that) of $|\breaction (?:of|in|to|for) $|^(?:procedure|method|process) for \w+ $|\bsteps? \w+ $|\bconditions in $")
_CITES = re.compile(rf"\b(?:{_WAY}|analog\w+|similar\w*|like|as|per|according|accordance|following|follow\w+|using|by|via|repeat\w*|repetition|reference|see|under|described|applying|application)\b[^§]{{0,40}}$")
_IS_REPEATED = re.compile(rf",? (?:{_BE}|can be|may be){_ADVERBS} (?:repeated|followed|run|re-?run|carried out|performed|applied|used|duplicated|reproduced|conducted|employed)|,? (?:but|except|with|using|applied)\b")
_IN_PLACE = re.compile(r"\b(?:in (?:place|lieu|stead) of|instead of|rather than|as (?:replacement|substitute) for|(?:took|takes?|taking) place of|stand(?:s|ing) in for|stood in for|§,? (?:and )?not|without|omitting|omission of|in absence of)(?: using| use of)? $")
_REPLACING = re.compile(r"\b(?:replac(?:e|es|ed|ing)|replacement of|exchang(?:e|ing)|swapping|chang(?:e|ing)(?: [§¤])?(?: from)?|switching(?: from)?|(?:changed|switched) from) $")
_SUBSTITUTED_FOR = re.compile(r"\bsubstitut(?:e|es|ed|ing|ion)\b[^.;¶]{0,40}\bfor $")
_SUBSTITUTING = re.compile(r"\bsubstitut(?:e|ing|ion of) $")
_WAS_REPLACED = re.compile(rf"(?: and §)?(?: (?:used|employed)(?: (?:there|therein|in ¶))?| (?:of|in) ¶)?(?:,? {_BE})?{_ADVERBS} (?:(?:replaced|substituted)(?: [\w ]{{1,20}})? (?:by|with)|(?:exchanged|swapped)(?: out)? (?:for|with)|(?:changed|switched) (?:to|for)|gave way to|omitted|left out)\b")
_RECOVERED = re.compile(r"(?i:\b(?:unreacted|unchanged|unconverted|unconsumed|recovered|residual|remaining|returned|recover(?:ing)?|recovery of|starting|back)(?: (?:the|some|starting|material|of|[\d.]+ ?\w+|\([^()]*\)))*,? )$")
_WAS_RECOVERED = re.compile(rf"(?: did not react and| had not reacted and)?(?: {_BE}| could be)?{_ADVERBS},? (?:recovered(?! (?:by|as|from|in))|returned|reclaimed|unchanged|unreacted|remained|left unchanged)\b")
_NONE_OF = re.compile(
    r"(?:\b(?:no|none of|neither|nor|instead of expected)(?: (?:traces?|signs?|evidence|formation|amount|detectable|measurable|isolable|conversion|of|to|into|for))*"
    r"|\b(?:fail(?:ed|s|ing)? to|(?:did|does|could|would) not|without|unable to|never) (?:\w+ )?(?:give|giving|afford|yield|provide|produce|form|forming|furnish|obtain|isolate|detect|show|deliver|lead to|result in)(?: (?:any|of|trace))*) $"
)
_NOT_FOUND = re.compile(rf",?(?: however,)? (?:(?:{_BE}|could|can|did|had) ?(?:not|never)(?: be)?|failed to|{_BE} (?=absent|undetect))\s?(?:obtained|form|detect|observ|found|produced|seen|present|absent|undetect|isolated(?! (?:but|and|as|due)))")
_MADE_FROM = re.compile(r"\b(?:prepared|obtained|made|derived|generated|synthesi[sz]ed|produced|formed|available|accessible|from)\b")
_MADE_CLAUSE = re.compile(r",? (?:(?:which|that|itself|had|has|been|was|is|previously|earlier|freshly|in turn|readily) )*(?:prepared|obtained|made|derived|generated|synthesi[sz]ed|produced|available)\b")
_OWN_YIELD = re.compile(r"(?: (?:was|were|is|recovered|unchanged))*,? (?:in|with) (?:an? )?(?:yield of )?[\d.]+ ?%")
_MAIN_VERB = re.compile(rf" {_BE} (?!\w*(?:prepared|obtained|made)\b)|, (?:and|in) |\bto give\b")
_CLAUSE_OPENING = re.compile(r".{0,45}?\b(?:prepared|obtained|made|derived|generated|synthesi[sz]ed|produced|available)\b")


def _has_yield(item: Item) -> bool:
    """Whether its numbers read as a result, such as "(1.2 g, 85%)", and not as a strength."""
    shares = [amount for amount in item.amounts if amount.unit == "%"]
    if not shares or item.has("mL") or item.has("equiv") or item.kind == "name" and words.is_reagent(item.name) and not item.before.endswith(("gave ", "give ")):
        return False
    return shares[0].start > item.start or item.amounts[0].unit == "g"


def _may_be_product(item: Item) -> bool:
    if item.aside or item.kind == "citation" or item.is_slot or _NOT_A_PRODUCT.match(item.after) or words.is_workup_aid(item.name):
        return False
    if words.is_solvent(item.name) and item.tag != "REACTION_PRODUCT" and not item.has("g"):
        return False
    return not (_GIVES_AFTER.match(item.after) and not _AFTER_GIVING.search(item.before))


def _is_product(item: Item) -> bool:
    if not _may_be_product(item):
        return False
    is_put_in = _PUT_IN.match(item.after)
    if cue := _AFTER_GIVING.search(item.before):
        return not (is_put_in and re.match(r"obtained|prepared|formed|produced|collected|left|isolated", cue[0]))
    if is_salt_alone(item) and not item.before.endswith("with "):
        return not item.has("mmol") and not is_put_in
    if _OBTAINED.match(item.after) and not re.search(r"\b(?:with|from|in|using|to|by|for|over|on|(?<!yield )(?<!form )of) $", item.before):
        return True
    if is_put_in:
        return False
    if item.previous and head_of(item.previous).use == "product" and _JOINED.search(item.before):
        return item.is_measured or item.is_specific and not words.is_solvent(item.name)
    if item.kind == "title":
        return True
    follows_result = item.previous and head_of(item.previous).use in ("product", "recovered")
    return item.is_specific and _has_yield(item) and (follows_result or not _reads_as_input(item))


def _reads_as_input(item: Item) -> bool:
    previous = item.previous and head_of(item.previous)
    is_listed = previous and previous.use == "input" and previous.is_measured and re.search(r"§(?:,|,? and) $", item.before)
    return bool(is_listed or _LEADS_TO_INPUT.search(item.before) or _PUT_IN.match(item.after) or re.match(r" in §|,? and §.*\bwere\b(?! obtained| isolated)", item.after))


def _guess_product(passage: Passage) -> None:
    """Where no words say what was obtained: what the tagger takes for it, or else the one new name at the end."""
    if any(item.use in ("product", "heading", "denied") and item.is_specific for item in passage.items):
        return
    inputs = [item for item in passage.items if item.use == "input" and item.is_specific and not item.is_precursor]
    candidates = [
        item
        for i, item in enumerate(inputs)
        if _may_be_product(item) and not _reads_as_input(item) and not item.has("mmol") and not item.has("mL")
        and not (i == 0 and item.is_measured) and not any(item.keys & earlier.keys for earlier in inputs[:i])
    ]
    last = max((item.start for item in inputs if item.is_measured and item not in candidates), default=passage.end)
    late = [item for item in candidates if item.start > last and item.kind == "name" and not words.is_reagent(item.name) and not words.is_solvent(item.name) and item.tag in (None, "STARTING_MATERIAL") and len(item.name) > 11]
    for item in [item for item in candidates if item.tag == "REACTION_PRODUCT"] or (late if len(late) == 1 else []):
        item.use = "product"


def _is_denied(item: Item, earlier: set[str]) -> bool:
    if item.kind == "citation" or item.is_measured:
        return False
    is_new = item.is_specific and not item.keys & earlier and not words.is_solvent(item.name) and not words.is_reagent(item.name)
    return bool(_NONE_OF.search(item.before) or _NOT_FOUND.match(item.after) or is_new and _NEGATED.search(item.before))


def _is_model(item: Item) -> bool:
    if item.kind == "citation":
        if item.is_measured and not (item.has("%") and _CITES.search(item.before)) or _OBTAINED.match(item.after):
            return False
        return bool(_CITES.search(item.before) or _IS_REPEATED.match(item.after) or item.labels and item.labels[0].kind.endswith(("procedure", "method")))
    if item.is_measured and not item.after.startswith(",") or item.has("mmol") or item.kind == "vague" or words.is_solvent(item.name):
        return False
    if re.search(r"^(?:preparation|synthesis) of $", item.before) and re.match(rf" {_BE} (?:repeated|followed|adapted|run again)", item.after):
        return True
    return bool(_LIKE_NAME.search(item.before)) and not (_OWN_PREPARATION.search(item.before) and not re.search(r"used|described|same|similar|analog|\bas\b|follow|by |using", item.before))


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
    return bool(is_listed and not re.match(rf",? (?:{_BE} (?:used|added|react|employ|substit|obtain|treat|heat|stir)|in place|instead|for |gave|gives|afford)", after) and (before.endswith("and ") and not item.is_measured or "respectively" in after))


def _is_recovered(passage: Passage, item: Item) -> bool:
    remarks = " ".join(passage.text[aside.start : aside.end] for aside in item.own_asides)
    if re.search(r"recover|unreacted|unchanged|starting material", remarks) and "based on" not in remarks:
        return True
    if item.kind == "title":
        return False
    before = _RECOVERED.search(passage.text_before(item.start, 60))
    if before and re.match(r"(?i:starting|remaining|residual)", before[0]):
        return bool(item.kind == "vague" or _AFTER_GIVING.search(item.before.removesuffix("starting ")) or _WAS_RECOVERED.match(item.after))
    return bool(before or item.kind != "vague" and _WAS_RECOVERED.match(item.after))


def _mark_precursors(passage: Passage, item: Item) -> None:
    """What an input was made from, and the yield of that, are not this reaction's."""
    stretches = [
        (made.start(), aside.end) for aside in item.own_asides if (made := _MADE_FROM.search(passage.text, aside.start, aside.end))
    ]
    stretches += [(aside.start, aside.end) for aside in item.own_asides if not stretches and re.search(r"yield|product of", passage.text[aside.start : aside.end])]
    if _MADE_CLAUSE.match(item.after) and (made := _CLAUSE_OPENING.match(passage.text, item.reach, passage.end)):
        end = passage.sentence_at(item.start)[1]
        verb = _MAIN_VERB.search(passage.text, made.end(), end)
        if verb or re.search(rf"{_BE} added|with $", item.before):
            stretches.append((made.end(), verb.start() if verb else end))
    for start, end in stretches:
        passage.unrelated.append((start, end))
        for other in passage.items_in(start, end):
            other.is_precursor = True
            if other.kind == "citation":
                item.citation = item.citation or other
            if not other.is_measured or other.kind == "citation":
                other.use = "ignored"


def mark_uses(passage: Passage) -> None:
    put_in: set[str] = set()
    for item in passage.items:
        if item.use != "input" or item.is_precursor:
            continue
        if _is_denied(item, put_in) and not re.match(r" (?:was|is) (?:used|added|employed)", item.after):
            item.use = "denied"
        elif item.kind != "citation" and _is_replaced(item):
            item.use = "replaced"
        elif _is_model(item):
            item.use = "model"
        elif _is_recovered(passage, item) or item.keys & put_in and _has_yield(item) and not _AFTER_GIVING.search(item.before):
            item.use = "recovered"
        elif _is_product(item) and not (_MADE_CLAUSE.match(item.after) and re.match(",? (?:which|that)", item.after) and not _AFTER_GIVING.search(item.before)):
            item.use = "product"
        elif item.kind == "citation":
            item.kind, item.citation = "reference", item
            item.use = "input" if item.is_measured or item.tag == "STARTING_MATERIAL" else "ignored"
            if _OBTAINED.match(item.after):
                item.kind, item.use, item.citation = "title", "product", None
        if item.use in ("model", "recovered") and item.kind != "citation" and (own := _OWN_YIELD.match(passage.text, item.reach, passage.end)):
            passage.unrelated.append(own.span())
        if item.use == "input" and item.is_specific:
            put_in |= item.keys
            _mark_precursors(passage, item)
    # "X and Y were obtained": the verb comes after the last of them.
    for item in reversed(passage.items):
        previous = item.previous and head_of(item.previous)
        if previous and item.use == "product" and previous.use == "input" and previous.is_specific and _OBTAINED.match(item.after):
            is_subject = re.search(r"(?:^|, )$", previous.before) and not re.search(r"§, $", previous.before)
            if is_subject and re.search(r"§,? and $", item.before) and re.match(r"[^§]{0,30} (?:were|are) ", item.after):
                previous.use = "product"
    _guess_product(passage)
