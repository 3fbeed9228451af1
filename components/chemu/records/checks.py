"""Tests a record against the patent's own numbers."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from chemu.records.types import Check, Compound, Reaction

if TYPE_CHECKING:
    from rdkit.Chem import Mol

    from chemu.chemistry.structure import Structure

_TOLERANCE = 0.05
_YIELD_TOLERANCE = 0.07
_MASS_TOLERANCE = 0.6
_PROTON = 1.0073
_METAL_CENTRE = re.compile(r"\[(?:Pd|Ni|Pt|Rh|Ru|Ir|Os|Co|Cu|Fe)\]")
# Name, number of molecules, added mass, charge.
_IONS = (
    ("[M+H]+", 1, _PROTON, 1),
    ("M+", 1, 0.0, 1),
    ("[M-H]-", 1, -_PROTON, 1),
    ("[M+Na]+", 1, 22.9892, 1),
    ("[M+NH4]+", 1, 18.0338, 1),
    ("[M+K]+", 1, 38.9632, 1),
    ("[M+H+MeCN]+", 1, 42.0338, 1),
    ("[M+HCOO]-", 1, 44.9982, 1),
    ("[M+2H]2+", 1, 2 * _PROTON, 2),
    ("[2M+H]+", 2, _PROTON, 1),
    ("[2M+Na]+", 2, 22.9892, 1),
)
# What the usual ion loses, if the molecule has the group.
_LOSSES = (
    ("[M+H-C4H8]+", "C(=O)OC([CH3])([CH3])[CH3]", 56.0626),
    ("[M+H-Boc]+", "NC(=O)OC([CH3])([CH3])[CH3]", 100.0524),
    ("[M+H-H2O]+", "[CX4][OH]", 18.0106),
    ("[M+H-NH3]+", "[CX4][NH2]", 17.0265),
)


def _rounding(value: float) -> float:
    """The relative error of a number as short as this one: 0.2 may be 0.15."""
    digits = f"{value:.6e}".split("e")[0].replace(".", "").rstrip("0")
    return min(0.5 / int(digits or 1), 0.25)


def _weight(structure: "Structure") -> float:
    """Per molecule of the main component: a hemihydrate is written with two. A complex's ligands all count."""
    if _METAL_CENTRE.search(structure.smiles):
        return structure.weight
    parts = structure.smiles.split(".")
    main = max(parts, key=len)
    is_neutral = "+]" not in main.replace("[N+]", "") and not re.search(
        r"\[[A-Z][a-z]?\+\d?\]", ".".join(part for part in parts if part != main)
    )
    return structure.weight / (parts.count(main) if is_neutral and len(set(parts)) > 1 else 1)


def _is_diluted(compound: Compound) -> bool:
    return any(amount.unit in ("M", "N") for amount in compound.amounts)


def _moles_by_mass(compound: Compound, grams: float) -> list[float]:
    """As weighed, and allowing for a stated strength."""
    if compound.structure is None:
        return []
    moles = 1000 * grams / _weight(compound.structure)
    return [moles * amount.value / 100 for amount in compound.amounts if amount.unit == "%"] + [moles]


def _check_mass_moles(reaction: Reaction) -> Check:
    agreeing, faults = 0, []
    for compound in (*reaction.inputs, *reaction.products):
        amounts = [amount for amount in compound.amounts if amount.unit in ("g", "mmol") and amount.value]
        pair = next((pair for pair in pairwise(amounts) if pair[0].unit != pair[1].unit), None)
        if pair is None or compound.structure is None or compound.inherited or _is_diluted(compound):
            continue
        mass, moles = sorted(pair, key=lambda amount: amount.unit)
        computed = _moles_by_mass(compound, mass.value)
        allowed = _TOLERANCE + max(_rounding(mass.value), _rounding(moles.value)) / 2
        if any(abs(each / moles.value - 1) <= allowed for each in computed):
            agreeing += 1
        else:
            faults.append(f"{mass.value:g} g of {compound.name} is {computed[0]:.3g} mmol, not {moles.value:g}")
    if faults:
        return Check("failed", "; ".join(faults))
    return Check("passed", f"mass and moles agree for {agreeing}") if agreeing else Check("unchecked")


