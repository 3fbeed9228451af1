"""Names as patents print them, brought to the spelling that the dictionary and OPSIN expect."""

import re

from chemu.chemistry.nomenclature import modernised, with_implied_locants, without_unplaced_marks
from chemu.chemistry.tables import rewritten, rules
from chemu.text.normal_form import normal_form

_VARIANTS = rules(
    (r"ulph", "ulf"),
    (r"ULPH", "ULF"),
    ("luminium", "luminum"),
    ("LUMINIUM", "LUMINUM"),
    (r"\{circumflex over \( ?\)\}", "^"),
    (r"--+", "-"),
    # The USPTO's text of 1997 and 1998 has these for square brackets.
    (r"›([^›!]*)!", r"[\1]"),
    (r"›([^›!]*)!", r"[\1]"),
    (r"<([^<> ]+)>", r"[\1]"),
)
_SPACED_VARIANTS = rules(
    (r"(phosphor)ous(?! acid)(?= ?(?:oxy|pent|tri))", r"\1us"),
    (r"\b(tert|sec|t|sym)\. ?-? ?(?=bu|am|pent|oct)", r"\1-"),
    (r"\btertiary[ -]?(?=butyl|butan|butox|amyl)", "tert-"),
    (r"\bsecondary[ -]?(?=butyl|butan|butox)", "sec-"),
    (r" (?:(?=[-,)\]}])|(?<=[(\[{] )|(?<=[\dN'], )(?=[\dN]['\-,\d]))", ""),
    flags=re.IGNORECASE,
)
_MAY_BE_SPACED = re.compile(r"[Oo]us|OUS|\.|ary|ARY|[(\[{,] | [-,)\]}]")
_TRADEMARK = re.compile(r"[®™]|\.RTM\.|\.TM\.")
_DOTTED_CAPITALS = re.compile(r"(?:[A-Z]\.){2,}[A-Z]?")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}


def clean(name: str) -> str:
    """Changes only how a name is typed, never which compound it means."""
    text = rewritten(normal_form(_TRADEMARK.sub("", name)), _VARIANTS)
    if _MAY_BE_SPACED.search(text):
        text = rewritten(text, _SPACED_VARIANTS)
    text = text.strip(",;: ")
    if _DOTTED_CAPITALS.fullmatch(text):
        return text.replace(".", "")
    return _without_outer_brackets(text.strip('"').rstrip(". *"))


def _without_outer_brackets(text: str) -> str:
    """Of "(Na2SO4)", and of "toluene)", where a span took one character too many."""
    if not text.startswith(("(", "[", "{")) and not text.endswith((")", "]", "}")):
        return text
    depths = [0]
    for character in text:
        depths.append(depths[-1] + (character in "([{") - (character in ")]}"))
    inner = min(depths[1:-1], default=0)
    if depths[-1] == -1 and inner == 0:
        return text[:-1]
    if inner == 1 and text[0] in _BRACKETS:
        return text[1:-1] if depths[-1] == 0 else text[1:]
    return text


