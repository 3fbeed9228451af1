"""Reads a table of runs or of compounds: a draft for each row that names its compounds."""

import re
from typing import NamedTuple

from chemu.chemistry.quantities import Quantity, Setting, find_amounts, find_temperatures, find_times
from chemu.records import words
from chemu.records.actions import find_peaks
from chemu.records.amounts import attach_amounts
from chemu.records.drafts import Action, Draft, Item, Section
from chemu.records.folding import fold
from chemu.records.forms import note_form
from chemu.records.passage import Passage, Tagged
from chemu.records.types import Role

_COLUMNS = {
    "assay": r"[ie][cd] ?50|\bki\b|inhibit|activity|\bmic\b|dose|control|ingredient|mortality|solubility|tablet",
    "other": r"conv|select|purity|formula|structure|ratio|\bde\b|\bdr\b|recover|appearance|cryst",
    "substituent": r"^(?:r|x|y|z|ar)\W?\d?'?$",
    "yield": r"yield|^y\b|^(?:isolated )?\(?%\)?$",
    "ee": r"\be\.?e\b",
    "peaks": r"\bms\b|lcms|m/[ze]|m ?\+|mh\+|mass spec",
    "data": r"\bm\.? ?p\b|\bb\.? ?p\b|melting|nmr|data|analy",
    "temperature": r"temp|°|^t \(?c",
    "time": r"time|duration|\((?:h|min)\)|^hours?$",
    "label": (
        r"^(?:run|entry|ex(?:ample|pt?|periment)?|no|#|cpd|(?:comp(?:oun)?d|example|ex|run)\.? (?:no|#))\b\.?"
        r"(?: ?no\.?)?$|^#$"
    ),
    "product": r"product|(?:obtained|formed|prepared|made)(?! from)|target|"
    r"^(?:compound|(?:chemical |compound |iupac )?name)$",
    "solvent": r"solvent|medium",
    "reagent": r"catalyst|base|ligand|additive|oxidant|reductant",
    "reactant": r"starting|substrate|reactant|reagent|precursor|\bsm\b|used|from|agent|partner",
    "amount": r"amount|mass|weight|\bwt\b|quantity|^\(?(?:m?g|mmol|ml|equiv|eq)\.?\)?$",
}
_KINDS = [(kind, re.compile(pattern, re.IGNORECASE)) for kind, pattern in _COLUMNS.items()]
_ROLES: dict[str, Role] = {"reactant": "reactant", "reagent": "reagent", "solvent": "solvent", "product": "product"}
_NUMBER = re.compile(r"[>~]? ?(-?\d+(?:[.,]\d+)?)(?: ?%)?(?: ?[a-z*]\)?| \(\D*\))?")
_NOTHING = re.compile(
    r"(?i:0 ?%?|n\.? ?r\.?|n\.? ?d\.?|none|nil|no (?:reaction|product)|not (?:detected|formed|obtained)|failed)"
)
_DITTO = re.compile(r'(?i:"|\'\'|ditto|do\.|same(?: as above)?|as above)')
_UNIT = re.compile(r"\b(m?g|mmol|mol|m[lL]|equiv|eq)\b")


class Cell(NamedTuple):
    start: int
    end: int
    text: str


class Column(NamedTuple):
    kind: str
    head: Cell


def _rows(text: str, section: Section) -> list[list[Cell]]:
    rows = []
    for line in re.compile(r"[^\n]+").finditer(text, section.start, section.end):
        cells, start = [], line.start()
        for part in line[0].split("\t"):
            cells.append(Cell(start, start + len(part), part))
            start += len(part) + 1
        rows.append(cells)
    return rows


def _compounds(tagged: Tagged, cell: Cell) -> list[Item]:
    passage = Passage(tagged, cell.start, cell.end)
    attach_amounts(passage)
    fold(passage)
    # "4-Cl" and "phenyl" are substituents.
    found = [
        item for item in passage.items if item.use == "input" and not item.aside and item.kind in ("name", "reference")
    ]
    for item in found:
        note_form(passage, item, cell.end)
    return [
        item
        for item in found
        if not re.search(
            r"(?:(?<!biphen)(?<!terphen)(?<!binaphth)(?<!bipyrid)(?<!bibenz)(?<!carbon)yl|oxy|[^\W\d]o)\)?$"
            r"|^\d[\d,]*-\(?[A-Z]\w{0,4}\)?\d?$",
            item.name,
        )
        and (item.kind == "name" or item.labels)
    ]


