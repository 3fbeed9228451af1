"""CSV for a spreadsheet: a row per reaction."""

import csv
import re
from collections.abc import Iterable
from typing import IO, Any

from chemu.formats.document import Document
from chemu.formats.extraction import Extraction, Record
from chemu.formats.writers import wording

COLUMNS = (
    *("document", "label", "status", "product", "product_smiles", "product_cxsmiles", "product_inchi_key"),
    *("yield_percent", "yield_qualifiers", "product_mass_g", "ee", "dr", "reaction_smiles"),
    *("reactants", "reactant_smiles", "reagents", "solvents", "workup", "temperature_c", "time_h", "conditions"),
    *(f"check_{name}" for name in wording.CHECK_TITLES),
    *("failed_checks", "links", "key", "number", "kind", "date", "source", "paragraphs", "start", "end", "text"),
)
EXCEL_CELL_LIMIT = 32_767
_CUT = " [cut: too long for a cell]"
_FORMULA_SIGNS = "=+\\-@＝＋－＠"
_FORMULA = re.compile(f"[{_FORMULA_SIGNS}]")
# Where the list separator is ";", Excel starts a new cell there, even inside quotes.
_FORMULA_AFTER_SEMICOLON = re.compile(f';(?=["{_FORMULA_SIGNS}])')


def _cell(value: Any) -> Any:
    """Numbers stay numbers, negative ones too. Text stays text."""
    if isinstance(value, float):
        return f"{value:.10g}"
    if not isinstance(value, str):
        return value
    text = _FORMULA_AFTER_SEMICOLON.sub("; ", wording.one_line(value))
    text = f"'{text}" if _FORMULA.match(text) else text
    # Excel counts UTF-16 units.
    units = text.encode("utf-16-le", "backslashreplace")
    if len(units) > 2 * EXCEL_CELL_LIMIT:
        return units[: 2 * (EXCEL_CELL_LIMIT - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
    return text


def _listed(values: Iterable[Any]) -> Any:
    """An unknown value keeps its place, so that the lists in one row line up."""
    values = list(values)
    if len(values) == 1:
        return values[0]
    shown = [
        "?" if value in (None, "") else str(_cell(value) if isinstance(value, float) else value) for value in values
    ]
    return " | ".join(shown) if set(shown) - {"?"} else None


def _number(measure: Record | None) -> float | None:
    """A range is not one number."""
    return measure["value"] if measure and measure["upper"] is None else None


def _mass(product: Record) -> float | None:
    """Several masses may be crops to add up, or the crude and the pure product."""
    masses = wording.amounts_in(product, "g")
    return _number(masses[0]) if len(masses) == 1 else None


def _row(document: Document, reaction: Record) -> Record:
    products, checks, main = reaction["products"], reaction["checks"], wording.main_conditions(reaction)
    roles = {"reactants": "reactant", "reagents": "reagent", "solvents": "solvent", "workup": "workup"}
    return {
        "document": document.id,
        **{name: getattr(document, name) for name in ("number", "kind", "date", "source")},
        **{name: reaction[name] for name in ("label", "status", "key", "start", "end")},
        "product": _listed(map(wording.name_of, products)),
        **{f"product_{name}": _listed(each[name] for each in products) for name in ("smiles", "cxsmiles", "inchi_key")},
        **{name: _listed(each[name] for each in products) for name in ("yield_percent", "ee")},
        # Excel would take "9:1" for a time of day.
        "dr": _listed(each["dr"] and f"dr {each['dr']}" for each in products),
        "yield_qualifiers": _listed(", ".join(each["yield_qualifiers"]) for each in products),
        "product_mass_g": _listed(map(_mass, products)),
        "reaction_smiles": reaction["smiles"],
        **{name: _listed(map(wording.described, wording.with_role(reaction, role))) for name, role in roles.items()},
        "reactant_smiles": _listed(each["smiles"] for each in wording.with_role(reaction, "reactant")),
        "temperature_c": _number(main["temperature"]),
        "time_h": _number(main["time"]),
        "conditions": _listed(wording.conditions_by_step(wording.reaction_steps(reaction))),
        **{f"check_{name}": checks[name]["outcome"] for name in wording.CHECK_TITLES},
        "failed_checks": _listed(check["detail"] for check in checks.values() if check["outcome"] == "failed"),
        "links": _listed(f"{link['kind']}: {link['label']}" for link in reaction["links"]),
        # In brackets, as printed, so that the leading zeros stay.
        "paragraphs": " ".join(f"[{number}]" for number in reaction["paragraphs"]),
        "text": document.text[reaction["start"] : reaction["end"]],
    }


def write_csv(extractions: Iterable[Extraction], file: IO[str]) -> None:
    # Without the byte order mark, Excel reads UTF-8 as a legacy code page.
    file.write("\ufeff")
    writer = csv.DictWriter(file, COLUMNS)
    writer.writeheader()
    for extraction in extractions:
        for reaction in extraction.reactions or ():
            writer.writerow({name: _cell(value) for name, value in _row(extraction.document, reaction).items()})
        file.flush()
