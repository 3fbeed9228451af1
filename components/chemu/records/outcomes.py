"""Whether a mention names a product."""

import re

from chemu.records import sorts, words
from chemu.records.drafts import Item, head_of
from chemu.records.forms import is_salt_alone
from chemu.records.passage import Passage
from chemu.records.roles import WORKUP_VERB
from chemu.records.vocabulary import VAGUE_NOUNS, any_of

BE = r"(?:was|were|is|are|be|been|being)"
ADVERBS = r"(?: (?:\w+ly|so|likewise|again|in (?:this|same|like) (?:way|manner)))*"
_GIVES = any_of(r"""
    g[ia]v(?:e|es|ing)(?:_rise_to)? afford(?:s|ed|ing)? yield(?:s|ed|ing)? provid(?:e|es|ed|ing) furnish(?:es|ed|ing)?
    obtain(?:s|ing)? produc(?:e|es|ed|ing) deliver(?:s|ed|ing)? gets? got leav(?:e|es|ing) left form(?:s|ing)?
    precipitat(?:ed|es|ing) deposit(?:s|ed)? result(?:s|ed|ing)_in le(?:d|ads?|ading)_to arriv\w+_at
    to_(?:prepare|make|synthesi[sz]e|precipitate|crystalli[sz]e|isolate|collect|generate)
    (?:convert|transform|turn|reduc|oxidi[sz]|hydroly[sz]|cycli[sz]|hydrogenat)ed(?:_[^§¶]{0,30}|_(?:with|by|using|over)_[^.]{0,60})?_(?:in)?to
    (?:there_(?:\w+_){0,3}|(?<=\band_)|(?<=\bwe_)|(?:method|manner|way|procedure)_(?:was|were)_|^(?:was_|were_)?)(?:obtained|isolated|prepared|formed|produced|collected)
    (?:obtained|isolated|prepared|made|formed|produced|synthesi[sz]ed)_(?:was|were|is|are) isolation_of
    there_(?:result|remain|crystalli[sz]e?|separate?)(?:s|ed)? (?:yields?|formation)_of evaporated_(?:in_vacuo_)?to
    convert(?:s|ed|ing)_§[^.]{0,40}_into evaporate_(?:eluate|filtrate|solution)_to
    g[ia]ve_(?:\w+_)?recovery_of eluted(?:_first)?
""")
AFTER_GIVING = re.compile(
    rf"(?:\b{_GIVES}|→|->)(?:,? (?:after|on|upon|following|in|as|by|with) [^§]{{0,70}}?[,¤]| in yield(?: of)?"
    r"| (?:both|two|mixture of|only|mainly|chiefly))?[,:]? ?$"
    r"|\b(?:was|were|is|are) obtained (?:of )?$|\b(?:fraction|distillate)[^§]{0,80}consist\w+ of $"
    r"|(?:¤|\bproduct|\bit)(?:,[^§]{0,20},)? (?:was|is|consist\w+ of|[\w ]{0,20}(?:to be|identified as)) $"
)
OBTAINED = re.compile(
    r"(?:, which (?:may|can) [^,]{0,60},|,? (?!which|that)[^§,]{0,60},|,? as [^§]{0,20}|,|,? (?:of "
    r"|having )?(?:m\.? ?p|b\.? ?p|melting"
    rf"|boiling)[^§]{{0,40}}?)?(?: (?:can|could|may|will|would|should|has|have|had|{BE}))*? {BE}{ADVERBS} "
    r"(?:obtained|prepared|isolated|formed|synthesi[sz]ed|produced|made|afforded|provided|given|yielded"
    r"|furnished|collected|generated|expected|got|secured|recovered(?=[^§]{0,20}yield))\b(?! [§¤])"
    r"|,? (?:weigh(?:s|ed)|amount(?:s|ed) to)\b(?! (?:in|out))"
    r"| (?:is|are) to (?:form|result|be obtained|be formed)"
    r"|(?: of (?:m\.? ?p|melting|boiling)[^§]{0,30}?)?,?(?: will| would| should)?"
    r" (?:crystalli[sz]e[ds]|precipitate[ds]|separate[ds]"
    r"|result(?:s|ed)?(?! in| of)|eluted|distill?(?:s|ed) (?:over )?at)\b(?! (?:with|from §|by add))"
)
_JOINED = re.compile(
    r"[§¤](?: as ¤)?(?:,? (?:m\.? ?p|b\.? ?p|in yield|yield|melting)[^§]{0,30}?)?(?:[,;]|[,;]? (?:and|plus"
    r"|together with|along with|accompanied by|as well as|followed by|and,? [\w ]{1,25},))(?: (?:by-"
    r"|side[ -])?¤,?)? $"
)
_PUT_IN = re.compile(
    rf"(?: in §)?(?:(?:,| and|, and) §)*,? {BE}{ADVERBS} (?:added|dissolved|suspended|treated|reacted|heated"
    r"|stirred|mixed|charged|taken|placed|refluxed|hydrogenated|combined|used|converted|reduced with|condensed|coupled"
    r"|boiled|warmed|introduced|subjected|\w+(?:yl|in|r|f)ated with|oxidi[sz]ed|hydroly[sz]ed)\b| react(?:s|ed)?\b"
)
_LEADS_TO_INPUT = re.compile(
    r"\b(?:with|from|in|using|(?<!addition )to|by|added|adding|such as|reacting|containing|over|on|(?:solution|mixture"
    r"|reaction|treatment|addition|presence|suspension|charge) of) $"
)
_GIVES_AFTER = re.compile(
    r"(?: and §)? (?:gave|gives?|afford\w*|yielded|yields|furnish\w*|produce[sd]?|provided|provides)\b"
    r"(?! (?:from|by|in)\b)"
)
_CHARACTERISED = re.compile(r" (?:gave|gives|showed|shows|had|has) following (?:nmr|spectr|analy|physical)")
_IN_SOLUTION = re.compile(rf"\b{_GIVES}(?: §)? (?:solution|suspension) of $")
_NOT_A_PRODUCT = re.compile(r" (?:solution|suspension|layer|phase|extracts?|fractions?|gas|moiety)\b")
_COMES_OUT = re.compile(
    rf"(?: (?:which|that|formed|so|\w+ly|will|began|begins|starts|started|to))*(?: {BE}{ADVERBS})? "
    r"(?:(?:c[ao]mes?|f[ae]lls?|settle[sd]?|oil(?:s|ed)|thrown|salted|crashe[sd]|pass(?:e[sd])?|distill?\w+) (?:down"
    r"|out|over)"
    r"|crystalli[sz]|precipitat|separat|deposit|solidif|sublime|appear|forms? ¤|remain\w* (?:behind|as)|left behind"
    r"|filtered off"
    r"|sucked off|dried|recrystalli[sz]ed|melt(?:s|ed) at)"
)
_JUST_MADE = re.compile(
    r"\b(?:[Tt]he|[Tt]his) (?:crude|resulting|resultant|intermediate|(?:so|thus)[ -]\w+ed) $"
    rf"|\b(?:[Tt]he|[Tt]his) (?:\w+ )?{VAGUE_NOUNS}, $"
)
_SO_MADE = re.compile(
    r" (?:(?:thus|so|thereby) \w+ed\b|(?:obtained|formed|produced) (?:in this (?:way|manner) )?(?:was|is) "
    r"|(?:that|which) (?:was |is |had )?(?:left|formed|remained|separated|precipitated|resulted))"
)
_AIDS_WORKUP = re.compile(
    r"(?:\b(?:with|using|from|in|into|onto|over|on|of|and|or|through|by|between|as|\w+ing|remove"
    r"|add\w*)(?: (?!to )\w+)?|[,/:;-]) ?$|§ to $"
)
_ENDS_CLAUSE = re.compile(r"$|[,;]| as ¤")
_SOLUTION_MADE = re.compile(rf"(?: in §)?(?: solution| suspension)? {BE} (?:prepared|made|obtained) (?:by|from)")
# The metals are the end of a salt's name.
_NEVER_MADE = ("sodium", "potassium", "calcium", "water", "nitrogen", "argon")
_LONGEST_SMALL_NAME = 11


