"""Tells two spellings of a common substance to be one, without Java or RDKit, which records load only on demand."""

import re

from chemu.chemistry.dictionary import dictionary_smiles
from chemu.records.drafts import name_key
from chemu.records.sorts import is_workup_aid
from chemu.records.words import remembered

_HALOALKANE = re.compile(r"(?:1(?=.*(?:prop|but)))?(chlor|brom|iod)o(meth|eth|prop|but)ane")
# Same structure, but another thing to a chemist.
_OWN_FORM = re.compile(r"^(?:crushed|dry)?ice|formalin|^para|^hydrogen(?:chlor|brom|iod)ide|steam|brine|gas$")
# The dictionary leaves out what the readers of formulas and systematic names get right.
_SPELLINGS = {
    name_key(spelling): row[0]
    for row in (
        ("methyl iodide", "MeI", "CH3I"),
        ("ethyl iodide", "EtI"),
        ("benzyl bromide", "BnBr"),
        ("methanol", "MeOH", "CH3OH", "methyl alcohol"),
        ("ethanol", "EtOH", "ethyl alcohol"),
        ("water", "H2O"),
        ("hydrogen", "H2"),
        ("dichloromethane", "CH2Cl2"),
        ("chloroform", "CHCl3"),
        ("acetonitrile", "CH3CN"),
        ("acetic acid", "AcOH", "HOAc"),
        ("triethylamine", "Et3N", "NEt3"),
        ("hydrochloric acid", "HCl"),
        ("sodium hydroxide", "NaOH"),
        ("sodium hydride", "NaH"),
        ("potassium carbonate", "K2CO3"),
    )
    for spelling in row
}


@remembered
def common_key(name: str) -> str:
    """Equal for "iodomethane", "methyl iodide" and "MeI"."""
    key = name_key(name)
    if _OWN_FORM.search(key):
        return key
    if haloalkane := _HALOALKANE.fullmatch(key):
        name = f"{haloalkane[2]}yl {haloalkane[1]}ide"
    name = _SPELLINGS.get(key, name)
    return dictionary_smiles(name) or name_key(name)


@remembered
def is_trade_name(name: str) -> bool:
    """A word in capitals that is no known abbreviation, such as the maker of a column."""
    return name.isalpha() and name.isupper() and len(name) > 4 and not (dictionary_smiles(name) or is_workup_aid(name))