# Each slip has one possible reading. A wrong letter inside a longer stem needs no rule here: see `misprints`.
_SLIPS = rules(
    (r"flouro|fluro|floro|fluor(?=methyl|phenyl|benz|acet|ethyl|-\d)", "fluoro"),
    (r"(?<=chl)or(?=acet|benz|meth|phenyl|eth|form|pyrid|allyl|-\d)", "oro"),
    (r"choro|chrolo|cloro|chlro", "chloro"),
    (r"brom(?=acet|benz|methyl|phenyl|ethyl|pyrid|-\d)", "bromo"),
    (r"pyrolid|pyrrold|pyrollid|pyrrollid", "pyrrolid"),
    (r"pyrol(?=[eo-])", "pyrrol"),
    (r"napth", "naphth"),
    (r"naphty", "naphthy"),
    (r"(?<!h)(?<!na)pthal|phtal", "phthal"),
    (r"ethly", "ethyl"),
    (r"phenly", "phenyl"),
    (r"(phen|eth|sil|but|prop)y(?=[-)\]]|(?![lnr])[a-z])", r"\1yl"),
    (r"(eth|prop|but|pent|hex)in(?=yl|-\d|e?$|ol\b)", r"\1yn"),
    (r"carboxyaldehyde|carboaldehyde", "carbaldehyde"),
    (r"formimide$|formaide$|foramide$", "formamide"),
    (r"pot+as+ium", "potassium"),
    (r"quanidin", "guanidin"),
    (r"acetacet", "acetoacet"),
    (r"ethereate", "etherate"),
    (r"diazobicyclo", "diazabicyclo"),
    (r"(?<=methyl) ?uranium", "uronium"),
    (r"rn(?=ine|ino|ide|ido|eth)", "m"),
    (r"(nitril|chlorid|bromid|aldehyd|acetat|idat)$", r"\1e"),
    (r"(?<![a-z'])l(?=-(?:yl|ol|one)\b|,\d|,l-|H-)|(?<=[\dl],)l(?=[-,])", "1"),
    (r"\(ll\)", "(II)"),
    (r"(?<=\d)(?:-H|\(H\))-(?=[a-z]+(?:ole|ine|[a-z]an|ol-|in-)|[a-z]+\[)", "H-"),
    (r"(?<=\d)-α\]", "-a]"),
    (r"(?<=\d,\d)(?=[a-k]\])", "-"),
    (r"(?<=\]\[\d,\d)-(?=benz[^\]]*$)", "]"),
    (r"(?<=\d-)\((m?ethylenedioxy)\)", r"\1"),
    (r"(?<=\d)-(?=\((?:\d+H,?)+\)(?:-?(?:di|tri|thi)?(?:on|yl)|,\d))", ""),
    (r"(?<=[\d']),-(?=[a-z(])|(?<=\d,)-(?=\d)", lambda slip: "-" * (len(slip[0]) - 1)),
    (r"(?<=\d')(?=\d)|(?<![\d.]\.\d)(?<=\d)[. ](?=\d'?-(?:di|\w+-?di))", ","),
    (r"(?<=\d)\.(\d)\.(\d)(?=\]?-?(?:tri|[ot]\w+di)az)", r",\1,\2"),
    (r"(?<=ine|cid)-(?=(?:t-|tert-)?[a-z]+yl ester$)", " "),
    (r"(?<=yl)(?=ester\b)", " "),
    (r"\b(?:tert |t)(?=butyl)", "tert-"),
    (r"\bt-(?=boc\b)", ""),
    flags=re.IGNORECASE,
) + rules(
    (r"(?<=[-(\[])[lI](?=-[a-z(\[])", "1"),
    (r"(?:^|(?<=[- ]))(N'?)(?=[(\[])", r"\1-"),
    ("N∈", "Nε"),
)
# OPSIN accepts these as written, but reads another compound than a chemist does.
_MISREAD = rules(
    (r"^(m?ethyl)-(?=\d\S*yl ether$)", r"\1 "),
    (r"^bis[- ]?((?:[^\s(\[])\S*yl) (?=ether$|(?:di)?sulfide$)", r"bis(\1) "),
    (r"^((?:tert-|t-)butyl|benzyl)(?=[(\[].*[)\]] ?carbamate$)", r"\1 "),
    (r"(?<=\))acetylacet(?=ate$|ic acid)", "acetoacet"),
    (r"^(?:S-)?(\S+yl\)?) (\S+)thiol?sulfonate$", r"S-\1 \2sulfonothioate"),
    (
        r"^((?:di|tri)(?:phenyl|chloro|fluoro|m?ethoxy))((?:prop|but|pent|hex|hept|oct|dec)yl)(?=phosph|sil|stann)",
        r"\1(\2)",
    ),
    flags=re.IGNORECASE,
)

_MAY_BE_MISREAD = re.compile("sulf|phosph|sil|stann|ether|acetylacet|carbamate", re.IGNORECASE)

_SEPARATE_WORD = (
    r"acid|ester|ether|ketone|anhydride|alcohol|oxime|(?:[NS\d,]+-)?(?:di)?oxide|(?:di)?(?:chlor|brom|iod|fluor)ide"
)
_ESTER_ALKYL = re.compile(r"\S+yl\)? (?=.*ate$)", re.IGNORECASE)
_ESTER_WITHOUT_SPACE = re.compile(
    r"^((?:di|tri)?(?:chloromethyl|methyl|ethyl|isopropyl|benzyl|(?:tert-|t-)?butyl)|bis-?\([^()]+yl\))-?(?=\S+ate$)",
    re.IGNORECASE,
)
_STRAY_SPACE = re.compile(
    rf"(?<!acid)(?<!ium)(?<! hydrogen) (?!hydrogen )(?!(?:{_SEPARATE_WORD}|\S+yl ester)\b)", re.IGNORECASE
)
_MISSING_HYPHEN = re.compile(r"(?<=\d) (?=[a-z(\[])|(?<=[a-z]{3})(?=\d+[-,])")
_HYPHEN_INSIDE_WORD = re.compile(
    r"(?<=[a-z]{2})(?<!tert|endo)(?<!sec|cis|exo)(?<!trans)-(?!tert|sec|cis|trans|endo|exo)(?=[a-z]{2})"
)


def as_opsin_needs(name: str) -> str:
    return rewritten(name, _MISREAD) if _MAY_BE_MISREAD.search(name) else name


def without_slips(name: str) -> str:
    return rewritten(name, _SLIPS)


def repairs(name: str) -> list[str]:
    """Other spellings to try when a name fails as written, the least changed first."""
    spelt = _ESTER_WITHOUT_SPACE.sub(r"\1 ", _MISSING_HYPHEN.sub("-", as_opsin_needs(name)))
    modern = modernised(spelt)
    alkyl = _ESTER_ALKYL.match(modern)
    start = alkyl.end() if alkyl else 0
    joined = modern[:start] + _STRAY_SPACE.sub("", modern[start:])
    whole = _HYPHEN_INSIDE_WORD.sub("", joined)
    located = with_implied_locants(whole)
    return list(dict.fromkeys((spelt, modern, joined, whole, located, without_unplaced_marks(located))))
