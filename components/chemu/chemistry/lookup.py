"""The order in which a name is tried against our readers and OPSIN."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from rdkit import Chem

from chemu.chemistry import derivatives, salts, stereo, stereo_words
from chemu.chemistry.complexes import complex_smiles
from chemu.chemistry.dictionary import dictionary_smiles
from chemu.chemistry.formulas import formula_smiles
from chemu.chemistry.generic import is_ambiguous, is_no_name, lacks_a_locant
from chemu.chemistry.misprints import corrections
from chemu.chemistry.nomenclature import modernised
from chemu.chemistry.opsin import Parse
from chemu.chemistry.peptides import peptide_smiles
from chemu.chemistry.qualifiers import Stage, stages
from chemu.chemistry.salt_words import CATIONS, Split, possible_split, sure_split
from chemu.chemistry.spelling import as_opsin_needs, clean, repairs, without_slips
from chemu.chemistry.structure import Source, Structure, parse_smiles
from chemu.chemistry.systematic import Lookup, is_guess, locants, trusted_molecule

Fallback = Callable[[str], str | None]

_MAX_ADDENDS = 4
# "Aniline 3a" is some aniline, but nothing larger than this is used as the name of a class.
_MAX_CLASS_ATOMS = 10
_REAGENTS_THAT_NAME_A_CLASS = ("ether", "pyridine", "hydrazine", "hydroxylamine", "benzonitrile")
_READERS: tuple[tuple[Fallback, Source], ...] = (
    (dictionary_smiles, "dictionary"),
    (formula_smiles, "formula"),
    (complex_smiles, "formula"),
    (peptide_smiles, "formula"),
)
_HAS_LOCANT_OR_SYMBOL = re.compile(r"\d|\b[a-zA-Zα-ω]-|tert-|.[A-Z]")
_SALT_STATEMENT = re.compile(r"^(?:.*\b(?:as|form of) )?(?:the |its |an? |their )?(?:corresponding )?", re.IGNORECASE)
_NO_SALT = re.compile(r"free[ -]?(?:base|acid|amine|form)", re.IGNORECASE)


class AmbiguousNameError(Exception):
    """The name stands for several compounds, so no further source may be asked."""


class _Found(NamedTuple):
    molecule: Chem.Mol
    source: Source


def look_up(name: str, fallback: Fallback | None = None) -> Lookup[Structure | None]:
    """None for an unknown name. `fallback` gives SMILES for names that no reader knows."""
    words = stereo_words.read_stereo_words(clean(name))
    found = yield from _qualified(words.name, fallback, _MAX_ADDENDS)
    if found is None:
        return None
    if Chem.GetFormalCharge(found.molecule):
        raise AmbiguousNameError  # "Benzoate" is a salt or an ester whose other half is missing.
    molecule = stereo.grouped(found.molecule, words.mixture) if words.mixture else found.molecule
    return stereo.structure_of(molecule, found.source, keep_relative=words.scope_is_clear)


def look_up_salt(structure: Structure, salt_text: str) -> Lookup[Structure | None]:
    text = _SALT_STATEMENT.sub("", clean(salt_text))
    if _NO_SALT.fullmatch(text):
        return structure
    molecule, name = stereo.molecule_of(structure), f"_ {text}"
    for _ in range(_MAX_ADDENDS):
        split = sure_split(name) or possible_split(name)
        if split is None or (addend := (yield from _addend(split, None, 0))) is None:
            return None
        present = salts.copies_in(molecule, addend)
        missing = (split.per_head or Fraction(1)) - present
        salted = salts.combined(molecule, addend, missing if present else split.per_head) if missing > 0 else molecule
        if salted is None:
            return None
        molecule = salted
        if (name := split.head) == "_":
            return stereo.structure_of(molecule, structure.source)
    return None


def _qualified(name: str, fallback: Fallback | None, depth: int) -> Lookup[_Found | None]:
    # Our readers see every stage, since a qualifier can be part of a name: "dry ice", "Hünig's base".
    for stage in stages(name):
        if found := _read(stage.name):
            break
        if is_ambiguous(stage.name):
            raise AmbiguousNameError
    else:
        found = yield from _bare(stage.name, fallback, depth)
    if found and _names_a_class(stage, found):
        raise AmbiguousNameError
    return found


def _names_a_class(stage: Stage, found: _Found) -> bool:
    if not stage.refers or _HAS_LOCANT_OR_SYMBOL.search(stage.name):
        return False
    is_reagent = found.source != "opsin" and stage.name.lower() not in _REAGENTS_THAT_NAME_A_CLASS
    is_reagent |= len(Chem.GetMolFrags(found.molecule)) > 1
    return not is_reagent and found.molecule.GetNumHeavyAtoms() <= _MAX_CLASS_ATOMS


def _found(smiles: str | None, source: Source) -> _Found | None:
    molecule = parse_smiles(smiles) if smiles else None
    return _Found(salts.conventional(molecule), source) if molecule else None


def _read(name: str) -> _Found | None:
    return next(filter(None, (_found(reader(name), source) for reader, source in _READERS)), None)


def _bare(name: str, fallback: Fallback | None, depth: int) -> Lookup[_Found | None]:
    if (salt := sure_split(name)) and (found := (yield from _joined(salt, fallback, depth))):
        return found
    if lacks_a_locant(name):
        raise AmbiguousNameError
    (parse,) = yield [as_opsin_needs(name)]
    as_written = yield from trusted_molecule(name, parse)
    if as_written and Chem.GetFormalCharge(as_written) >= 0:
        return _Found(as_written, "opsin")
    if (spelt := without_slips(name)) != name and (found := _read(spelt)):
        return found
    if found := _described(spelt):
        return found
    spellings = [spelling for spelling in repairs(spelt) if spelling != name]
    parses = (yield spellings) if spellings else []
    for spelling, repaired in zip(spellings, parses, strict=True):
        if found := (yield from _respelt(spelling, repaired)):
            return found
    if (split := possible_split(modernised(spelt))) and (found := (yield from _joined(split, fallback, depth))):
        return found
    if depth and (found := (yield from _derived(modernised(spelt), fallback, depth - 1))):
        return found
    if as_written:
        return _Found(as_written, "opsin")  # An anion, which a stated salt may yet complete.
    if any(map(is_guess, (parse, *parses))):
        raise AmbiguousNameError
    if is_no_name(name):
        return None
    if not salt and (found := (yield from _only_reading(corrections([name, *spellings], [parse, *parses])))):
        return found
    return _found(fallback(name), "pubchem") if fallback else None


def _described(name: str) -> _Found | None:
    """A compound of the dictionary that has no stereo there: "(S)-ibuprofen", "trans-chrysanthemic acid"."""
    descriptor, rest = stereo_words.leading_descriptor(name)
    if not descriptor or not (smiles := dictionary_smiles(rest)) or "@" in smiles:
        return None
    found = _found(smiles, "dictionary")
    if found and (stereo.can_have_a_centre(found.molecule) or stereo_words.may_have_an_axis(rest)):
        return found._replace(molecule=stereo.with_descriptor(found.molecule, descriptor))
    return None


def _respelt(spelling: str, parse: Parse) -> Lookup[_Found | None]:
    if smiles := dictionary_smiles(spelling):
        return _found(smiles, "dictionary")
    if is_ambiguous(spelling) or lacks_a_locant(spelling):
        raise AmbiguousNameError
    molecule = yield from trusted_molecule(spelling, parse)
    # Joined up, "piperidine acetate" is the anion of piperidineacetic acid.
    return _Found(molecule, "opsin") if molecule and not Chem.GetFormalCharge(molecule) else None


def _only_reading(spellings: list[str]) -> Lookup[_Found | None]:
    """The structure on which all those spellings agree that have one."""
    readings = {}
    for spelling, parse in zip(spellings, (yield spellings) if spellings else [], strict=True):
        if found := (yield from _respelt(spelling, parse)):
            readings[Chem.MolToSmiles(found.molecule)] = found
    return readings.popitem()[1] if len(readings) == 1 else None


def _derived(name: str, fallback: Fallback | None, depth: int) -> Lookup[_Found | None]:
    if not (derivative := derivatives.read(name)):
        return None
    part = (yield from _qualified(derivative.part, fallback, depth)) if derivative.part else None
    if derivative.part and not part:
        return None
    numbers: list[str] = []
    if derivative.locants:
        # Only OPSIN's own answer has the atoms' numbers.
        systematic = modernised(derivative.parent)
        (parse,) = yield [systematic]
        molecule = yield from trusted_molecule(systematic, parse)
        parent, numbers = molecule and _Found(molecule, "opsin"), locants(parse)
    else:
        parent = yield from _qualified(derivative.parent, fallback, depth)
    molecule = parent and derivatives.made(derivative, parent.molecule, part and part.molecule, numbers)
    return _Found(molecule, parent.source) if parent and molecule else None


def _joined(split: Split, fallback: Fallback | None, depth: int) -> Lookup[_Found | None]:
    if depth == 0 or (addend := (yield from _addend(split, fallback, depth - 1))) is None:
        return None
    head = yield from _qualified(split.head, fallback, depth - 1)
    if head is None or (split.is_salt and not salts.can_form_salt(head.molecule, addend)):
        return None
    if Chem.GetFormalCharge(addend) and salts.copies_in(head.molecule, addend):
        return head  # "Sodium benzoate, sodium salt".
    molecule = salts.combined(head.molecule, addend, split.per_head)
    return _Found(molecule, head.source) if molecule else None


def _addend(split: Split, fallback: Fallback | None, depth: int) -> Lookup[Chem.Mol | None]:
    if cation := CATIONS.get(split.addend.lower()):
        return parse_smiles(cation)
    found = yield from _qualified(split.addend, fallback, depth)
    # A bare atom, as in "copper salt", is a metal of unknown charge.
    return found.molecule if found and found.molecule.GetNumAtoms(onlyExplicit=False) > 1 else None
