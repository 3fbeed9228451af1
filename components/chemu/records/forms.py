"""Salts and racemates that are stated apart from the name."""

import re

from chemu.records.drafts import Item
from chemu.records.passage import Passage
from chemu.records.vocabulary import FILLERS, any_of
from chemu.records.words import remembered

_COUNTER_ION = any_of(r"""
    hydrochloride hydrobromide hydr?o?iodide trifluoroacetate oxalate maleate fumarate tartrate citrate succinate
    mesylate besylate tosylate methanesul(?:f|ph)onate (?:p-)?toluenesul(?:f|ph)onate picrate perchlorate sul(?:f|ph)ate
""")
_MULTIPLE = r"(?:(?:mono|di|tri|bis|tris|hemi|\d)[- ]?)?"
_SALT = (
    rf"{_MULTIPLE}(?:{_COUNTER_ION}(?: salt)?|(?:hydrogen )?(?!(?:{FILLERS}|as|of|to)\b)[\w,()+-]+"
    r"(?: acid(?: addition)?| chloride)? salt|HCl\b)"
)
_SALT_ALONE = re.compile(_SALT, re.IGNORECASE)
_SALT_AFTER = re.compile(
    rf"(?:\b(?:as|in the form of|to be|(?:product|material|solid|compound|it|this|which) (?:is|was)"
    rf"|(?:converted|transformed) (?:in)?to) (?:{FILLERS} |solid |\w+(?:scopic|escent"
    rf"|ble) )*+|(?:^[,.·]? ?\(?|^ ?\([^()]*[,;] )(?=.{{1,40}}salt|{_MULTIPLE}{_COUNTER_ION}))"
    rf"(?P<salt>{_SALT})(?![\w-])(?! of)",
    re.IGNORECASE,
)
_EQUAL = r"(?:equal|equimolar|1 ?: ?1(?![\d.])|50 ?[:/] ?50)"
_MIRROR_IMAGE = r"(?:enantiomer|antipode|mirror image|optical isomer)"
_RACEMIC = re.compile(
    rf"\b(?:racem(?:ic|ate)|{_EQUAL}[^.;]{{0,60}}{_MIRROR_IMAGE}"
    rf"|(?:mixture of|pair of|both) (?:both |the |its )?(?:two )?{_MIRROR_IMAGE}s"
    rf"|{_MIRROR_IMAGE}s?[^.;]{{0,30}}{_EQUAL}|(?:and|with) its {_MIRROR_IMAGE}"
    r"|relative (?:stereo\w*|configuration)|(?:stereo\w*|configuration)[^.;]{0,40}\brelative|optically inactive"
    r"|(?:no|zero) optical (?:rotation|activity)|(?<![\d.])0 ?% ee)|\(±\)(?![-\w])|\(rac\.?\)"
)
_NOT_RACEMIC = re.compile(
    r"(?i:from|of|with|than|no|not|non-?|against|versus) ?(?:the |a |an )?(?:authentic )?$|\d ?: ?\d+ $"
)
_FARTHEST_REMARK = 1000


@remembered
def is_salt(name: str) -> bool:
    """Such as "dihydrochloride" or "sodium salt"."""
    return bool(_SALT_ALONE.fullmatch(name))


def is_salt_alone(item: Item) -> bool:
    """Such as "the hydrochloride", which names no base."""
    return item.kind == "name" and item.name != "HCl" and is_salt(item.name)


def is_other_enantiomer(passage: Passage, item: Item) -> bool:
    """As in "(S)-X and its (R)-enantiomer in equal amounts"."""
    return item.name.endswith(("enantiomer", "isomer")) and bool(
        re.search(rf"(?:and|with)(?: {_EQUAL} \w+ of)? $", item.before)
        and re.match(r"\(\d?[RS]|enantiomer", item.name)
        and re.search(_EQUAL, passage.text[slice(*passage.sentence_at(item.start))])
        and not (item.is_measured and item.previous and item.previous.is_measured)
    )


def note_form(passage: Passage, item: Item, end: int, result_end: int | None = None) -> None:
    """Notes a salt or a racemate that is stated before the name, or between it and `end`.

    What it is converted into after `result_end` is only a derivative.
    """
    after = passage.text[item.end : min(end, item.end + _FARTHEST_REMARK)]
    salt = _SALT_AFTER.search(after)
    if salt and result_end and item.end + salt.start() >= result_end and salt[0].startswith(("conv", "transf")):
        salt = None
    if salt and item.is_measured and after.endswith(("characterised ", "characterized "), 0, salt.start()):
        salt = None
    if salt and not (salt["salt"] == "HCl" and item.use == "input"):
        item.salt = item.salt or salt["salt"]
    if re.search(
        r"(?i:racemic|racemate of|racemic (?:mixture|form) of|\(±\))[ -](?:\w+ )?$", passage.text_before(item.start)
    ):
        item.racemic = True
    if item.use == "product" and (
        cue := re.search(
            r"\b(?:obtained|g[ia]ve|afford|yield|provid|furnish)[^.;]*$", passage.text_before(item.start, 70)
        )
    ):
        item.racemic |= bool(_RACEMIC.search(cue[0].lower()))
    for mark in _RACEMIC.finditer(after.lower()):
        item.racemic |= (
            not _NOT_RACEMIC.search(after, max(0, mark.start() - 25), mark.start())
            or "form of" in after[: mark.start()][-14:]
        )
