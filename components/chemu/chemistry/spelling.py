"""Names as patents print them, brought to the spelling that the dictionary and OPSIN expect."""

import re

from chemu.chemistry.tables import rewritten, rules
from chemu.text.normal_form import normal_form

_VARIANTS = rules(
    (r"(s)ulph", r"\1ulf"),
    (r"(alumin)ium", r"\1um"),
    (r"(phosphor)ous(?! acid)(?= ?(?:oxy|pent|tri))", r"\1us"),
    (r"\b(tert|sec|t|sym)\. ?-? ?(?=bu|am|pent|oct)", r"\1-"),
    (r"\btertiary[ -]?(?=butyl|butan|butox|amyl)", "tert-"),
    (r" (?=[-,)\]}])|(?<=[(\[{]) |(?<=[\dN'],) (?=[\dN]['\-,\d])", ""),
    (r"^[,;: ]+|[,;: ]+$", ""),
    flags=re.IGNORECASE,
)
_TRADEMARK = re.compile(r"[®™]|\.RTM\.|\.TM\.")
_DOTTED_CAPITALS = re.compile(r"(?:[A-Z]\.){2,}[A-Z]?")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}


def clean(name: str) -> str:
    """Changes only how a name is typed, never which compound it means."""
    text = rewritten(normal_form(_TRADEMARK.sub("", name)), _VARIANTS)
    if _DOTTED_CAPITALS.fullmatch(text):
        return text.replace(".", "")
    return _without_outer_brackets(text.strip('"').rstrip(". "))


def _without_outer_brackets(text: str) -> str:
    """Of "(Na2SO4)", and of "toluene)", where a span took one character too many."""
    depths = [0]
    for character in text:
        depths.append(depths[-1] + (character in "([{") - (character in ")]}"))
    inner = min(depths[1:-1], default=0)
    if depths[-1] == -1 and inner == 0:
        return text[:-1]
    if inner == 1 and text[0] in _BRACKETS:
        return text[1:-1] if depths[-1] == 0 else text[1:]
    return text


