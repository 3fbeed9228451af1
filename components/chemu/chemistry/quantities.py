"""Amounts and conditions in text of normal form, converted to one unit of each sort."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple


class Quantity(NamedTuple):
    """A range runs from `value` to `upper`. "3×50 mL" is 150 mL in 3 `portions`."""

    value: float
    unit: str
    start: int
    end: int
    upper: float | None = None
    portions: int = 1


class Setting(NamedTuple):
    """A condition. Words such as "reflux" have no value."""

    start: int
    end: int
    value: float | None = None
    upper: float | None = None
    unit: str | None = None


class _Units:
    """Spellings, each with its factor and the unit that it is converted to."""

    def __init__(self, *rows: tuple[str, float, str]) -> None:
        self._rows = [(re.compile(spelling), factor, unit) for spelling, factor, unit in rows]
        self.pattern = "|".join(spelling for spelling, _, _ in rows)
        self._meaning = lru_cache(maxsize=256)(self._look_up)

    def _look_up(self, written: str) -> tuple[float, str]:
        return next((factor, unit) for spelling, factor, unit in self._rows if spelling.fullmatch(written))

    def convert(self, written: str, *numbers: float | None) -> tuple[list[float | None], str]:
        factor, unit = self._meaning(written)
        return [None if number is None else float(f"{number * factor:.12g}") for number in numbers], unit


_GRAM, _LITRE, _MOLE = r"gram(?:me)?s?", r"lit(?:er|re)s?", r"mol(?:e?s|e)?"
_AMOUNT_UNITS = _Units(
    (r"(?i:mol(?:e|ar)? ?-?(?:%|per ?cent))", 1, "mol%"),
    (r"(?i:(?:wt\.? ?-?|weight )?(?:%|per ?cent))", 1, "%"),
    (r"(?i:(?:mol(?:e|ar)? )?(?:equivalents?|equivs?|eqs?|eqv))", 1, "equiv"),
    (rf"(?i:(?:m[ .]?|milli){_MOLE}|mg[ .-]*atoms?)", 1, "mmol"),
    (rf"(?i:(?:[μu] ?|micro){_MOLE})", 1e-3, "mmol"),
    (rf"(?i:n{_MOLE})", 1e-6, "mmol"),
    (rf"(?i:k{_MOLE})", 1e6, "mmol"),
    (r"(?i:mol(?:es?)?/l|molar)|M(?![-,(]\w|[+-])", 1, "M"),
    (r"mM", 1e-3, "M"),
    (r"normal|N(?![-,'(][\w(\[])", 1, "N"),
    (rf"(?i:{_MOLE}|g(?:ram)?[ .-]*atoms?)", 1e3, "mmol"),
    (rf"(?i:kgs?|kilo{_GRAM})", 1e3, "g"),
    (rf"mgs?|(?i:milli{_GRAM})", 1e-3, "g"),
    (rf"[μu]g|micro{_GRAM}", 1e-6, "g"),
    (rf"(?i:{_GRAM})|gms?|grs?|g", 1, "g"),
    (rf"(?i:mls?|milli{_LITRE})|cc|ccm|cm ?3|c\.c", 1, "mL"),
    (rf"[μu][lL]|micro{_LITRE}", 1e-3, "mL"),
    (rf"(?i:{_LITRE})|dm3|[lL](?!-|\()", 1e3, "mL"),
    (r"[Pp]arts?(?: by (?:weight|volume|mass))?", 1, "parts"),
    (r"drops?", 1, "drops"),
)
_TIME_UNITS = _Units(
    (r"hours?|hrs?|h", 1, "h"),
    (r"minutes?|mins?", 1 / 60, "h"),
    (r"seconds?|secs?", 1 / 3600, "h"),
    (r"days?", 24, "h"),
    (r"weeks?", 168, "h"),
)
_PRESSURE_UNITS = _Units(
    (r"psi[ga]?|p\.s\.i(?:\.g)?", 6.894757, "kPa"),
    (r"mbar|hPa", 0.1, "kPa"),
    (r"bars?", 100, "kPa"),
    (r"atm(?:ospheres?)?", 101.325, "kPa"),
    (r"MPa", 1e3, "kPa"),
    (r"kPa", 1, "kPa"),
    (r"Pa", 1e-3, "kPa"),
    (r"mm\.? ?(?:of )?Hg|[Tt]orr", 0.133322, "kPa"),
    (r"kg/cm ?2", 98.0665, "kPa"),
)

_COUNT_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
NUMBER_WORDS = {word: i for i, word in enumerate(_COUNT_WORDS, 1)} | {"fifteen": 15, "sixteen": 16, "eighteen": 18}
NUMBER_WORDS |= {"twenty": 20, "twenty-four": 24, "thirty": 30, "forty": 40, "forty-five": 45, "fifty": 50, "sixty": 60}
# The look-aheads only save time: these patterns are tried at every word.
_WORD = "(?=[efnostEFNOST][ehilnowEHILNOW])(?i:" + "|".join(sorted(NUMBER_WORDS, key=len, reverse=True)) + ")"
_NUMBER = (
    r"(?=[\d.])(?:(?:\d{1,2}[ -]?)?[13][/⁄][24](?!\d)|[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!\d)"
    r"|\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9})"
)
_START = r"(?<![\w.])(?=[-+.\daefhnostEFNOST])(?<!\d,)"
_FRACTION = re.compile(r"(\d*?)[ -]?(\d)[/⁄](\d)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"\d(?<![\d,-]\d)(?:(?<=0),\d+|\d*,\d\d?) ?(?:m?g|m[lL]|m?mol)\b")
_AMOUNT = re.compile(
    # In "3:1,4 mL" the comma ends a ratio.
    rf"(?:{_START}(?!(?<=\d:)\d,\d)|(?<=\d:\d,))"
    rf"(?:(?P<times>\d\d?) ?[×xX*] ?(?!10\^? ?-\d)|(?P<count>{_WORD}) (?=\d+[ -]?\w+\.? portions))?"
    rf"(?P<low>{_NUMBER}|{_WORD}(?= ))(?: ?[×x*·] ?10\^? ?(?P<power>-\d))?(?:(?: ?[-~] ?| to )(?P<high>{_NUMBER}))?"
    rf"[ -]?(?P<unit>{_AMOUNT_UNITS.pattern})(?!(?<!%)[^\W_]| ?/ ?(?:min|h|hr|kg|m?mol|m?[lL]|g|well|day)\b)"
    r"(?: ?[×xX*] ?(?P<again>\d)(?![\d.]| ?m))?"
)
_REPEATED = re.compile(rf"\b(?:twice|(?P<count>{_WORD}|\d) times),? with (?P<each>in each case |each time )?$")
_EACH = re.compile(r"\.? (?:each|portions)\b")
_LABEL_BEFORE = re.compile(r"(?i:compound|example|intermediate|step|preparation|no\.) $")
_SIGNED = rf"(?:[-+] ?)?{_NUMBER}"
_DEGREES = r" ?(?:°|deg(?:rees?|\.)?)"
_TEMPERATURE = re.compile(
    rf"{_START}(?P<low>{_SIGNED})(?:(?:{_DEGREES} ?(?:C\.?)?)?(?: ?[-~] ?| to | and )(?P<high>{_SIGNED}))?"
    rf"(?:{_DEGREES} ?(?P<scale>C(?:elsius|entigrade)?\b|F\b)?| ?o?C\b(?![-,]\w)| (?P<kelvin>K)\b(?!-))"
    r"|\b(?:(?i:(?:room|ambient|ordinary) temp(?:erature)?|reflux(?:ed|ing)?|ice[ -](?:bath|cooling)|steam[ -]bath)\b"
    r"|r\.t\.?|(?:rt|RT)\b(?! ?[=:\d]))"
)
_TIME = re.compile(
    rf"{_START}(?P<low>{_NUMBER}|{_WORD}|(?:half )?an(?= hour))(?P<half> and (?:a|one)[ -]half)?"
    rf"(?:(?: ?[-~] ?| to )(?P<high>{_NUMBER}|{_WORD}))?[ -]?(?:more |further |additional )?"
    rf"(?P<unit>{_TIME_UNITS.pattern})\b(?:\.?,? (?:and )?(?P<minutes>\d\d?) ?min(?:ute)?s?\b)?"
    r"|\b(?i:over ?night|over (?:the|a) weekend)"
)
_PRESSURE = re.compile(
    rf"{_START}(?P<low>{_NUMBER}|{_WORD})(?:(?: ?[-~] ?| to )(?P<high>{_NUMBER}))? ?"
    rf"(?P<unit>{_PRESSURE_UNITS.pattern})\b"
    r"|\b(?:atmospheric|normal|ordinary|balloon) pressure"
)
_PH = re.compile(
    rf"\bpH(?: value)?(?: (?:of the \w+ )?(?:was|is) \w+)?(?: ?(?:of|to|at|about|ca\.|approximately|[=~]))* ?"
    rf"(?P<low>{_NUMBER})(?:(?: ?[-~] ?| to )(?P<high>{_NUMBER}))?"
)
_GAS = r"(?:nitrogen|argon|helium|hydrogen|oxygen|air|carbon monoxide|N ?2|Ar|H ?2|O ?2|CO|inert(?: gas)?)"
_ATMOSPHERE = re.compile(
    rf"(?:\b[Uu]nder (?:(?:an?|dry|inert|positive|gentle|slow|atmosphere|stream|blanket|flow|balloon|pressure|of) )*"
    rf"|\b(?:atmosphere|stream|blanket|flow) of (?:dry )?)(?P<gas>{_GAS})\b(?! (?:chlor|brom|perox|sulf))"
    rf"|\b(?P<first>{_GAS})(?: gas)? (?:atmosphere|stream|blanket|balloon|flow|protection)"
)


def _number(written: str | None, decimal_commas: bool = False) -> float | None:
    if written is None:
        return None
    if written.isdecimal():
        return float(written)
    if written[0].isalpha():
        return {"an": 1.0, "half an": 0.5}.get(written) or float(NUMBER_WORDS[written.lower()])
    if written[0] in "+-":
        return float(f"{written[0]}{_number(written[1:].strip())}")
    # Old patents print 1½ as "11/2".
    if fraction := _FRACTION.fullmatch(written):
        return int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])
    is_grouped = _THOUSANDS.fullmatch(written) and not (decimal_commas and re.fullmatch(r"\d+,\d+", written))
    return float(written.replace(",", "" if is_grouped else "."))


def _repeats(text: str, amount: re.Match[str]) -> int:
    """2 for "twice with 50 mL each". Without such a word, the amount may be the total."""
    if not text.endswith(("with ", "case ", "time "), 0, amount.start()):
        return 1
    repeated = _REPEATED.search(text, max(0, amount.start() - 40), amount.start())
    if not (repeated and (repeated["each"] or _EACH.match(text, amount.end()))):
        return 1
    return int(_number(repeated["count"]) or 2)


def find_amounts(text: str, start: int = 0, end: int | None = None) -> Iterator[Quantity]:
    """Masses, volumes, moles, equivalents, concentrations, percentages, parts and drops.

    "1,250 g" is 1250 g, unless the same stretch of text has a comma that can only be decimal.
    """
    end = len(text) if end is None else end
    decimal_commas = bool(_DECIMAL_COMMA.search(text, start, end))
    for match in _AMOUNT.finditer(text, start, end):
        first = match.start()
        low, high = _number(match["low"], decimal_commas) or 0.0, _number(match["high"], decimal_commas)
        is_label = match["low"].isdigit() and _LABEL_BEFORE.search(text, max(0, first - 14), first)
        if high is not None and (is_label or high <= low):
            first, low, high = match.start("high"), high, None
        elif is_label and " " not in match[0]:  # "compound 3g"
            continue
        if match["unit"] == "N" and text.endswith(("Et ", "Me ", "Bu ", "Pr "), 0, first):  # "Et 3 N"
            continue
        if text.startswith("]", match.end()) and match[0][-2] == "-":  # "pyrazino[2,3-g]quinazoline"
            continue
        portions = int(_number(match["times"] or match["count"] or match["again"]) or _repeats(text, match))
        scale = portions * 10 ** int(match["power"] or 0)
        (value, upper), unit = _AMOUNT_UNITS.convert(match["unit"], low * scale, high and high * scale)
        yield Quantity(value or 0.0, unit, first, match.end(), upper, portions)


def find_temperatures(text: str, start: int, end: int) -> Iterator[Setting]:
    for match in _TEMPERATURE.finditer(text, start, end):
        values = [_number(match["low"]), _number(match["high"])]
        if match["scale"] == "F":
            values = [None if value is None else round((value - 32) / 1.8, 1) for value in values]
        elif match["kelvin"]:
            values = [None if value is None else round(value - 273.15, 2) for value in values]
        yield Setting(*match.span(), values[0], values[1], "°C" if match["low"] else None)


def _settings(pattern: re.Pattern[str], units: _Units, text: str, start: int, end: int) -> Iterator[Setting]:
    for match in pattern.finditer(text, start, end):
        low, parts = _number(match["low"]), match.groupdict()
        if low is None:
            yield Setting(*match.span())
            continue
        low += 0.5 * bool(parts.get("half")) + int(parts.get("minutes") or 0) / 60
        (value, upper), unit = units.convert(match["unit"], low, _number(match["high"]))
        yield Setting(*match.span(), value, upper, unit)


def find_times(text: str, start: int, end: int) -> Iterator[Setting]:
    return _settings(_TIME, _TIME_UNITS, text, start, end)


def find_pressures(text: str, start: int, end: int) -> Iterator[Setting]:
    return _settings(_PRESSURE, _PRESSURE_UNITS, text, start, end)


def find_ph(text: str, start: int, end: int) -> Iterator[Setting]:
    for match in _PH.finditer(text, start, end):
        yield Setting(*match.span(), _number(match["low"]), _number(match["high"]), "pH")


def find_atmospheres(text: str, start: int, end: int) -> Iterator[Setting]:
    for match in _ATMOSPHERE.finditer(text, start, end):
        yield Setting(*match.span("gas" if match["gas"] else "first"))
