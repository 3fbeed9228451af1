"""Older and looser ways of naming, reworded for OPSIN. They are tried only on a name that fails as written."""

import re
from functools import cache, lru_cache

from chemu.chemistry.dictionary import name_key, parents
from chemu.chemistry.tables import rewritten, rules

_LOCANTS = r"\d{1,2}[αβ]?(?:,\d{1,2}[αβ]?)*"
_BRIDGES = {
    " ether": "oxy", " oxide": "oxy", " sulfide": "thio", " disulfide": "dithio", " sulfoxide": "sulfinyl",
    " sulfone": "sulfonyl", "amine": "imino", "methane": "methylene",
}  # fmt: skip
_RING_PLACES = {"o": "2", "m": "3", "p": "4"}
_CLASS_WORD = r"(?:\S+ ){0,2}(?:\S*oxime|\S*hydrazone|\S*carbazone|acetal|ketal|ether|ester|N-oxide|\S+ate|\S*[dn]ide)"


def _e_or_z(match: re.Match[str]) -> str:
    bonds = re.findall(r"(\d+)-(cis|trans)", match[0].lower())
    descriptors = ",".join(locant + "EZ"[word == "cis"] for locant, word in bonds)
    return f"({descriptors})-{','.join(locant for locant, _ in bonds)}-"


_WORDINGS = rules(
    (rf"^((?:mono|di|tri)?{_CLASS_WORD}) of (?:the )?(.+)$", r"\2 \1"),
    (r"^mono-?(\S+yl) (?=\S+ate$)", r"\1 hydrogen "),
    (r"(?<= acid) (?=\S+-, \S+yl ester$)", ", "),
    (r"^(di\S+yl) ?phosphite$", r"\1 phosphonate"),
    (r"^((?:sodium|potassium|lithium|magnesium|aluminum) .*)(?<!acr)(?<!ox)(?<!salic)(?<!s)ylate$", r"\1oxide"),
    (r"(hex|hept|oct|non|dec)yl aldehyde$", r"\1anal"),
    (r"(?<!carboxyl)ic (?:acid )?aldehyde$", "aldehyde"),
    (r"^tri(\S+)yl orthobenzoate$", r"(tri\1oxymethyl)benzene"),
    (r"xylol\b", "xylene"),
    (r"toluol\b", "toluene"),
    (r"(?<=[a-z])benzol$", "benzene"),
    (r"benzamine$", "benzenamine"),
    (r"(?<=benzene)boric acid", "boronic acid"),
    (r"ylthiol$", "yl mercaptan"),
    (r"thiamorpholin", "thiomorpholin"),
    (r"thia?naphthen|thionaphthen", "benzo[b]thiophen"),
    (r"(?<=[a-z-])di(?=phenyl$)|(?<='-)di(?=pyridyl$)", "bi"),
    (r"(?:3-)?phthalidyl", "(3-oxo-1H-isobenzofuran-1-yl)"),
    (r"\b([omp])-anisoyl", lambda old: f"({_RING_PLACES[old[1].lower()]}-methoxybenzoyl)"),
    (r"(?<=\d-)tol-4-yl|(?<=\()tol-4-yl", "p-tolyl"),
    (
        r"(?<= acid )(?=(?:\S*phenyl|\S+sulfonyl|\S+oyl|acetyl)hydrazide$)(?!N|\d-?phenyl|[12]-)(\S+)hydrazide",
        r"N'-(\1)hydrazide",
    ),
    (r"^(\d),\1(?=-di[a-z]+-?diphenyl)", r"\1,\1'"),
    (
        rf"^(\d.*?)-?diphenyl({'|'.join(_BRIDGES)})$",
        lambda old: f"{old[1]}-1,1'-{_BRIDGES[old[2].lower()]}dibenzene",
    ),
    # German names put the locant last: "butanol-2", "pyridyl-(3)".
    (r"(?<=[a-z]{3})(ol|one?|ene|yl|ylidene)-(?:\((\d)\)|(\d)(?=$|[)\]]|-(?:oxy|thio)\)))", r"-\2\3-\1"),
    (r"Δ ?(?=\d[\d,()]* ?-[a-z]*(?:en|em\b|olin))", ""),
    (r"(?:\d+-(?:cis|trans)[-, ]){1,4}(?=[a-z]+en(?:e|yl|o|al))", _e_or_z),
    (r"\(?\bsyn\)?-(?=\(?[a-z]*ox[yi]i?mino)", "(Z)-"),
    # Steroids, β-lactams and nucleosides.
    (rf"^(.+?[ae]n)e?-({_LOCANTS})-(di|tri|tetra)?ol-({_LOCANTS}-(?:di|tri)?one)", r"\2-\3hydroxy-\1-\4"),
    (r"19-nor-?((?:\d[\d,()αβ]*-)?)androst", r"\1estr"),
    (r"^cholesteryl ", "cholest-5-en-3β-yl "),
    (r"(?<!1-)carbapen(?=-2-em|em|am)", "1-carbapen"),
    (r"penicillan(?=ic acid|ate)", "-2,2-dimethylpenam-3α-carboxyl"),
    (r"des?acetoxy-?cephalosporan(?=ic acid|ate)", "-3-methyl-3-cephem-4-carboxyl"),
    (r"cephalosporan(?=ic acid|ate)", "-3-acetoxymethyl-3-cephem-4-carboxyl"),
    (r"^(.*(?:cytosine|uracil|thymine))[- ]([αβ]-[DL]-[a-z]+furanos)ide$", r"1-(\2yl)-\1"),
    (r"^(.*(?:adenine|guanine|hypoxanthine))[- ]([αβ]-[DL]-[a-z]+furanos)ide$", r"9-(\2yl)-\1"),
    (r"^-|(?<=[- ])-", ""),
    flags=re.IGNORECASE,
) + rules(
    # Type without Greek letters has "b-oxo". After a digit, as in "4a-methyl", the letter is a locant of its own.
    (
        r"(?:^|(?<=[ (])|(?<=[a-z)]-))[abw](?=-(?:\(|oxo|keto|hydroxy|m?ethyl|phenyl|amino|cyano|bromo|chloro|fluoro))",
        lambda latin: "αβω"["abw".index(latin[0])],
    ),
    (r"NG-(?=.*[Aa]rgin)", "Nω-"),
    (r"Nim-(?=.*[Hh]istid)", "1-"),
)

