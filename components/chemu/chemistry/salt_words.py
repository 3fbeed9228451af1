"""Where a name ends and its salt, hydrate or adduct begins."""

import re
from fractions import Fraction
from typing import NamedTuple

from chemu.chemistry.tables import by_word, rewritten, rules

_MULTIPLIERS = by_word({
    "hemi": "1/2", "mono x n": "1", "sesqui": "3/2", "di bis": "2", "tri tris": "3", "tetra tetrakis": "4",
    "penta": "5", "hexa": "6", "hepta": "7", "octa": "8", "nona": "9", "deca": "10", "dodeca": "12",
})  # fmt: skip
CATIONS = by_word({
    "sodium na": "[Na+]", "potassium k": "[K+]", "lithium li": "[Li+]", "cesium caesium": "[Cs+]", "silver": "[Ag+]",
    "ammonium": "[NH4+]", "calcium": "[Ca+2]", "magnesium": "[Mg+2]", "barium": "[Ba+2]", "zinc": "[Zn+2]",
})  # fmt: skip
_AS_COMPOUND = rules(
    (r"^hydrate$", "water"),
    (r"^etherate$", "diethyl ether"),
    (r"^(?:hydro?-?)?(chlor|brom|iod|fluor)ide$", r"hydrogen \1ide"),
    (r"^(?:hydrogen ?|bi)?sulfate$", "sulfuric acid"),
    (r"^(?:(?:di)?hydrogen ?)?phosphate$", "phosphoric acid"),
    (r"^(?:hydrogen ?|bi(?=tar))(?=.*ate$)", ""),
    (r"tarta?rate$", "tartaric acid"),
    (r"^(?:tetra)?fluor?oborate$", "tetrafluoroboric acid"),
    (r"^es[iy]late$", "ethanesulfonic acid"),
    (r"^mes[iy]late$", "methanesulfonic acid"),
    (r"^bes[iy]late$", "benzenesulfonic acid"),
    (r"ate$", "ic acid"),
    flags=re.IGNORECASE,
)

_WORD_COUNT = "|".join(word for word in sorted(_MULTIPLIERS, key=len, reverse=True) if len(word) > 1)
# "Trifluoroacetate" and "triflate" hold no multiplier, nor does "dichloromethane".
_COUNT = (
    rf"(?P<count>[1-9]/[1-9]|\d{{1,2}}(?:\.\d{{1,2}})?(?![,\d]|-(?!hydr))|(?-i:[xn])(?= ?(?-i:H|TFA))"
    rf"|(?:{_WORD_COUNT})(?!fl|chloro|methyl|ethyl|cyclo|isoprop|benzoyl|oxane|hydrofur|hydrogen|ne|-p-toluoyl))?[ -]?"
)
_END = r"(?: salts?| adduct| solvate| complex)?(?: ?\((?P<ratio>[1-4][:/][1-6])\))?$"
_SURE_TERM = (
    r"hydro?-?(?:chlor|brom|iod|fluor)ide|hydrate|hydrochloric acid|hydrobromic acid|etherate"
    r"|hydrogen (?:chlor|brom)ide|(?:2,2,2-)?trifluoroacetic acid|(?-i:HCl|HBr|HI|TFA)"
)
_ACID = r"(?:hydrogen )?[^ .·]+ate|[^ .·]+ic acid"
_CATION = "|".join(CATIONS)


def _ending(gap: str, term: str, end: str = _END) -> re.Pattern[str]:
    return re.compile(rf"(?:{gap}){_COUNT}(?P<open>\((?=[^()]+\)(?: salts?)?$))?(?P<term>{term})(?(open)\)){end}", re.I)


