"""Where names begin and end, by the look of their words and their brackets."""

import re
from collections.abc import Iterator

from chemu.records import sorts, words
from chemu.records.vocabulary import METALS, any_of

WORD = re.compile(
    r"(?:[^\s\0/:;=→]++|(?<=Pd|Pt|Rh|Ru)/(?=C|Ba|Al)|(?<=[a-z']):(?=\d+'?,\d)|(?<=[\d'a-z]);(?=\d)"
    r"|(?<=[(\d][RE])/(?=[SZ])|(?<=\+)/)+"
)
_MARK = re.compile(
    r"\((?:0|[IV]+|[±+-]|\+/?-|rac|(?:\d*[a-z]?[RSEZ]{1,2}\*?,? ?)+)\)-?|\d+'?,|[a-z]?\d*[NOS]\d?'?,?|di|tri"
    r"|bis|tert\.?|(?:cis|trans|endo|exo),?|rac"
)
_INVERTED = re.compile(r"\S+yl ester\b|(?:mono|di|tri)?hydro(?:chlor|brom)ide\b(?! of)|\w+ium salt\b(?! of)")
# The second half of an index name: "benzoic acid, 4-chloro-".
_INVERTED_GROUPS = re.compile(r"(?:yl|[a-z]{3}(?<!orth)o|oxy)[)\]]*-[,.]?$")
_BRACKET = re.compile(r"[(\[{)\]}\n]")
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_LONGEST_NAME = 1000


# A word after which a name goes on, and one that goes on with a name that seemed complete.
_OPEN = re.compile(
    rf"(?:yl|ic|ous|[a-z]o|oxy|ylene|ylidene|petroleum|'s|ium|{METALS}|\b(?:di|tri|bis|tris|tetra|tert|sec|cis"
    r"|trans|rac))"
    r"[)\]}]*\.?(?: ?\((?:0|[iv]+)\))?$|[-,]$"
)
_ENDING = re.compile(
    r"(?:mono|di|tri|tetra|pent|hex|hept|oct|dec|hemi|sesqui|bis|per|[a-z]-|\d-)*-?"
    + any_of("""
        acids? esters? ethers? salts? a?oxides? oxime hydrazone hydrazide semicarbazone anhydride amide imide acetal
        ketal ketone alcohol a?hydrate hydrochloride hydrobromide hydroiodide chloride bromide iodide fluoride
        sul(?:f|ph)ate (?:trifluoro)?acetate oxalate maleate fumarate tartrate citrate mesylate tosylate phosphate
        nitrate formate (?:methane|toluene|benzene)sul(?:f|ph)onate tetrafluoroborate hexafluorophosphate etherate
        lactone o-\\w+oxime hcl hbr tfa glycol
    """)
    + "$"
)
_METAL = re.compile(rf"(?:{METALS}|um|antimony)\)?$", re.IGNORECASE)
_OXIDATION_STATE = re.compile(r" \((?:I{1,3}|IV)\)$")
_CATION = re.compile("(?:mono|di|tri)?(?:sodium|potassium|calcium)")
_LAST_WORDS = re.compile(r"(?:esters?|ethers?|acetal|ketal|amide|ketone|salts?|oxime)\b", re.IGNORECASE)


def _goes_on(name: str, following: str, rest: str) -> bool:
    """Whether a chemical word belongs to the name before it. `rest` is the text after the word."""
    written = _OXIDATION_STATE.sub("", name).rsplit(" ", 1)[-1]
    word, following = written.lower(), following.lower()
    if _OPEN.search(word) or _ENDING.match(following) or _OPEN.search(following) and _LAST_WORDS.match(rest):
        return True
    if word == "ice" and following == "water":
        return True
    if _CATION.fullmatch(following) and word.endswith(("ate", "in")) and not sorts.is_solvent(name):
        return not words.has_chemical_stem(rest)  # "ampicillin sodium"
    # Two names side by side are mostly a solvent and what goes into it, or an acid and what neutralises it.
    is_apart = (
        sorts.is_solvent(word)
        or sorts.is_solvent(following)
        or sorts.is_workup_aid(word)
        or words.is_shorthand(written)
        or sorts.is_class(name)
    )
    return not (
        is_apart
        or sorts.is_solvent(name)
        or re.match(METALS, following)
        or word.endswith("ide")
        and _OPEN.search(following)
    )