# A parent's systematic name cannot take a prefix that changes the skeleton or refers to an atom by its element.
_CHANGES_THE_PARENT = re.compile(
    r"hydro(?!xy)|des?oxy|des[a-z]|demethyl|nor|homo|seco|iso$|allo|epi|ent-|[ON]-|Δ|thi[ao]$"
)
_R_OR_S = re.compile(r"\(\d+[RS]\)-|(?<=\()\d+[RS],(?:\d+[RS],)*|,\d+[RS]")
# OPSIN refuses α or β at 17 in a list of locants. The pregnane's side chain, or the other group there, settles it.
_SETTLED_AT_17 = rules(
    (r"^(?!.*17α-?pregn)(.*17)α(?=.*pregn)", r"\1"),
    (r"^(?=.*17α)(?=.*17β)(.*?(?:,17|17(?=.,)))[αβ]", r"\1"),
    flags=re.IGNORECASE,
)

_PLAIN_GROUP = "nitro(?:so)?|bromo|chloro|fluoro|iodo|trifluoromethyl|isopropyl|tert-butyl|ethyl|trimethylsilyl|cyano"
_HETEROARYL = (
    "thienyl|furyl|furanyl|pyridyl|pyridinyl|naphthyl|indolyl|imidazolyl|pyrazolyl|pyrrolyl|benzotriazolyl"
    "|benzimidazolyl|benzothiazolyl|thiazolyl|quinolyl|tetrahydropyranyl|pyrrolidinyl|piperazinyl"
)
_ON_EITHER = re.compile(r"(?<![\d,])2-(?:chloro|bromo|fluoro|iodo|_)|2,2")
_UNLOCATED = r"(?<![\d']-)(?<!\d-\()"


def _bracketed(depth: int) -> str:
    """A pattern for a group in brackets, nested at most so deep."""
    inner = f"|{_bracketed(depth - 1)}" if depth > 1 else ""
    return rf"[(\[{{](?:[^()\[\]{{}}]{inner})*+[)\]}}]"


