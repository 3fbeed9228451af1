"""One reaction record as an Open Reaction Database message. What the text does not state stays unset."""

import re

from ord_schema.proto import reaction_pb2 as pb

from chemu.formats.document import Document
from chemu.formats.extraction import Record
from chemu.formats.writers import wording

_AMOUNTS = {"g": ("mass", "GRAM"), "mmol": ("moles", "MILLIMOLE"), "mL": ("volume", "MILLILITER")}
_WORKUP_TYPES = {
    "wash|rins": "WASH",
    "extract|partition": "EXTRACTION",
    "filt": "FILTRATION",
    "add|dilut|quench|pour": "ADDITION",
    "cool|warm|heat": "TEMPERATURE",
    "concentrat|evaporat": "CONCENTRATION",
    "distil": "DISTILLATION",
    "dissol|redissol": "DISSOLUTION",
    "acidif|basif|neutrali": "PH_ADJUST",
    "stir": "STIRRING",
    "chromatogr": "OTHER_CHROMATOGRAPHY",
}
_GASES = {
    "NITROGEN": r"nitrogen|N\s?[2₂]",
    "ARGON": "argon|Ar",
    "HYDROGEN": r"hydrogen|H\s?[2₂]",
    "OXYGEN": r"oxygen|O\s?[2₂]",
    "CARBON_MONOXIDE": "carbon monoxide|CO",
    "AIR": "air",
}
_AMBIENT = re.compile(r"room|ambient|r\.?\s?t\b", re.IGNORECASE)


def _measure(measure: Record | None, units: str) -> Record | None:
    """A range is its middle, with half its width as the precision."""
    if not measure or measure["value"] is None:
        return None
    if measure["upper"] is None:
        return {"value": measure["value"], "units": units}
    low, high = sorted((measure["value"], measure["upper"]))
    return {"value": (low + high) / 2, "precision": (high - low) / 2, "units": units}


def _amounts(compound: Record) -> list[Record]:
    """One for each portion. The schema holds one kind: the mass, or else the moles, or else the volume."""
    for unit, (kind, units) in _AMOUNTS.items():
        if amounts := wording.amounts_in(compound, unit):
            return [{kind: _measure(amount, units)} for amount in amounts]
    return []


def _compound(compound: Record) -> Record:
    identifiers = {"NAME": wording.name_of(compound)}
    if compound["cxsmiles"]:
        identifiers["CXSMILES"] = compound["cxsmiles"]
    elif compound["smiles"]:
        identifiers |= {"SMILES": compound["smiles"], "INCHI_KEY": compound["inchi_key"]}
    features = {"offsets": f"{compound['start']}-{compound['end']}", "stated": wording.details_of(compound)}
    return {
        "identifiers": [{"type": type, "value": value} for type, value in identifiers.items()],
        "reaction_role": compound["role"].upper(),
        "features": {name: pb.Data(string_value=value) for name, value in features.items() if value},
    }


def _input(compounds: list[Record]) -> pb.ReactionInput:
    unmeasured = {"unmeasured": {"type": "CUSTOM", "details": "no mass, moles or volume stated"}}
    portions = [
        {**_compound(each), "amount": amount} for each in compounds for amount in _amounts(each) or [unmeasured]
    ]
    return pb.ReactionInput(components=portions)


def _product(product: Record) -> Record:
    measurements: list[Record] = []
    if product["yield_percent"] is not None:
        details = ", ".join(product["yield_qualifiers"])
        measurements.append({"type": "YIELD", "percentage": {"value": product["yield_percent"]}, "details": details})
    measurements += [{"type": "AMOUNT", "amount": amount} for amount in _amounts(product)]
    if product["ee"] is not None:
        measurements.append(
            {"type": "SELECTIVITY", "selectivity": {"type": "EE"}, "percentage": {"value": product["ee"]}}
        )
    if product["dr"]:
        measurements.append({"type": "SELECTIVITY", "selectivity": {"type": "DR"}, "string_value": product["dr"]})
    return {**_compound(product), "measurements": measurements}


