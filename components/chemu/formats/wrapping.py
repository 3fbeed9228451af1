"""Whether a wrapped line ended at a space or inside a name."""

import re

_DASH_END = re.compile(r"[^\s-][-‐‑–—]\Z")
_SUSPENDED = re.compile(r"(?:and|or|to|and/or)(?:\s|\Z)")
_LOCANT_END = re.compile(r"[-(\[,]\d{1,2}[′'a-z]?,\Z")
_LOCANT = re.compile(r"\d{1,2}[′'a-z]?(?:,\d{1,2}[′'a-z]?)*-")
_WHOLE_GROUP = re.compile(r"[^\s(\[][(\[][^\s()]{1,40}[)\]]\Z")
_NEXT_GROUP = re.compile(r"[(\[]\S{2,60}?[)\]]\w")
_SYSTEMATIC = re.compile(r"\d-|-\d|yl[)\]}]")


def has_open_bracket(text: str) -> bool:
    return sum(map(text.count, "([{")) > sum(map(text.count, ")]}"))


def ends_inside_name(line: str, following: str) -> bool:
    """After a hyphen (but "mono- and di-"), before a closing bracket, or between a name's brackets or locants."""
    word = line[-300:].rpartition(" ")[2]
    if _DASH_END.search(word[-2:]):
        return not _SUSPENDED.match(following)
    if following.startswith((")", "]", "}")) or word.endswith(("(", "[", "{")):
        return True
    if _WHOLE_GROUP.search(word) and _NEXT_GROUP.match(following):
        return True
    if word.endswith((")", "]", "}")) and _SYSTEMATIC.search(word):
        return has_open_bracket(word) and word[-2:-1].isalpha() and not _SUSPENDED.match(following)
    return bool(_LOCANT_END.search(word) and _LOCANT.match(following))
