"""Words around a name that say how the compound came, and not what it is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NUMBER = r"\d{1,4}(?:[.,]\d{1,4})?"
_RANGE = rf"[~<>≥]?{_NUMBER}(?:%?(?:-| to ){_NUMBER})?"
_BASIS = r"(?:w/w|w/v|v/v|wt\.?(?:/wt\.?)?|weight|mol|mass|vol\.?|by weight)"
_PERCENT = rf"{_RANGE} ?(?:{_BASIS}[ -]?)?(?:%|per ?cent)(?: ?\(?{_BASIS}\b\.?\)?)?"
_MOLARITY = rf"{_RANGE}[ -]?(?:(?-i:m?M|N)|molar|normal|mol/l|mol/liter)"
# In "2N-hydrochloric acid" and "1NHCl" the N is a strength; in "2-N-methyl" it is a locant.
_TITRANT = r"(?:HCl|NaOH|KOH|LiOH|H2SO4|hydrochloric|hydrogen chloride|sulfuric|sodium|potassium|lithium|aq)"
_STRENGTH = rf"(?:{_PERCENT}[ -]?|{_MOLARITY}(?: |-?(?={_TITRANT}))|(?-i:[MN])[ -](?={_TITRANT}))"
_AMOUNT = rf"{_NUMBER} ?(?:[mkμ]?g|[mμu]?l|[mμ]?mol(?:es?)?|eq|equiv)\b"

_STATE = """
    absolute acidic activated active additional alcoholic amorphous anhydrous aqueous basic boiling chilled cold
    colorless colourless commercial commercially available concentrated cool cooled crude crushed crystalline dry dried
    deaerated degassed deionised deionized demineralised demineralized deoxygenated dilute diluted distilled elemental
    ethanolic ethereal excess extra finely fine fresh freshly fuming further gaseous glacial granular granulated ground
    half-saturated hot ice-cold ice-cooled iced liquid metallic methanolic moist molten more neat neutral oily
    oven-dried powdered powdery precooled pre-cooled prepared pulverised pulverized pure purified recrystallised
    recrystallized redistilled reduced refluxing saturated solid sublimed technical warm wet white yellow
    amalgamated analytically brown de-ionized denatured divided fused grade impure ion-exchanged light liquefied
    liquified melted metal milled pale pelletized previously reagent reagent-grade recovered substantially unreacted
"""
_ABBREVIATED_STATE = r"(?:abs|anh|anhyd|anhydr|aq|con|conc|concd|dil|glac|liq|sat|satd|sat'd)(?:\.[ -]?|[ -])|c\. ?"
_FORM = """
    aq aqueous beads catalyst chips complex crystals dispersion dust filings flakes foil gas granules metal paste
    pellets pieces powder reagent ribbon shavings slurry soln solution solutions solvent suspension turnings wire
    abs absolute anhydrous monomer spheres