def _is_spelled_out(item: Item) -> bool:
    return item.kind == "name" and bool(re.search("[a-z]{4}", item.name.lower())) and not words.is_shorthand(item.name)


def _columns(header: list[Cell], named: list[bool]) -> list[Column]:
    kinds = [next((kind for kind, pattern in _KINDS if pattern.search(cell.text)), "") for cell in header]
    for i, kind in enumerate(kinds):
        if named[i] and kind in ("yield", "amount", "label"):  # "Product (yield)", "Amine (mass)"
            kinds[i] = "product" if kind != "amount" or re.search("(?i)product", header[i].text) else ""
        elif not named[i] and kind == "product" and i == 0:
            kinds[i] = "label"
    # Of columns headed by classes alone, such as "Amine" and "Amide", the last holds the product.
    open_ = [i for i, kind in enumerate(kinds) if not kind and named[i]]
    has_source = any(re.search(r"(?i)\bfrom\b|precursor", cell.text) for cell in header)
    if open_ and "product" not in kinds and (len(open_) > 1 or has_source or "reactant" in kinds[: open_[-1]]):
        kinds[open_.pop()] = "product"
    return [Column("reactant" if i in open_ else kind, header[i]) for i, kind in enumerate(kinds)]


def _number(cell: Cell, unit: str, factor: float = 1) -> Quantity | None:
    match = _NUMBER.fullmatch(cell.text)
    return match and Quantity(float(f"{float(match[1].replace(',', '.')) * factor:.12g}"), unit, cell.start, cell.end)


def _amounts(text: str, cell: Cell, column: Column) -> list[Quantity]:
    """With the header's unit, where the cell has none."""
    if found := list(find_amounts(text, cell.start, cell.end)):
        return found
    unit = _UNIT.search(column.head.text)
    if pair := re.fullmatch(r"([\d.]+) ?[(/,] ?([\d.]+)\)?", cell.text):
        cells = [Cell(cell.start + pair.start(i), cell.start + pair.end(i), pair[i]) for i in (1, 2)]
        if unit and "%" in column.head.text:
            mass, share = cells if unit.start() < column.head.text.index("%") else cells[::-1]
            return [each for each in (_in_unit(mass, unit[1]), _number(share, "%")) if each]
    is_share = column.kind in ("yield", "ee") and ("%" in column.head.text or not unit)
    amount = _number(cell, "%") if is_share else unit and _in_unit(cell, unit[1])
    return [amount] if amount else []


def _in_unit(cell: Cell, unit: str) -> Quantity | None:
    one = next(find_amounts(f"1 {unit}"))
    return _number(cell, one.unit, one.value)


def _setting(text: str, cell: Cell, column: Column) -> Setting | None:
    find = find_temperatures if column.kind == "temperature" else find_times
    if found := next(find(text, cell.start, cell.end), None):
        return found
    unit, factor = ("°C", 1.0) if column.kind == "temperature" else ("h", 1 / 60 if "min" in column.head.text else 1)
    number = _number(cell, unit, factor)
    return number and Setting(cell.start, cell.end, number.value, None, unit)