def _moles(compound: Compound) -> float | None:
    grams = compound.amount("g")
    stated = sum(amount.value for amount in compound.amounts if amount.unit == "mmol")
    return stated or next(iter(_moles_by_mass(compound, grams) if grams else ()), None)


def _check_yield(reaction: Reaction) -> Check:
    reactants = [compound for compound in reaction.with_role("reactant") if not compound.inherited]
    supplies = sorted(filter(None, map(_moles, reactants)))
    outcome = Check("unchecked")
    for product in reaction.products:
        grams, stated = product.amount("g"), product.yield_percent
        if not (grams and stated and supplies and product.structure) or any(
            "steps" in each for each in product.yield_qualifiers
        ):
            continue
        made = 1000 * grams / _weight(product.structure)
        # The yield may be based on any reactant, and two of one may make one of the product.
        computed = [100 * made / supply for supply in supplies] + [200 * made / supplies[0]] * _may_dimerise(
            reactants, product
        )
        allowed = stated * (_YIELD_TOLERANCE + _rounding(grams) / 2) + 0.5
        if close := [each for each in computed if abs(each - stated) <= allowed]:
            outcome = Check("passed", f"stated {stated:g}%, computed {close[0]:.1f}%")
        elif len(supplies) == len(reaction.with_role("reactant")):
            return Check("failed", f"stated {stated:g}%, computed {computed[0]:.1f}%")
    return outcome


def _may_dimerise(reactants: list[Compound], product: Compound) -> bool:
    weights = [compound.structure.weight for compound in reactants if compound.structure]
    return len(weights) == len(reactants) and product.structure is not None and product.structure.weight > sum(weights)


def _parent(molecule: "Mol") -> "Mol":
    """Without counter-ions and water."""
    from rdkit import Chem

    return max(Chem.GetMolFrags(molecule, asMols=True), key=lambda part: part.GetNumHeavyAtoms())


def _ions(molecule: "Mol") -> Iterator[tuple[str, float]]:
    from rdkit import Chem
    from rdkit.Chem.rdMolDescriptors import CalcExactMolWt

    mass = CalcExactMolWt(molecule) - min(0, Chem.GetFormalCharge(molecule)) * _PROTON
    halogens = sum(atom.GetSymbol() in ("Cl", "Br") for atom in molecule.GetAtoms())
    for isotope in range(min(halogens, 2) + 1):
        for name, count, added, charge in _IONS:
            yield name, (count * mass + added + 1.997 * isotope) / charge
        for name, group, lost in _LOSSES:
            if molecule.HasSubstructMatch(Chem.MolFromSmarts(group)):
                yield name, mass + _PROTON - lost + 1.997 * isotope


def _check_mass_spectrum(reaction: Reaction) -> Check:
    structures = [product.structure for product in reaction.products if product.structure]
    if not (structures and reaction.peaks):
        return Check("unchecked")
    for structure in structures:
        for name, mass in _ions(_parent(structure.molecule)):
            for peak in reaction.peaks:
                if abs(peak.value - mass) <= _MASS_TOLERANCE:
                    return Check("passed", f"m/z {peak.value:g} is {name} ({mass:.1f})")
    expected = next(_ions(_parent(structures[0].molecule)))[1]
    return Check("failed", f"no reported peak fits; [M+H]+ would be {expected:.1f}")


def _elements(molecule: "Mol") -> set[str]:
    return {atom.GetSymbol() for atom in molecule.GetAtoms()}


def _check_elements(reaction: Reaction) -> Check:
    products = [product.structure for product in reaction.products if product.structure]
    if not (products and reaction.with_role("reactant")):
        return Check("unchecked")
    # Water and air are seldom listed.
    supplied = {"H", "O"}.union(*(_elements(each.structure.molecule) for each in reaction.inputs if each.structure))
    missing = set().union(*(_elements(_parent(product.molecule)) for product in products)) - supplied
    if not missing:
        return Check("passed")
    if any(compound.structure is None for compound in reaction.with_role("reactant", "reagent")):
        return Check("unchecked")
    return Check("failed", f"no input supplies {', '.join(sorted(missing))}")


def run_checks(reaction: Reaction) -> dict[str, Check]:
    return {
        "mass_moles": _check_mass_moles(reaction),
        "yield": _check_yield(reaction),
        "mass_spectrum": _check_mass_spectrum(reaction),
        "elements": _check_elements(reaction),
    }