def has_yield(item: Item) -> bool:
    """Whether its numbers read as a result, such as "(1.2 g, 85%)", and not as a strength."""
    shares = [amount for amount in item.amounts if amount.unit == "%" and amount.end + 1 != item.start]
    if (
        not shares
        or item.has("mmol")
        and not item.has("g")
        or item.has("mL")
        or item.has("equiv")
        or item.kind == "name"
        and sorts.is_reagent(item.name)
        and not item.before.endswith(("gave ", "give "))
    ):
        return False
    return shares[0].start > item.start or item.amounts[0].unit == "g"


def _may_be_product(item: Item) -> bool:
    if (
        item.aside
        or item.kind == "citation"
        or item.is_slot
        or _NOT_A_PRODUCT.match(item.after)
        or sorts.is_workup_aid(item.name)
        or item.name.lower() in _NEVER_MADE
    ):
        return False
    if sorts.is_solvent(item.name) and item.tag != "REACTION_PRODUCT" and not item.has("g"):
        return False
    if not item.is_measured and (
        item.before.endswith("precipitated ")
        or (
            item.before.endswith("precipitate ")
            or re.match(r" (?:was|is|were|are) (?:removed|discarded|filtered)| as by-", item.after)
        )
        and sorts.is_reagent(item.name)
    ):
        return False
    return not (_GIVES_AFTER.match(item.after) and not AFTER_GIVING.search(item.before))