def _temperature(condition: Record | None) -> Record | None:
    if not condition:
        return None
    if setpoint := _measure(condition, "CELSIUS"):
        return {"setpoint": setpoint}
    return {
        "control": {"type": "AMBIENT" if _AMBIENT.match(condition["text"]) else "CUSTOM", "details": condition["text"]}
    }


def _conditions(reaction: Record, main: Record) -> Record:
    pressure = {"setpoint": _measure(main["pressure"], "KILOPASCAL")}
    if atmosphere := main["atmosphere"]:
        gases = (gas for gas, words in _GASES.items() if re.fullmatch(words, atmosphere["text"], re.IGNORECASE))
        pressure["atmosphere"] = {"type": next(gases, "CUSTOM"), "details": atmosphere["text"]}
    by_step = wording.conditions_by_step(wording.reaction_steps(reaction))
    is_dynamic = len(by_step) > 1
    return {
        "temperature": _temperature(main["temperature"]),
        "pressure": pressure if any(pressure.values()) else None,
        "reflux": bool(main["temperature"] and "reflux" in main["temperature"]["text"].lower()) or None,
        "conditions_are_dynamic": is_dynamic or None,
        "details": "; ".join(by_step) if is_dynamic else None,
    }


def _workup(step: Record, compounds: list[Record]) -> Record:
    trigger = step["trigger"].lower()
    type = next((type for stems, type in _WORKUP_TYPES.items() if re.match(stems, trigger)), "CUSTOM")
    return {
        "type": "DRY_WITH_MATERIAL" if trigger.startswith(("dry", "drie")) and compounds else type,
        "details": ", ".join(filter(None, (step["trigger"], wording.conditions_of(step)))),
        "input": _input(compounds) if compounds else None,
        "temperature": _temperature(step["temperature"]),
        "duration": _measure(step["time"], "HOUR"),
        "target_ph": step["ph"]["value"] if step["ph"] and step["ph"]["upper"] is None else None,
    }


def _workups(reaction: Record) -> list[Record]:
    """Each compound goes with the first step that uses it, so that its amount is counted once."""
    unused = {(each["start"], each["name"]): each for each in wording.with_role(reaction, "workup")}
    workups = []
    for step in reaction["steps"]:
        if step["kind"] == "workup":
            used = [unused.pop((each["start"], each["name"]), None) for each in step["compounds"]]
            workups.append(_workup(step, list(filter(None, used))))
    if unused:
        workups.append({"type": "CUSTOM", "details": "used in the work-up", "input": _input(list(unused.values()))})
    return workups


def origin_of(document: Document, reaction: Record) -> dict[str, str]:
    """Where the record came from, and how far to trust it."""
    origin = {
        "document": document.id,
        "source": document.source,
        "date": document.date and document.date.isoformat(),
        "label": reaction["label"],
        "status": reaction["status"],
        "paragraphs": " ".join(reaction["paragraphs"]),
        "offsets": f"{reaction['start']}-{reaction['end']}",
        **{f"check_{name}": check["outcome"] for name, check in reaction["checks"].items()},
    }
    # A file's name need not be Unicode, and protobuf takes nothing else.
    return {name: value.encode(errors="backslashreplace").decode() for name, value in origin.items() if value}


def ord_reaction(document: Document, reaction: Record) -> pb.Reaction:
    """Without provenance, which needs a person."""
    main = wording.main_conditions(reaction)
    conditions = _conditions(reaction, main)
    inputs = wording.with_role(reaction, "reactant", "reagent", "solvent")
    products = list(map(_product, reaction["products"]))
    message: Record = {
        "identifiers": [{"type": "REACTION_SMILES", "value": reaction["smiles"]}] if reaction["smiles"] else [],
        "inputs": {f"{number} {each['role']}": _input([each]) for number, each in enumerate(inputs, 1)},
        "conditions": conditions if any(conditions.values()) else None,
        "notes": {"procedure_details": document.text[reaction["start"] : reaction["end"]]},
        "workups": _workups(reaction),
        "outcomes": [{"reaction_time": _measure(main["time"], "HOUR"), "products": products}],
    }
    return pb.Reaction(**message)