def _read_row(
    text: str, section: Section, columns: list[Column], cells: list[Cell], compounds: list[list[Item]]
) -> Draft:
    draft = Draft(section, cells[0].start, cells[-1].end)
    latest, results, settings = None, [], {}
    for column, cell, items in zip(columns, cells, compounds, strict=False):
        if column.kind in ("yield", "product") and _NOTHING.fullmatch(cell.text):
            draft.status = "failed"
        elif column.kind in _ROLES:
            for item in items:
                item.role = _ROLES[column.kind]
                item.aliases.add(f"column {column.head.text.lower()}")
                (draft.products if column.kind == "product" else draft.inputs).append(item)
                latest = item
            results += list(find_amounts(text, cell.start, cell.end)) if column.kind == "product" else []
        elif column.kind == "yield":
            results += _amounts(text, cell, column)
            if not draft.products and not any(each.kind == "product" for each in columns):
                draft.products.append(Item(cell.start, cell.end, cell.text, "vague", role="product"))
        elif column.kind == "amount" and latest:
            latest.amounts += _amounts(text, cell, column)
        elif column.kind == "label":
            draft.row_label = f"{column.head.text} {cell.text}" if cell.text else None
        elif column.kind in ("temperature", "time") and (setting := _setting(text, cell, column)):
            settings[column.kind] = setting
        elif column.kind == "peaks":
            peak = _number(cell, "m/z")
            draft.peaks += [peak] if peak else find_peaks(text, cell.start, cell.end)
        draft.has_data |= column.kind in ("peaks", "data") and any(map(str.isdigit, cell.text))
    if draft.status == "failed":
        draft.products = []
    for product in draft.products[:1] if len(draft.products) == 1 else ():
        product.amounts = list(dict.fromkeys(each for each in (*product.amounts, *results) if each.unit != "%"))
        product.yield_percent = next((each for each in results if each.unit == "%"), None)
        product.yield_qualifiers = ("quantitative",) if re.search(r"(?i)\bquant", text[draft.start : draft.end]) else ()
        ee = next(
            (_number(cell, "%") for column, cell in zip(columns, cells, strict=False) if column.kind == "ee"), None
        )
        product.ee = ee and ee.value
    if settings:
        draft.find_actions = lambda: [Action(draft.start, draft.start, False, [], settings)]
    return draft


def read_table(tagged: Tagged, section: Section) -> list[tuple[int, int]]:
    """Sets the section's drafts. Returns the rows of a table of reactions that gave none."""
    text = tagged.text
    header, *rows = _rows(text, section)
    if (
        rows
        and len(rows[0]) == len(header)
        and all(not cell.text or re.fullmatch(r"[(\[].*[)\]]|%|°C\.?|No\.|m?g", cell.text) for cell in rows[0])
    ):
        header = [
            cell._replace(text=f"{cell.text} {unit.text}".strip())
            for cell, unit in zip(header, rows.pop(0), strict=True)
        ]
    kinds = {kind for cell in header for kind, pattern in _KINDS if pattern.search(cell.text)}
    has_results = bool(kinds & {"yield", "peaks", "data"})
    if (
        not (has_results or "product" in kinds and len(header) > 1 and section.procedure)
        or "assay" in kinds
        and "yield" not in kinds
    ):
        return []
    for above, row in zip(rows, rows[1:], strict=False):
        row[1:-1] = [
            above[i] if _DITTO.fullmatch(cell.text) and i < len(above) else cell for i, cell in enumerate(row[1:-1], 1)
        ]
    could_name = [
        bool(re.search("[A-Za-z]", cell.text)) and not re.search("NMR", cell.text) for row in rows for cell in row
    ]
    flags = iter(could_name)
    compounds = [[_compounds(tagged, cell) if next(flags) else [] for cell in row] for row in rows]
    named = [
        2 * sum(any(map(_is_spelled_out, row[i])) for row in compounds if i < len(row)) >= len(rows)
        for i in range(len(header))
    ]
    columns, skipped = _columns(header, named), []
    for cells, found in zip(rows, compounds, strict=True):
        draft = _read_row(text, section, columns, cells, found)
        varies_unnamed = any(column.kind == "substituent" for column in columns)
        has_product = any(map(_is_spelled_out, draft.products))
        is_run = (
            draft.inputs
            and not varies_unnamed
            and (draft.status == "failed" or any(each.yield_percent or each.is_measured for each in draft.products))
        )
        is_listed = has_product and (
            draft.inputs or draft.has_data or draft.products[0].yield_percent or draft.products[0].is_measured
        )
        if len(cells) <= len(header) and (is_run or is_listed):
            section.drafts.append(draft)
        elif has_results:
            skipped.append((draft.start, draft.end))
    return skipped