def _is_unexplained(item: Item) -> bool:
    """A long name that is neither a bench chemical nor measured as inputs are."""
    return (
        item.kind == "name"
        and len(item.name) > _LONGEST_SMALL_NAME
        and not (sorts.is_common(item.name) or item.has("mmol") or item.has("mL"))
    )


def _comes_out(item: Item) -> bool:
    if item.tag in ("REACTION_PRODUCT", "OTHER_COMPOUND") and has_yield(item):
        return True
    return bool(_COMES_OUT.match(item.after)) and not _LEADS_TO_INPUT.search(item.before)


def is_made_on_the_way(passage: Passage, item: Item) -> bool:
    """Whether a new name is spoken of as already there: "the crude X", or at the end of a work-up."""
    if item.amounts or not _is_unexplained(item) or item.citation or not _may_be_product(item):
        return False
    if _JUST_MADE.search(passage.text_before(item.start, 25)) or _SO_MADE.match(passage.text_after(item.reach)):
        return True
    return (
        item.tag not in ("STARTING_MATERIAL", "REAGENT_CATALYST")
        and bool(WORKUP_VERB.search(passage.lower, passage.sentence_at(item.start)[0], item.start))
        and not _AIDS_WORKUP.search(item.before)
        and not (item.previous and head_of(item.previous).use == "product")
        and bool(_ENDS_CLAUSE.match(item.after))
    )