def _ring_primed(match: re.Match[str]) -> str:
    """Locants above the side chain's are the ring's, and so is 2 beside them, unless a halogen alone has it."""
    prefixes = match[1]
    outer = re.sub(r"\([^()]*\)", lambda inner: "_" * len(inner[0]), prefixes)
    numbers = [int(number) for number in re.findall(r"\d+", outer)]
    is_open = "phenone" in match[2] and _ON_EITHER.search(outer)
    if "'" in outer or max(numbers, default=0) <= 2 or is_open:
        return match[0]
    primed = "".join(old + "'" * seen.isdigit() for old, seen in zip(prefixes, outer, strict=True))
    return re.sub(r"[ωα](?=[-,])", "2", primed) + match[2]


_IMPLIED_LOCANTS = rules(
    (r"^α,([omp])-(?=\w+toluene$)", lambda old: f"α,{_RING_PLACES[old[1].lower()]}-"),
    (r"^(?:o|ortho)-(?=[a-z]+benzene$)", "2-"),
    (r"^(?:m|meta)-(?=[a-z]+benzene$)", "3-"),
    (r"^(?:p|para)-(?=\S+benzene$)|\bp-(?=biphenylyl)", "4-"),
    (
        rf"^([2-6][-,].*?(?:[a-z]{{3}}|[)\]]))(?<!di)(?<!tri)-?((?:{_PLAIN_GROUP})benzene)$(?<!methylbenzene)",
        r"\1-1-\2",
    ),
    (r"^([2-6][-,].*?(?:[a-z]{3}|[)\]]))-?trifluoromethylbenzene$", r"\1-1-(trifluoromethyl)benzene"),
    (r"^(.*?)(acetophenone|acetanilide)$", _ring_primed),
    (r"^(4|[23],[45])(-[a-z]+propiophenone)$", lambda old: re.sub(r"(\d)", r"\1'", old[1]) + old[2]),
    (r"^(.*(?:oyl|acetyl|formyl|boc))-?(morpholine|piperazine|piperidine|pyrrolidine)$", r"N-(\1)\2"),
    (r"^((?:[1-6,]+-[a-z]+)?(?:phenyl|benzyl|naphthyl|diphenylmethyl)|2-[a-z]+ethyl)piperazine$", r"1-(\1)piperazine"),
    (r"^(\d-[a-z]+(?:eth|prop|but|pent|hex|hept|oct|non|dec)yl)(phthalimide)$", r"N-(\1)\2"),
    (r"^((?:di[a-z]+ylamino|piperidino|morpholino|pyrrolidino)ethanol)$", r"2-\1"),
    (r"^(2-[a-z]+ethoxy)ethanol$", r"2-(\1)ethanol"),
    (r"^[2β]-(?=phenethyl)", ""),
    (rf"(?<=[(\[{{])(N-{_bracketed(5)}carbamoyl)(?=meth)", r"[\1]"),
    (r"([αβ])-naphthyl", lambda old: f"({'αβ'.index(old[1].lower()) + 1}-naphthyl)"),
    (r"(?<!9-)(?<!9H-)fluorenylmeth(?:yl)?oxycarbonyl", "(fluoren-9-ylmethoxycarbonyl)"),
    (rf"(?<![\d,(])(\d-(?:{_HETEROARYL}))(?=acet|glyox)", r"(\1)"),
    (rf"(?<=[(\[])(\d-(?:{_HETEROARYL}))(?=(?:methyl|oxy|thio|carbonyl|sulfonyl)[)\]])", r"(\1)"),
    # Among groups that all have a locant, this one is the acetyl's place on the parent.
    (r"(?<![\d,(\[])(\d-)((?:di|tri)?(?:fluoro|chloro|bromo|iodo|cyano)acetyl)(?=-\d)", r"\1(\2)"),
    (r"(?<![\d,])(\d),\1(?=-(?:azo|dithio|thio|oxy|carbonyl|methylene|sulfonyl)-?(?:bis|di))", r"\1,\1'"),
    (r"(?<=[(\[]4-bi)phenyl(?=[)\]])", "phenylyl"),
    # Radicals that are joined through one atom unless the name says otherwise.
    (rf"{_UNLOCATED}piperazin-?yl", "piperazin-1-yl"),
    (rf"{_UNLOCATED}morpholin-?yl", "morpholino"),
    (r"(?:(?<=2-oxo)|(?<=2,5-dioxo))pyrrolidinyl", "pyrrolidin-1-yl"),
    (r"(?<=[(\[]2-)(piperidin|pyrrolidin)-?yl(?=ethoxy[)\]])", r"\1o"),
    (r"(?<=[(\[]2-)morpholinyl(?=eth)|(?<=[(\[]3-)morpholinyl(?=prop)", "morpholino"),
    (r"(?<![\d']-)tetrahydropyranyl(?=oxy| iodide)", "(tetrahydropyran-2-yl)"),
    (rf"{_UNLOCATED}(benz(?:imid|othi|ox)azol)yl(?=\)?-?(?:amino|thio|guanidin))", r"\1-2-yl"),
    (r"^(\d-)(benz(?:imid|othi|ox)azolyl)(?=amino-\d)", r"\1(2-\2)"),
    # Ketones that have one usual place.
    (rf"{_UNLOCATED}(benz(?:imid|othi|ox)azolin)one$", r"\1-2-one"),
    (rf"{_UNLOCATED}isoindolinone$", "isoindolin-1-one"),
    (rf"{_UNLOCATED}(fluoren|xanthen)one$", r"\1-9-one"),
    (r"(\d,\d)-([a-z]+)dicarboximide$", r"\2-\1-dicarboximide"),
    (r"1,8-naphthal(?:ic (anhydride)|(imide))$", lambda old: f"naphthalene-1,8-dicarbox{old[2] or 'ylic anhydride'}"),
    flags=re.IGNORECASE,
)