# Type without Greek letters has "b-oxo". After a digit, as in "4a-methyl", the letter is a locant of its own.
_LATIN_FOR_GREEK = r"(?:^|(?<=[ (])|(?<=[a-z)]-))"
_PLAIN_PREFIX = r"(?:oxo|keto|hydroxy|methyl|ethyl|phenyl|amino|cyano|bromo|chloro|fluoro)"
# Each slip has one possible reading. There is no fuzzy matching: one letter parts methyl from ethyl, -ane from -ene.
_SLIPS = rules(
    (r"flouro|fluro|floro|fluor(?=methyl|phenyl|benz|acet|ethyl)", "fluoro"),
    (r"(?<=chl)or(?=acet|benz|meth|phenyl|ethyl|form|pyrid)", "oro"),
    (r"choro|chrolo|cloro|chlro", "chloro"),
    (r"brom(?=acet|benz|methyl|phenyl|ethyl|pyrid)", "bromo"),
    (r"pyrolid|pyrrold|pyrollid|pyrrollid", "pyrrolid"),
    (r"pyrol(?=[eo-])", "pyrrol"),
    (r"piperizin|piperzin", "piperazin"),
    (r"piperdin|piperadin", "piperidin"),
    (r"pyrdin|pyridn", "pyridin"),
    (r"napth", "naphth"),
    (r"naphty", "naphthy"),
    (r"(?<!h)(?<!na)pthal|phtal", "phthal"),
    (r"ethly|etbyl", "ethyl"),
    (r"phenly", "phenyl"),
    (r"(phen|eth|sil|but)y(?=[-)\]])", r"\1yl"),
    (r"(eth|prop|but)inyl", r"\1ynyl"),
    (r"sillyl|siyl", "silyl"),
    (r"carboxyaldehyde|carboaldehyde", "carbaldehyde"),
    (r"carboiimide|carbodimide", "carbodiimide"),
    (r"formimide$|formaide$|foramide$", "formamide"),
    (r"pot+as+ium", "potassium"),
    (r"quanidin", "guanidin"),
    (r"^(di\S+yl) phosphite$", r"\1 phosphonate"),
    (r"diazobicyclo", "diazabicyclo"),
    (r"(?<=di)phenyphosph", "phenylphosph"),
    (r"tetrehydro|tetrahyro|terahydro", "tetrahydro"),
    (r"hydoxy|hyroxy", "hydroxy"),
    (r"(nitril|chlorid|bromid|aldehyd|acetat)$", r"\1e"),
    (
        r"^((?:sodium|potassium|lithium|magnesium) .*)ylate$(?<!acrylate)(?<!oxylate)(?<!salicylate)(?<!sylate)",
        r"\1oxide",
    ),
    (r"(?<![a-z'])l(?=-(?:yl|ol|one)\b|,\d|H-)|(?<=\d,)l(?=[-,])", "1"),
    (r"(?<=\d)(?:-H|\(H\))-(?=[a-z]+(?:ole|ine|[a-z]an|ol-|in-)|[a-z]+\[)", "H-"),
    (r"\((?:\d{1,2}[a-z]?[αβ],){1,8}\d{1,2}[a-z]?[αβ]\)-", ""),  # Relative stereo that OPSIN cannot place.
    (r"(?<![a-z])(?:endo|exo)(?:,(?:endo|exo))+-", ""),
    (r"(?<=\d)-α\]", "-a]"),
    (r"(?<=\]\[\d,\d)-(?=benz[^\]]*$)", "]"),
    (r"^((?:mono|di|tri)?[^ ]+yl ester) of (?:the )?(.+ acid)$", r"\2 \1"),
    (r"(?<=\d-)\((m?ethylenedioxy)\)", r"\1"),
    (r"(?<=ine|cid)-(?=(?:t-|tert-)?[a-z]+yl ester$)", " "),
    (r"^((?:di|tri)?(?:chloromethyl|methyl|ethyl|isopropyl|benzyl|(?:tert-|t-)?butyl))(?=[a-z]+ate$)", r"\1 "),
    (r"(?<=\d)-(?=\(\d+H\)-?(?:di|thi)?(?:on|yl))", ""),
    flags=re.IGNORECASE,
) + rules(
    (r"(?<=[-(\[])l(?=-[a-z(\[])", "1"),
    (rf"{_LATIN_FOR_GREEK}a(?=-{_PLAIN_PREFIX})", "α"),
    (rf"{_LATIN_FOR_GREEK}b(?=-{_PLAIN_PREFIX})", "β"),
)
# OPSIN accepts these as written, but reads another compound than a chemist does.
_MISREAD = rules(
    (r"^(?:S-)?(\S+yl\)?) (\S+)thiol?sulfonate$", r"S-\1 \2sulfonothioate"),
    (
        r"^((?:di|tri)(?:phenyl|chloro|fluoro|m?ethoxy))((?:prop|but|pent|hex|hept|oct|dec)yl)(?=phosph|sil|stann)",
        r"\1(\2)",
    ),
    flags=re.IGNORECASE,
)
# Locants that the name implies but OPSIN wants written out.
_IMPLIED_LOCANTS = rules(
    (r"^([2-6](?:,[2-6])*-[a-z]+?)[- ]?((?:nitro|bromo|chloro|fluoro|iodo)benzene)$", r"\1-1-\2"),
    (r"^(.*(?:oyl|acetyl|formyl))[- ]?(morpholine|piperazine)$", r"N-(\1)\2"),
    (r"^(\d-[a-z]+(?:eth|prop|but|pent|hex|hept|oct|non|dec)yl)(phthalimide)$", r"N-(\1)\2"),
    (r"(?<!9-)(?<!9H-)fluorenylmeth(?:yl)?oxycarbonyl", "(fluoren-9-ylmethoxycarbonyl)"),
    (r"(?<![\d,(])(\d-(?:thienyl|furyl|furanyl|pyridyl|pyridinyl|naphthyl|indolyl))(?=acet)", r"(\1)"),
    # Among groups that all have a locant, this one is the acetyl's place on the parent.
    (r"(?<![\d,(\[])(\d-)((?:di|tri)?(?:fluoro|chloro|bromo|iodo|cyano)acetyl)(?=-\d)", r"\1(\2)"),
    (r"\bp-(?=biphenylyl)", "4-"),
    (r"^(4-[a-z]+?)di(phenyl ether)$", r"\1phenyl \2"),
    flags=re.IGNORECASE,
)
# Position 2 alone may be the side chain, so it is left as written, and then so is the whole name.
_RING_SUBSTITUTED_ACETOPHENONE = re.compile(r"(?:(?:[2-6],)*[3-6]-[a-z]+[- ]?){1,4}acetophenone", re.IGNORECASE)

_SEPARATE_WORD = (
    r"acid|ester|ether|ketone|anhydride|alcohol|oxime|(?:[NS\d,]+-)?(?:di)?oxide|(?:di)?(?:chlor|brom|iod|fluor)ide"
)
_ESTER_ALKYL = re.compile(r"\S+yl\)? (?=.*ate$)", re.IGNORECASE)
_STRAY_SPACE = re.compile(rf"(?<!acid)(?<!ium) (?!(?:{_SEPARATE_WORD}|\S+yl ester)\b)", re.IGNORECASE)
_MISSING_HYPHEN = re.compile(r"(?<=\d) (?=[a-z(\[])|(?<=[a-z]{3})(?=\d+[-,])")
_HYPHEN_INSIDE_WORD = re.compile(r"(?<=[a-z]{2})(?<!tert)(?<!sec)(?<!cis)(?<!trans)-(?!tert|sec|cis|trans)(?=[a-z]{2})")


def as_opsin_needs(name: str) -> str:
    return rewritten(name, _MISREAD)


def without_slips(name: str) -> str:
    return rewritten(name, _SLIPS)


def repairs(name: str) -> list[str]:
    """Other spellings to try when a name fails as written, the least changed first."""
    spelt = _MISSING_HYPHEN.sub("-", without_slips(name))
    alkyl = _ESTER_ALKYL.match(spelt)
    start = alkyl.end() if alkyl else 0
    joined = spelt[:start] + _STRAY_SPACE.sub("", spelt[start:])
    located = rewritten(joined, _IMPLIED_LOCANTS)
    if _RING_SUBSTITUTED_ACETOPHENONE.fullmatch(located):
        located = re.sub(r"\d", r"\g<0>'", located)
    candidates = (spelt, joined, _HYPHEN_INSIDE_WORD.sub("", joined), located)
    return [candidate for candidate in dict.fromkeys(candidates) if candidate != name]