def bracket_depth(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def closing_bracket(text: str, start: int, end: int) -> int | None:
    """The offset after the bracket that closes the one at `start`."""
    depth = 0
    for match in _BRACKET.finditer(text, start, min(end, start + _LONGEST_NAME)):
        if match[0] == "\n":
            break
        depth += 1 if match[0] in _PAIRS else -1
        if depth == 0:
            return match.end()
    return None


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Without the punctuation and the brackets that belong to the sentence."""
    while start < end:
        if text[end - 1] in ' ,.;:"([{-' or text[end - 1] in ")]}" and bracket_depth(text[start:end]) < 0:
            end -= 1
        elif (
            text[start] in ' ,.;:·")]'
            or text[start] in _PAIRS
            and (closing_bracket(text, start, end) or end) == end
            and (text[end - 1] in ")]}" or bracket_depth(text[start:end]) > 0)
        ):
            start += 1
        else:
            break
    return start, end


@words.remembered
def _look_of(word: str) -> tuple[bool, bool, bool]:
    """Whether it is chemical, whether it is a mark such as "(R)-", and whether it can be a part of a name."""
    bare = word.strip('.,"()[]{}')
    chemical, is_mark = words.is_chemical(bare), bool(_MARK.fullmatch(word))
    return chemical, is_mark, chemical or is_mark or bare in ("salt", "salts") or bare[-2:] == "ic"


def word_runs(text: str) -> Iterator[tuple[int, int]]:
    """Stretches of chemical words that read as one name."""
    start = end = -1
    last, is_named = "", False
    for match in WORD.finditer(text):
        word = match[0]
        chemical, is_mark, is_part = _look_of(word)
        chemical |= word.endswith("ic") and text.startswith(" acid", match.end())
        is_part |= last.endswith("yl") and word.rstrip(".,").endswith("ate")
        if not (chemical or last or is_mark):
            continue
        if (
            last
            and is_part
            and text[end : match.start()] == " "
            and _joins(text[start:end], last, word, text[match.end() + 1 : match.end() + 12])
        ):
            is_named |= chemical
        else:
            if is_named:
                yield start, end
            start, is_named = match.start(), chemical
            if not (chemical or is_mark and word.endswith((",", "-"))):
                last, is_named = "", False
                continue
        end, last = match.end(), last + word if is_mark and is_named else word
    if is_named:
        yield start, end


def _joins(name: str, last: str, word: str, rest: str) -> bool:
    if len(name) > _LONGEST_NAME:
        return False
    if last[-1] == "," and _INVERTED.match(f"{word} {rest}") or re.fullmatch(r"(?:cis|trans|endo|exo),", last):
        return True
    if last[-1] == "," and _INVERTED_GROUPS.search(word):
        return True
    if last[-1] in ",.":
        return (
            bool(re.search(r"(?:\d'?|\bN|\d[RS]),$|tert\.$", last) and re.match(r"\d+[a-zRS]?'?[-,)]|N'?-|butyl", word))
            and not last[-3:-2].isupper()
        )
    depth = bracket_depth(name)
    if depth > 0 and (name[0] not in _PAIRS or depth > 1 or re.search(r"(?:yl|o|oxy)$", last)):
        return True
    if depth < 0:
        return False
    word = word.rstrip(".,")
    if _MARK.fullmatch(word):
        return bool(re.fullmatch(r"\((?:0|I{1,3}|IV|VI?)\)", word) and _METAL.search(last)) or last.endswith("yl")
    if word[0] in _PAIRS and (closing_bracket(word, 0, len(word)) or len(word)) == len(word):
        return bool(re.search(r"(?:yl|o|oxy)[)\]]*$|,$", word) and re.search(r"(?:yl|o|-)$", last))
    if words.is_shorthand(word) and word not in ("HCl", "HBr", "TFA") and not last.isupper():
        return False
    if words.is_shorthand(last) and word in ("salt", "salts"):
        return True
    return _goes_on(name, word.rstrip(")]"), rest)
