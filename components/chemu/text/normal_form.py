"""The form in which models and rules see text, however it was typed."""

import re
import unicodedata

INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
DASHES = "-‐‑‒–—―−﹣"

_GREEK = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
# USPTO text before 2001 spells symbols out between stops.
_SPELLED = dict(zip(_GREEK.split(), "αβγδεζηθκλμνξπρστφχψω", strict=True)) | {
    "DELTA": "Δ",
    "degree": "°",
    "times": "×",
    "multidot": "·",
    "about": "~",
    "+-": "±",
    "sub": "",
    "sup": "",
}
SPELLED_SYMBOL = rf"\.(?:{'|'.join(map(re.escape, _SPELLED))})\."

_FOLDED = str.maketrans(
    dict.fromkeys(DASHES, "-")
    | dict.fromkeys("′‘’ʹʼ´`", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("•∙⋅", "·")
    | dict.fromkeys(INVISIBLE, "")
    | {"″": "''", "‴": "'''"}
)
_SPELLED_SYMBOL = re.compile(SPELLED_SYMBOL)
_WRAP_AT_SOFT_HYPHEN = re.compile("\u00ad[ \t]*\r?\n[ \t]*")
_GAP_AFTER_HYPHEN = re.compile(r"(?<=\S-)\s+")
_GAP = re.compile(r"\s+")


def normal_form(text: str) -> str:
    """Fold dashes, primes, ligatures and spelled symbols, and make every gap one space.

    A gap after a hyphen goes altogether: that is where lines wrap inside a name.
    """
    text = _SPELLED_SYMBOL.sub(lambda match: _SPELLED[match[0][1:-1]], _WRAP_AT_SOFT_HYPHEN.sub("", text))
    text = unicodedata.normalize("NFKC", text.translate(_FOLDED))
    return _GAP.sub(" ", _GAP_AFTER_HYPHEN.sub("", text)).strip()
