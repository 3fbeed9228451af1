"""From the phrases that an LLM quotes to spans of the text."""

from collections import defaultdict
from collections.abc import Iterable

from chemu.annotation.sentences import tidied, token_bounds, tokenize
from chemu.schema import Mention
from chemu.text.normal_form import normal_form


def _words(text: str, *, any_case: bool) -> list[str]:
    return [normal_form(token.text.lower() if any_case else token.text) for token in tokenize(text)]


def _places(quote: str, text: str) -> list[range]:
    """By whole tokens, whatever their spaces and typography. Case counts if the text has the quote in that case."""
    for any_case in (False, True):
        words, wanted = _words(text, any_case=any_case), _words(quote, any_case=any_case)
        places = (range(start, start + len(wanted)) for start in range(len(words) - len(wanted) + 1))
        if found := [place for place in places if wanted and words[place.start : place.stop] == wanted]:
            return found
    return []


def align(text: str, quotes: Iterable[tuple[str, str]]) -> tuple[tuple[Mention, ...], int]:
    """The spans for pairs of phrase and label, and how many pairs were dropped.

    Longer phrases come first, and none may overlap them. A phrase labels every place where it stands, since models
    often list a repeated one once. One with several labels must be listed once for each place.
    """
    labels_of: dict[str, list[str]] = defaultdict(list)
    for quote, label in quotes:
        # JSON can spell half a character.
        labels_of[tidied(quote.encode(errors="replace").decode(), []).text].append(label)
    bounds, taken, mentions, dropped = token_bounds(tokenize(text)), set[int](), [], 0
    for quote, labels in sorted(labels_of.items(), key=lambda entry: -len(entry[0])):
        places = [place for place in _places(quote, text) if taken.isdisjoint(place)]
        if not places or (len(set(labels)) > 1 and len(labels) != len(places)):
            dropped += len(labels)
            continue
        for place, label in zip(places, labels * len(places), strict=False):
            if taken.isdisjoint(place):
                taken.update(place)
                mentions.append(Mention(bounds[place[0]][0], bounds[place[-1]][1], label))
    return tuple(sorted(mentions)), dropped