_STEROID = r"androst|pregn|chol[ae]|estr[a-]|estren|gon[ae]|ergost|stigmast|spirost|morphin|\b(?:8β|12α).*prost"
_NEEDS_ITS_PRIMES = (
    r"(\d)'*,\1'|bi[-(\[pnc]|ter[p-]|spiro|phenone|anilid|osine|[rtm]idine|stilb|chalc|flav|benz[io][li]"
)
_UNPLACED_MARKS = rules(
    (r"\((?:\d{1,2}[a-z]?[αβ],){1,8}\d{1,2}[a-z]?[αβ]\)-", ""),
    (r"(?<![a-z])(?:endo|exo)(?:,(?:endo|exo))+-", ""),
    (r"ξ", ""),
    (rf"^(?!.*(?:{_STEROID})).*[αβ].*", lambda name: re.sub(r"(?:(?<=\d)|(?<=\d'))[αβ]", "", name[0])),
    # Writers prime the locants of every ring but the parent.
    (rf"^(?!.*(?:{_NEEDS_ITS_PRIMES})).*\d'.*", lambda name: re.sub(r"[(\[].*[)\]]", _unprimed, name[0])),
    flags=re.IGNORECASE,
)


def _unprimed(bracket: re.Match[str]) -> str:
    return re.sub(r"(?<=\d)['\"]+", "", bracket[0])


@cache
def _parents() -> tuple[re.Pattern[str], dict[str, str]]:
    systematic = {name: parent.systematic for parent in parents() for name in parent.names}
    names = "|".join(re.escape(name).replace(r"\ ", " ?") for name in sorted(systematic, key=len, reverse=True))
    return re.compile(f"(?:{names})$", re.IGNORECASE), {name_key(name): each for name, each in systematic.items()}


def _with_systematic_parent(name: str) -> str:
    pattern, systematic = _parents()
    if not (parent := pattern.search(name, max(0, len(name) - 30))):
        return name
    prefixes = name[: parent.start()].rstrip("- ")
    if prefixes and (_CHANGES_THE_PARENT.search(prefixes) or not re.fullmatch(r"\d.*[a-z)\]]", prefixes)):
        return name
    whole = systematic[name_key(parent[0])]
    # A substituent can turn R into S without moving anything.
    return f"{prefixes}-{_R_OR_S.sub('', whole)}" if prefixes else whole


@lru_cache(maxsize=64)
def modernised(name: str) -> str:
    return rewritten(_with_systematic_parent(rewritten(name, _WORDINGS)), _SETTLED_AT_17)


def with_implied_locants(name: str) -> str:
    """With the locants that convention implies but OPSIN wants written out."""
    return rewritten(name, _IMPLIED_LOCANTS)


def without_unplaced_marks(name: str) -> str:
    """Without relative stereo that OPSIN cannot place, and primes that tell nothing apart."""
    return rewritten(name, _UNPLACED_MARKS)
