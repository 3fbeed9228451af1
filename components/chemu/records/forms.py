"""Salts and racemates that are stated apart from the name."""

import re

from chemu.records.drafts import Item
from chemu.records.passage import Passage
from chemu.records.vocabulary import FILLERS, any_of
from chemu.records.words import remembered

_COUNTER_ION = any_of(r"""
    hydrochloride hydrobromide hydr?o?iodide trifluoroacetate oxalate maleate fumarate tartrate citrate succinate
    mesylate besylate tosylate methanesul(?:f|ph)onate (?:p-)?toluenesul(?:f|ph)onate picrate perchlorate
""")
_MULTIPLE = r"(?:(?:mono|di|tri|bis|tris|hemi|\d)[- ]?)?"
_SALT = (
    rf"{_MULTIPLE}(?:{_COUNTER_ION}(?: salt)?|(?:hydrogen )?(?!(?:{FILLERS}|as|of|to)\b)[\w,()+-]+"
    r"(?: acid(?: addition)?| chloride)? salt|HCl\b)"
)
_SALT_ALONE = re.compile(_SALT, re.IGNORECASE)
_SALT_AFTER = re.compile(
    rf"(?:\b(?:as|in the form of|(?:converted|transformed) (?:in)?to) (?:{FILLERS} |solid |\w+(?:scopic|escent"
    rf"|ble) )*+|^[,.·]? ?\(?(?=.{{1,40}}salt|{_MULTIPLE}{_COUNTER_ION}))"
    rf"(?P<salt>{_SALT})(?![\w-])(?! of)",
    re.IGNORECASE,
)
_RACEMIC = re.compile(
    r"\b(?:racem(?:ic|ate)|(?:equal|1:1|50:50) mixture of (?:the |its |both )?(?:two )?enantiomers"
    r"|mixture of (?:both |the two )?enantiomers"
    r"|relative (?:stereo\w*|configuration)|(?:stereo\w*|configuration)[^.;]{0,30}\brelative|(?:and|with) its "
    r"(?:enantiomer|mirror image|antipode))|\(±\)(?![-\w])|\(rac\.?\)",
    re.IGNORECASE,
)
_NOT_RACEMIC = re.compile(r"(?i:from|of|with|than|no|not|non-?|against|versus) ?(?:the |a |an )?(?:authentic )?$")
_FARTHEST_REMARK = 1000


@remembered
def is_salt(name: str) -> bool:
    """Such as "dihydrochloride" or "sodium salt"."""
    return bool(_SALT_ALONE.fullmatch(name))


def is_salt_alone(item: Item) -> bool:
    """Such as "the hydrochloride", which names no base."""
    return item.kind == "name" and item.name != "HCl" and is_salt(item.name)


def note_form(passage: Passage, item: Item, end: int, result_end: int | None = None) -> None:
    """Notes a salt or a racemate that is stated before the name, or between it and `end`.

    What it is converted into after `result_end` is only a derivative.
    """
    after = passage.text[item.end : min(end, item.end + _FARTHEST_REMARK)]
    salt = _SALT_AFTER.search(after)
    if salt and result_end and item.end + salt.start() >= result_end and salt[0].startswith(("conv", "transf")):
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
        item.racemic |= bool(_RACEMIC.search(cue[0]))
    for mark in _RACEMIC.finditer(after):
        item.racemic |= (
            not _NOT_RACEMIC.search(after, max(0, mark.start() - 25), mark.start())
            or "form of" in after[: mark.start()][-14:]
        )