def is_product(item: Item, may_come_out: bool) -> bool:
    """`may_come_out` tells that it is new, follows something that was weighed in, and is not filtered from the rest."""
    if item.kind == "name" and not item.before and not item.aside and _CHARACTERISED.match(item.after):
        return True
    if not _may_be_product(item):
        return False
    is_listed = re.fullmatch(r"(?:fraction \w+: )?", item.before) and re.match(r"[;:,] yield\b", item.after)
    if is_listed and (item.kind == "name" and not words.is_shorthand(item.name) or sorts.is_isomer(item.name)):
        return True
    is_put_in = _PUT_IN.match(item.after)
    if cue := AFTER_GIVING.search(item.before):
        return not (is_put_in and re.match(r"obtained|prepared|formed|produced|collected|left|isolated|.*, $", cue[0]))
    if re.search(r"(?:^|, )(?:obtained |isolated )?(?:amount|weight) of $", item.before) and re.match(
        r"(?: obtained)? (?:was|is)(?:$|,| and)", item.after
    ):
        return True
    if is_salt_alone(item) and not item.before.endswith(("with ", "characterised as ", "characterized as ")):
        return not item.has("mmol") and not is_put_in
    if OBTAINED.match(item.after) and not re.search(
        r"\b(?:with|from|in|using|to|by|for|over|on|(?<!yield )(?<!form )of) $", item.before
    ):
        return True
    if is_put_in:
        return False
    if may_come_out and _is_unexplained(item) and _comes_out(item):
        return True
    if item.previous and head_of(item.previous).use == "product" and _JOINED.search(item.before):
        is_charge = item.has("mmol") and not item.has("%") and not head_of(item.previous).is_measured
        if is_charge or re.search(r"^(?:for \w+ of|to prepare) §, $", item.before):
            return False
        return (
            item.is_measured or item.is_specific and not (sorts.is_solvent(item.name) or words.is_shorthand(item.name))
        )
    if (
        item.kind == "title"
        or item.is_specific
        and item.after.startswith(" in yield")
        and not _LEADS_TO_INPUT.search(item.before)
    ):
        return True
    if item.is_specific and has_yield(item) and re.search(r"\bfrom §[:,] $", item.before):
        return True
    follows_result = (
        item.previous
        and head_of(item.previous).use in ("product", "recovered")
        or bool(re.fullmatch(r"[^§]*followed by ", item.before))
    )
    return item.is_specific and has_yield(item) and (follows_result or not _reads_as_input(item))


def _reads_as_input(item: Item) -> bool:
    previous = item.previous and head_of(item.previous)
    is_listed = (
        previous
        and previous.use == "input"
        and previous.is_measured
        and re.search(r"§(?:,|,? and) $", item.before)
        and not item.after.startswith((" was ", " is "))
    )
    return bool(
        is_listed
        or _LEADS_TO_INPUT.search(item.before)
        or _PUT_IN.match(item.after)
        or re.match(r" in §|,? and §.*\bwere\b(?! obtained| isolated)", item.after)
    )


def guess_product(passage: Passage) -> None:
    """Where no words say what was obtained: what the tagger takes for it, or else the one new name at the end."""
    if any(item.use in ("product", "heading", "denied") and item.is_specific for item in passage.items):
        return
    inputs = [item for item in passage.items if item.use == "input" and item.is_specific and not item.is_precursor]
    solutes = [item for item in inputs if not sorts.is_solvent(item.name)]
    if solutes and _IN_SOLUTION.search(solutes[-1].before) and _may_be_product(solutes[-1]):
        solutes[-1].use = "product"
        return
    is_aim = solutes and not solutes[0].is_measured and _SOLUTION_MADE.match(solutes[0].after)
    if is_aim and len(solutes) > 2 and not any(each.key.startswith(solutes[0].key) for each in solutes[1:]):
        solutes[0].use = "product"
        return
    candidates = [
        item
        for i, item in enumerate(inputs)
        if _may_be_product(item)
        and not _reads_as_input(item)
        and not item.has("mmol")
        and not item.has("mL")
        and not item.after.startswith(" prepared ")
        and not (i == 0 and item.is_measured)
        and not any(item.keys & other.keys for j, other in enumerate(inputs) if j < i or j > i and other.has("mmol"))
    ]
    last = max((item.start for item in inputs if item.is_measured and item not in candidates), default=passage.end)
    late = [
        item
        for item in candidates
        if item.start > last
        and item.kind == "name"
        and not sorts.is_reagent(item.name)
        and not sorts.is_solvent(item.name)
        and item.tag in (None, "STARTING_MATERIAL")
        and len(item.name) > _LONGEST_SMALL_NAME
    ]
    for item in [item for item in candidates if item.tag == "REACTION_PRODUCT"] or (late if len(late) == 1 else []):
        item.use = "product"