"""
_SOLVENT = (
    r"(?:(?:1,4-)?dioxane?|MeOH|methanol|EtOH|ethanol|EtOAc|AcOEt|EA|ethyl acetate|(?:diethyl )?ether|Et2O|IPA|i-?PrOH"
    r"|isopropanol|2-propanol|AcOH|HOAc|acetic acid|THF|tetrahydrofuran|water|toluene|hexanes?"
    r"|(?:mineral )?oil|paraffin)"
)
_SOLUTE = r"(?:HCl|HBr|NH3|ammonia|hydrogen chloride|hydrogen bromide|hydrochloric acid|NaH|sodium hydride)"
_SUPPORT = (
    r"(?:(?:activated|active) )?(?:carbon|charcoal|(?-i:C)|alumina|Al ?2 ?O ?3|barium sulfate|BaSO ?4"
    r"|calcium carbonate|CaCO ?3|silica)"
)
_SUPPORTED = (
    r"(?:palladium|platinum|rhodium|ruthenium|nickel|Pd|Pt|Rh|Ru|Ni)(?: ?\(II\))?(?: (?:hydr)?oxide| ?\(OH\) ?2)?"
)
# Such words in brackets belong to the name: "(methyl ester)", "(TFA salt)". A synonym, "(EDC hydrochloride)", does not.
_PART_OF_NAME = (
    r"(?=\w+ate\)(?<!intermediate\))|\d? ?(?-i:HCl|HBr|TFA)\)"
    r"|[^()]*(?:salt|ester|-oxide\)|hydrate|hydro(?:chlor|brom|iod)ide|protected|dimer|polymer|bound))"
    r"(?!(?-i:(?!HCl|HBr|TFA)[A-Z]{3})|[^()]*\b(?:in|from|of|with|by) )"
)
_LABEL = r"(?:[a-z ]{4,20} |No\. ?)?(?-i:[A-Z]{0,2}-?\d[\w.'-]{0,6}|[IVXL]+[a-z]?|[A-Za-z])"
_ENDS_LIKE_A_CLASS = r"(?:(?<=amide|ether|henol)|(?<=urea|dine|zine|zole|dole))"


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    keep: str = ""
    refers: bool = False


def _rule(pattern: str, keep: str = "", *, refers: bool = False) -> _Rule:
    return _Rule(re.compile(pattern, re.IGNORECASE), keep, refers)


# The first rule that fits is applied. "Base" and "reagent" go late, since they end some of the dictionary's names.
_RULES = (
    _rule(r"^(?:\S+ ){0,5}(?:solution|soln\.?|suspension|dispersion|slurry|portion)(?: in(?: \S+){1,3})? of "),
    _rule(rf" \({_PART_OF_NAME}(?:as )?(?:the |its |an? )?([^()]+)\)$", r" \1"),
    _rule(r",? as (?:the |its |an? )?(?=(?:\S+ ){0,3}(?:salt|\S*hydro(?:chlor|brom)ide|\w+ate)$)", " "),
    _rule(rf"{_ENDS_LIKE_A_CLASS} ?[(\[]{_LABEL}[)\]]$", refers=True),
    _rule(rf"(?<=[a-z]{{3}})\((?=[1-9]){_LABEL}\)$"),
    _rule(r"(?<!^Pd) (?!\S+(?<!medi)ate[)\]]$)(?:\((?!\d:\d\))(?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])$"),
    _rule(r",? (?:from|of (?=example|step|part|prep|formula|ref|inter)|obtained|prepared|described).*$", refers=True),
    _rule(r",? (?:dissolved |suspended )?(?:in|as) .*$"),
    _rule(rf"[,;]? (?:{_PERCENT}|{_MOLARITY}|{_AMOUNT})$"),
    _rule(r" (?:form (?-i:[A-Z]|[IVX]+|\d)|p\.a)$"),
    _rule(
        r"(?:(?<=[a-z]{3})|(?<=[a-z]{2}e\)))(?<!glandin)"
        r" (?-i:[A-Z]?-?\d{1,3}(?:-?[a-zA-Z]|[-.]\d{1,3})?'?|[IVX]{2,6}[a-z]?)$",
        refers=True,
    ),
    _rule(rf"^(?:{_STRENGTH}|{_AMOUNT}\.? (?:of )?|{_ABBREVIATED_STATE})"),
    _rule(rf"^(?!dry ice|fuming sulf|absolute alcohol|light petr)(?:{_any_of(_STATE)},?|ice (?:cold|cooled)) "),
    _rule(r"^(?:ethereal|methanolic|ethanolic|dry|boiling)-"),
    _rule(r"^(?:the|an?|this|that|said|above|desired|title|resulting|resultant|obtained|known|starting) ", refers=True),
    _rule(rf"(?:,? (?:oil )?{_any_of(_FORM)}\.?|,? (?:free[ -]?)?base|,? free acid|(?<=HCl)aq|\((?:aq|sat)\.?\))$"),
    _rule(r"^(?:laevo|levo|dextro)rotatory[ -]"),
    _rule(rf"^({_SUPPORTED})(?: {_PERCENT})?[ /-]*(?:(?:on|over)[ -])?{_SUPPORT}$", r"\1"),
    _rule(rf"^({_SOLUTE}) ?[/ -] ?{_SOLVENT}$", r"\1"),
    _rule(rf"^{_SOLVENT} ?[/-] ?({_SOLUTE})$", r"\1"),
)
# Most systematic names, to which no rule applies: one long word with a locant, perhaps as an ester or an acid.
_IS_BARE = re.compile(
    r"(?:(?:tert-)?[A-Za-z]+yl )?(?=\d+[-,](?!\d*[NM])|[(\[{]|N-(?!hydroc|sul|sod|pot|lit|aq))[^ %/.]{16,}[a-z]{2}"
    r"(?: acid(?: [a-z-]+yl ester)?)?"
)
_MAX_QUALIFIERS = 12


class Stage(NamedTuple):
    name: str
    refers: bool
    """An article or a label was taken off: "the aniline" and "aniline 3a" may mean some aniline named elsewhere."""


def stages(name: str) -> Iterator[Stage]:
    """The name, then the name with one qualifier fewer each time. The last is the bare name."""
    refers = False
    for _ in range(_MAX_QUALIFIERS):
        yield Stage(name, refers)
        if _IS_BARE.fullmatch(name):
            return
        for rule in _RULES:
            shorter = rule.pattern.sub(rule.keep, name, count=1).strip(" ,")
            if shorter and shorter != name:
                name, refers = shorter, refers or rule.refers
                break
        else:
            return
