"""What a name may have been before one bracket was lost or one letter went wrong.

These are guesses, so the caller takes a structure only if all those that have one agree.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from chemu.chemistry.dictionary import dictionary_smiles
from chemu.chemistry.opsin import Parse

_MAX_GUESSES = 24
# A short word that OPSIN does not know is as likely a trivial name: prenol is no misprint of phenol.
_SHORTEST_NAME = 10
# So is a longer one without locants, unless a long stem or the dictionary speaks for the guess.
_SHORTEST_LONE_STEM = 8
# Stems that differ in one letter are listed together, so that a misprint between them has two readings.
_STEMS = """
    acetal acetamid acetate acetic aceto acetonitrile acetyl acrylate alanin aldehyde allyl aluminum amide amido amine
    amino ammonium anhydride anilin anthranil azepin benzaldehyde benzen benzimid benzo benzyl bicyclo borate
    borohydride boronic bromate bromide bromo butan buten butoxy butyl carbamate carbamoyl carbinyl carbodiimide
    carbonate carbonyl carboxamid carboxyl chlorate chloride chlorite chloro cyanate cyanide cyano cyclo diazepin
    diethyl diimidazol dimethyl dioxan dioxol ethan ethen ethoxy ethyl fluoride fluoro formamid formate formyl furan
    guanidin heptan hepten heptyl hexan hexen hexyl hydrazin hydride hydro hydroxide hydroxy imidazol indan inden
    indol iodate iodide isocyanate isoprop isoquinol ketone lithium magnesium manganese methan methoxy methyl methylen
    morpholin naphth nicotin nitrate nitride nitrile nitrite nitro octan octen octyl oxadiazol oxazol oxide palladium
    pentan penten pentyl phenethyl phenoxy phenyl phosphate phosphide phosphin phosphite phosphon phosphor phthal
    piperazin piperidin platinum potassium propan propen propiol propion propoxy propyl purin pyran pyrazin pyrazol
    pyridazin pyridin pyridyl pyrimidin pyrrol pyrrolidin quinazol quinolin quinoxal salicyl silan silyl sodium
    succinimid sulfate sulfenyl sulfide sulfinate sulfinyl sulfite sulfonate sulfonyl sulfoxide tetrahydro tetrazol
    thiadiazol thiazol thienyl thiophen toluen triazin triazol trifluoro vinyl ylidene
"""
_UNREAD = re.compile(r"not parseable: (.+)")
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_GROUP_START = re.compile(r"^(?=\d|[RSEZN][-,)])|(?<=[\dN']-)(?=[\da-zN])|(?<=[(\[{])")
_GROUP_END = re.compile(r"(?:yl|oxy|amino|imino|thio|amido|ylidene|anilino|morpholino)(?![a-z]?en)|(?<=[)\]}])")


@cache
def _stems_by_ends() -> dict[tuple[str, str], list[str]]:
    stems = defaultdict(list)
    for stem in _STEMS.split():
        stems[stem[0], stem[-1]].append(stem)
    return dict(stems)


def _is_one_slip_from(typed: str, stem: str) -> bool:
    """A letter dropped, added or changed, or two swapped."""
    if abs(len(typed) - len(stem)) > 1:
        return False
    at = next((index for index, pair in enumerate(zip(typed, stem, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return False
    typed, stem = typed[at:], stem[at:]
    return stem in (stem[0] + typed, stem[0] + typed[1:], typed[1:], typed[1::-1] + typed[2:])


def _respellings(name: str, stuck_at: int) -> Iterator[str]:
    """With a stem in place of letters that are nearly it, where OPSIN got stuck. Its first and last letter are kept."""
    lower, has_locant = name.lower(), bool(re.search(r"\d[-,]", name))
    for start in range(max(0, stuck_at - 10), min(len(name), stuck_at + 1)):
        for end in range(max(start + 4, stuck_at + 1), min(len(name), start + 14) + 1):
            typed = lower[start:end]
            stems = _stems_by_ends().get((typed[0], typed[-1]), [])
            for stem in stems if typed.isalpha() and typed not in stems else ():
                if _is_one_slip_from(typed, stem):
                    guess = name[:start] + stem + name[end:]
                    if has_locant or len(stem) >= _SHORTEST_LONE_STEM or dictionary_smiles(guess):
                        yield guess


def _is_nested(name: str) -> bool:
    brackets, before = re.sub(r"[^()\[\]{}]", "", name), None
    while brackets != before:
        before, brackets = brackets, re.sub(r"\(\)|\[\]|\{\}", "", brackets)
    return not brackets


def _rebracketed(name: str) -> Iterator[str]:
    for opener, closer in _PAIRS.items():
        surplus = name.count(opener) - name.count(closer)
        if abs(surplus) == 1:
            places, missing = (_GROUP_END, closer) if surplus > 0 else (_GROUP_START, opener)
            guesses = (name[: place.end()] + missing + name[place.end() :] for place in places.finditer(name))
            yield from filter(_is_nested, guesses)


def corrections(spellings: list[str], parses: list[Parse]) -> list[str]:
    """Guesses at a name, from its spellings that failed and OPSIN's reasons. Empty if there are too many."""
    guesses: dict[str, None] = {}
    for name, parse in zip(spellings, parses, strict=True):
        if len(name) >= _SHORTEST_NAME:
            guesses |= dict.fromkeys(_rebracketed(name))
            unread = _UNREAD.search(" ".join(parse.messages))
            if unread and (stuck_at := name.rfind(unread[1][:12])) >= 0:
                guesses |= dict.fromkeys(_respellings(name, stuck_at))
    return list(guesses) if len(guesses) <= _MAX_GUESSES else []