_DOT = r" ?[·*×] ?| \. |(?<!\d)\.(?! )| ?\.(?! |\d+[.\]])| x "
# Nothing else is written this way, so these are split off before OPSIN sees the name.
_SURE = (
    _ending(rf"{_DOT}|[,;.]? |-|(?<=[a-z]{{2}}e)|(?<=\])", _SURE_TERM),
    _ending(rf"{_DOT}|\. |(?<=OH)[ -]| (?=\d)", "(?-i:H ?2 ?O)"),
    _ending(r",? |-", _CATION, " salts?$"),
)
# "X acetate" may be an ester, and a stop may be anything, so these come after OPSIN has failed.
_POSSIBLE = (
    _ending(rf"{_DOT}|[,;]? |-(?=\d|di|mono)|(?<=ine)-", _ACID),
    _ending(r",? (?:complex|compound|compd\.|adduct|salt),? with ", r".+?"),
    _ending(_DOT, r"[A-Za-z(][^.·]*?"),
    _ending(r",? ", r"\S+", r" (?:salt|adduct|solvate)$"),
    _ending(r"[ -]", r"dichloromethane|(?-i:DCM|CH2Cl2|CHCl3)|chloroform|borane"),
    _ending(r" ", "sodium|potassium|calcium|magnesium", "$"),
)
_SURE_CUE = re.compile(r"ide|hydrat|etherat|(?:chlor|brom|oacet)ic|salt|hcl|hbr|hi\b|tfa|2 ?o\b")
# "Sodium ampicillin" is a salt, but "sodium ethanol" is two things.
_CATION_FIRST = re.compile(
    r"((?:mono|di|tri)?(?:sodium|potassium|lithium|calcium)) ([a-z]+(?<!ate|ide|ite)(?<!anol)(?: (?-i:[A-Z]))?)", re.I
)
_BORANE_FIRST = re.compile(r"borane[ -](.+(?:amine|pyridine|morpholine|aniline))", re.I)
# No addend is longer, so a long name is searched only at its end.
_LONGEST_ENDING = 70
_SALT_OF = re.compile(r"((?:\S+ ){0,2}\S+ salts?|\S*hydro(?:chloride|bromide)|\S*hydrate) of (?:the )?(.+)", re.I)


class Split(NamedTuple):
    head: str
    addend: str
    """A name to resolve, or a key of CATIONS."""
    per_head: Fraction | None
    """None where the text gives no number."""
    is_salt: bool
    """The addend is written as an acid or its anion, so the head must be able to take a proton."""


def addend_name(term: str) -> str:
    """The compound behind a word for a salt or an ester: "acetate" is acetic acid."""
    return rewritten(term, _AS_COMPOUND)


def _split(pattern: re.Pattern[str], name: str) -> Split | None:
    match = pattern.search(name, max(0, len(name) - _LONGEST_ENDING))
    if not match or not match.start():
        return None
    count = (match["count"] or "").lower()
    per_head = Fraction(_MULTIPLIERS.get(count, count)) if count else None
    if ratio := match.groupdict().get("ratio"):
        per_head = Fraction(int(ratio[2]), int(ratio[0]))
    addend = addend_name(match["term"])
    is_salt = bool(re.search(r" acid$|^hydrogen \w+ide$|^(?:HCl|HBr|HI|TFA)$", addend))
    return Split(name[: match.start()].rstrip(" ,"), addend, per_head, is_salt)


def sure_split(name: str) -> Split | None:
    if not _SURE_CUE.search(name.lower()):
        return None
    if inverted := " of " in name.lower() and _SALT_OF.fullmatch(name):
        name = f"{inverted[2]} {inverted[1]}"
    splits = (_split(pattern, name) for pattern in (*_SURE, *(_POSSIBLE if inverted else ())))
    return next(filter(None, splits), None)


def possible_split(name: str) -> Split | None:
    if salt := _CATION_FIRST.fullmatch(name):
        return sure_split(f"{salt[2]} {salt[1]} salt")
    if adduct := _BORANE_FIRST.fullmatch(name):
        return Split(adduct[1], "borane", None, is_salt=False)
    return next(filter(None, (_split(pattern, name) for pattern in _POSSIBLE)), None)
