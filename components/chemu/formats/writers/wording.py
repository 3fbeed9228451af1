"""Parts of a reaction record in words, and the readings of it that several formats share."""

import re
from collections.abc import Iterable

from chemu.formats.extraction import Record

CHECK_TITLES = {"mass_moles": "mass and moles", "yield": "yield", "mass_spectrum": "MS peak", "elements": "elements"}
CONDITIONS = ("temperature", "time", "atmosphere", "pressure", "ph")

# Terminal escapes, and the marks that reverse the direction of what follows.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SETS_TEMPERATURE = re.compile("heat|warm|cool|chill", re.IGNORECASE)


def one_line(text: str) -> str:
    """Safe to print: control characters are spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], " ".join(text.split()))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def with_role(reaction: Record, *roles: str) -> list[Record]:
    return [compound for compound in (*reaction["inputs"], *reaction["products"]) if compound["role"] in roles]


def amounts_in(compound: Record, unit: str) -> list[Record]:
    return [amount for amount in compound["amounts"] if amount["unit"] == unit]


def name_of(compound: Record) -> str:
    """The name that "the title compound" stands for, where that is known."""
    return " ".join((compound["refers_to"] or compound["name"]).split())


def quantity(amount: Record) -> str:
    numbers = "–".join(f"{value:.10g}" for value in (amount["value"], amount["upper"]) if value is not None)
    return f"{numbers}{'' if amount['unit'] == '%' else ' '}{amount['unit']}"


def yield_of(product: Record) -> str:
    percent = "" if product.get("yield_percent") is None else f"{product['yield_percent']:g}%"
    return " ".join((percent, *product.get("yield_qualifiers", ()))).strip()


def details_of(compound: Record) -> str:
    """Its amounts, and all else that is known of it but its name and structure."""
    details = [*map(quantity, compound["amounts"]), yield_of(compound)]
    if compound.get("ee") is not None:
        details.append(f"{compound['ee']:g}% ee")
    if compound.get("dr"):
        details.append(f"dr {compound['dr']}")
    if compound["inherited"]:
        details.append("inherited")
    return ", ".join(filter(None, details))


def described(compound: Record) -> str:
    details = details_of(compound)
    return f"{name_of(compound)} ({details})" if details else name_of(compound)


def conditions_of(step: Record) -> str:
    return ", ".join(" ".join(step[name]["text"].split()) for name in CONDITIONS if step[name])


def conditions_by_step(steps: Iterable[Record]) -> list[str]:
    return [f"{step['trigger']}: {conditions}" for step in steps if (conditions := conditions_of(step))]


def reaction_steps(reaction: Record) -> list[Record]:
    return [step for step in reaction["steps"] if step["kind"] == "reaction"]


def main_conditions(reaction: Record) -> Record:
    """Those of the longest reaction step, where a time in words ("overnight") counts as longest.

    Without any time, those of the last step that has a temperature. Each of `CONDITIONS` is a key.
    """
    steps = reaction_steps(reaction)

    def rank(index: int) -> tuple[float, bool, int]:
        time = steps[index]["time"]
        hours = 0 if not time else float("inf") if time["value"] is None else time["value"]
        return hours, bool(steps[index]["temperature"]), index

    if not steps:
        return dict.fromkeys(CONDITIONS)
    index = max(range(len(steps)), key=rank)
    main = {name: steps[index][name] for name in CONDITIONS}
    # "heated to 80 °C and stirred for 2 h"
    before, trigger = steps[index - 1], steps[index]["trigger"]
    if index and _SETS_TEMPERATURE.match(before["trigger"]) and not _SETS_TEMPERATURE.match(trigger):
        main["temperature"] = main["temperature"] or before["temperature"]
    earlier = (step["atmosphere"] for step in steps[index::-1])
    main["atmosphere"] = next(filter(None, earlier), None)
    return main
