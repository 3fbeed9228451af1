"""What can be trusted in OPSIN's answer to a systematic name."""

import re
from collections.abc import Generator
from typing import TypeVar

from rdkit import Chem

from chemu.chemistry import stereo, stereo_words
from chemu.chemistry.bridged import with_exo_or_endo
from chemu.chemistry.opsin import Parse
from chemu.chemistry.salts import conventional
from chemu.chemistry.structure import parse_smiles

T = TypeVar("T")
Lookup = Generator[list[str], list[Parse], T]
"""Yields the names that it wants OPSIN to parse and is sent the answers, so that many can share one round trip."""

_OPSIN_ATOM_LABELS = re.compile(r"\$[^$]*\$,?")


def is_guess(parse: Parse) -> bool:
    return any("APPEARS_AMBIGUOUS" in message for message in parse.messages)


def locants(parse: Parse) -> list[str]:
    """Of each atom in turn, within its own ring or chain."""
    labels = _OPSIN_ATOM_LABELS.search(parse.cxsmiles)
    return labels[0].strip("$,").removeprefix("_AV:").split(";") if labels else []


def _opsin_molecule(parse: Parse) -> Chem.Mol | None:
    smiles, _, extension = _OPSIN_ATOM_LABELS.sub("", parse.cxsmiles).partition(" ")
    fields = extension.strip("|").split(",")
    groups = ",".join(field for field in fields if field != "r")
    molecule = parse_smiles(f"{smiles} |{groups}|" if groups else smiles) if smiles and "*" not in smiles else None
    return stereo.grouped(molecule, "racemic") if molecule and "r" in fields else molecule


def trusted_molecule(name: str, parse: Parse) -> Lookup[Chem.Mol | None]:
    """OPSIN's molecule, unless it guessed, with no more stereo than the name gives."""
    if is_guess(parse) or (molecule := _opsin_molecule(parse)) is None:
        return None
    # OPSIN reads words that do not join up as a mixture: "methane sulfonyl chloride" as methane and SO2Cl2.
    if "." in parse.cxsmiles and not all(map(Chem.GetFormalCharge, Chem.GetMolFrags(molecule, asMols=True))):
        return None
    if stereo_words.has_bare_z(name) and any("EorZ" in message for message in parse.messages):
        return None  # OPSIN found no double bond for it, so it may be the protecting group.
    if "@" not in parse.cxsmiles and stereo_words.promises_a_centre(name) and not stereo.can_have_a_centre(molecule):
        return None  # A group is in the wrong place: OPSIN puts the ring of "(S)-cyclohexylglycine" on nitrogen.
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
    return conventional(molecule) if "[" in parse.cxsmiles else molecule
