"""What sort of substance a name stands for, without its structure."""

import re

from chemu.records.vocabulary import CLASS_NOUNS, METALS, SOLVENTS
from chemu.records.words import is_shorthand, remembered

_SOLVENT = re.compile(SOLVENTS + "|pyridine|acetic acid|acoh", re.IGNORECASE)
_AID = re.compile(
    r"brine|ice|(?:ice|dry)[ -](?:water|ice)|celite.*|diatomaceous earth|kieselguhr|silica.*"
    r"|sio2|alumina|(?:activ\w+ )?charcoal|activ\w+ carbon|(?:na ?2 ?|mg)so ?4"
    r"|(?:sodium|magnesium) (?:sul(?:f|ph)ate|chloride)|nacl",
    re.IGNORECASE,
)
_REAGENT = re.compile(
    rf"^(?:di|tri|tetra)?{METALS}\b(?!.*\d-)|pallad|phosphin|phos$|lithium$|hydride|carbodiimide|uronium|succinimide"
    r"|^(?:tri(?:m?ethyl|butyl)|(?:n,n-)?diisopropyl ?ethyl) ?amine|dimethylamino\)?pyridine|methyl ?morpholine"
    r"|^pyridine$|catalyst"
    r"|^(?:hydro\w+|sul\w+|nitric|\w*phosphoric|\w*acetic|\S*(?:toluene|methane) ?sul\w+) acid|^(?:thionyl"
    r"|oxalyl)|borane|reagent|sieves?$",
    re.IGNORECASE,
)
_CLASS = re.compile(
    r"(?:(?:(?:hetero)?aryl|alkyl|acyl|aroyl|acid|amino|nitro|bromo|chloro|iodo|hydroxy|keto|carboxylic|boronic"
    r"|sul(?:f|ph)onyl|free(?! base)|diacyl|primary|secondary"
    rf"|aromatic|aliphatic|(?:in)?organic|grignard|thiol?)[ -]?)*(?:{CLASS_NOUNS}|reagent|hydrate)|(?:m?ethyl|benzyl"
    rf"|t(?:ert)?-butyl) ester"
    r"|(?:methyl|benzyl|silyl|enol|thio) ?ether"
    r"|.*(?:(?<!ste)(?<!glut)(?<!coum)aryl|alkyl|substituted|halo(?!n)|\bR\d?-|\bAr-).*",
    re.IGNORECASE,
)
_FAMILY = re.compile(
    r"aniline|phenol|benz(?:aldehyde|oic acid|ylamine|yl (?:alcohol|bromide|chloride)|oyl chloride|amide"
    r"|onitrile)|indole|urea"
    r"|acetophenone|phenylboronic acid|(?:pyr|imid|tri|ox|thi|ind|benzimid)azole|piper(?:id|az)ine|pyrimidine"
    r"|quinoline|hydrazine|acetamide|(?:sulfonyl|thio)urea|pyridone|nitrosochloride",
    re.IGNORECASE,
)


@remembered
def is_solvent(name: str) -> bool:
    return bool(_SOLVENT.fullmatch(name))


def is_isomer(name: str) -> bool:
    """Such as "syn-isomer", which tells one product from another without naming either."""
    return bool(re.search(r"(?i)(?:iso|diastereo|enantio)mer$|-form$", name))


@remembered
def is_workup_aid(name: str) -> bool:
    return bool(_AID.fullmatch(name))


@remembered
def is_reagent(name: str) -> bool:
    """Whether it is of a sort that seldom gives the product its skeleton."""
    return bool(_REAGENT.search(name)) or is_shorthand(name.replace(" ", "_"))


@remembered
def is_common(name: str) -> bool:
    """Whether it is found on any bench, so that naming it says little about the reaction."""
    return is_solvent(name) or is_reagent(name) or is_workup_aid(name)


@remembered
def is_class(name: str) -> bool:
    """Such as "amine" or "aryl bromide"."""
    return bool(_CLASS.fullmatch(name))


def is_a(name: str, noun: str) -> bool:
    """Whether a class such as "ester" can mean the compound of this name."""
    endings = {
        "ester": "ate|ester",
        "alcohol": "ol|hydroxy",
        "amine": "amin|anilin|idine$|azine$|oline$",
        "ketone": "one",
        "aldehyde": "al$|aldehyde",
    }
    endings |= {
        "mesylate": "sulfonate",
        "tosylate": "sulfonate",
        "bromide": "brom",
        "chloride": "chlor",
        "iodide": "iod",
        "halide": "chlor|brom|iod",
    }
    noun = noun.lower().split()[-1].removesuffix("s")
    return bool(re.search(endings.get(noun, re.escape(noun)), name.lower()))


@remembered
def is_family(name: str) -> bool:
    """Whether it names both one compound and its derivatives, as "aniline" does."""
    return bool(_FAMILY.fullmatch(name))
