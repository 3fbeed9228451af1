"""The order in which a name is tried against our readers and OPSIN.

Look-ups are generators: each yields the names that it wants OPSIN to parse and is sent the answers,
so that many look-ups can share one round trip.
"""

import re
from collections.abc import Callable, Generator
from typing import NamedTuple, TypeVar

from rdkit import Chem

from chemu.chemistry import salts, stereo, stereo_words
from chemu.chemistry.bridged import with_exo_or_endo
from chemu.chemistry.complexes import complex_smiles
from chemu.chemistry.dictionary import dictionary_smiles
from chemu.chemistry.formulas import formula_smiles
from chemu.chemistry.generic import is_ambiguous, is_no_name
from chemu.chemistry.opsin import Parse
from chemu.chemistry.peptides import peptide_smiles
from chemu.chemistry.qualifiers import Stage, stages
from chemu.chemistry.salt_words import CATIONS, Split, possible_split, sure_split
from chemu.chemistry.spelling import clean, repairs, without_slips
from chemu.chemistry.structure import Source, Structure, parse_smiles

T = TypeVar("T")
Lookup = Generator[list[str], list[Parse], T]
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
_OPSIN_ATOM_LABELS = re.compile(r"\$[^$]*\$,?")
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
        missing = (split.per_head or 1) - present
        if missing > 0:
            molecule = salts.combined(molecule, addend, missing if present else split.per_head)
        if molecule is None:
            return None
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
    if (split := sure_split(name)) and (found := (yield from _joined(split, fallback, depth))):
        return found
    (parse,) = yield [name]
    as_written = yield from _systematic(name, parse)
    if as_written and Chem.GetFormalCharge(as_written.molecule) >= 0:
        return as_written
    if found := _read(without_slips(name)):
        return found
    spellings = repairs(name)
    parses = (yield spellings) if spellings else []
    for spelling, repaired in zip(spellings, parses, strict=True):
        if is_ambiguous(spelling):
            raise AmbiguousNameError
        # Joined up, "piperidine acetate" is the anion of piperidineacetic acid.
        if (found := (yield from _systematic(spelling, repaired))) and not Chem.GetFormalCharge(found.molecule):
            return found
    if (split := possible_split(name)) and (found := (yield from _joined(split, fallback, depth))):
        return found
    if as_written:
        return as_written  # An anion, which a stated salt may yet complete.
    if any(map(_is_guess, (parse, *parses))):
        raise AmbiguousNameError
    return _found(fallback(name), "pubchem") if fallback and not is_no_name(name) else None


def _joined(split: Split, fallback: Fallback | None, depth: int) -> Lookup[_Found | None]:
    if depth == 0 or (addend := (yield from _addend(split, fallback, depth - 1))) is None:
        return None
    head = yield from _qualified(split.head, fallback, depth - 1)
    if head is None or (split.is_salt and not salts.can_take_proton(head.molecule)):
        return None
    if Chem.GetFormalCharge(addend) and salts.copies_in(head.molecule, addend):
        return head  # "Sodium benzoate, sodium salt".
    molecule = salts.combined(head.molecule, addend, split.per_head)
    return _Found(molecule, head.source) if molecule else None


def _addend(split: Split, fallback: Fallback | None, depth: int) -> Lookup[Chem.Mol | None]:
    if cation := CATIONS.get(split.addend.lower()):
        return parse_smiles(cation)
    found = yield from _qualified(split.addend, fallback, depth)
    return found.molecule if found else None


def _is_guess(parse: Parse) -> bool:
    return any("APPEARS_AMBIGUOUS" in message for message in parse.messages)


def _opsin_molecule(parse: Parse) -> Chem.Mol | None:
    smiles, _, extension = _OPSIN_ATOM_LABELS.sub("", parse.cxsmiles).partition(" ")
    fields = extension.strip("|").split(",")
    groups = ",".join(field for field in fields if field != "r")
    molecule = parse_smiles(f"{smiles} |{groups}|" if groups else smiles) if smiles and "*" not in smiles else None
    return stereo.grouped(molecule, "racemic") if molecule and "r" in fields else molecule


def _systematic(name: str, parse: Parse) -> Lookup[_Found | None]:
    if _is_guess(parse) or (molecule := _opsin_molecule(parse)) is None:
        return None
    # OPSIN reads words that do not join up as a mixture: "methane sulfonyl chloride" as methane and SO2Cl2.
    if "." in parse.cxsmiles and not all(map(Chem.GetFormalCharge, Chem.GetMolFrags(molecule, asMols=True))):
        return None
    if stereo_words.has_bare_z(name) and any("EorZ" in message for message in parse.messages):
        return None  # OPSIN found no double bond for it, so it may be the protecting group.
    relative: set[int] = set()
    if "@" in parse.cxsmiles and (plain_name := stereo_words.without_cis_trans(name)) != name:
        (plain_parse,) = yield [plain_name]
        plain = _opsin_molecule(plain_parse)
        absolute = stereo.centres(plain) if plain and not stereo_words.is_bare_amino_acid(name) else set()
        # Beside an absolute centre in the same ring, cis or trans fixes the other one absolutely too.
        anchored = (system for system in stereo.ring_systems(molecule) if system & absolute)
        relative = stereo.centres(molecule).difference(absolute, *anchored)
    elif "@" in parse.cxsmiles and stereo_words.is_bare_amino_acid(name):
        molecule = stereo.flattened(molecule, stereo.centres(molecule))
    elif word := stereo_words.exo_or_endo(name):
        molecule, relative = with_exo_or_endo(molecule, word)
    if relative:
        molecule = stereo.grouped(molecule, stereo_words.relative_kind(name), relative)
    return _Found(salts.conventional(molecule), "opsin")
