"""Swaps names between training texts, so that the tagger reads a role from context and not from memory."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from spacy import registry
from spacy.training import Example
from spacy.util import minibatch

from chemu import results
from chemu.pipes.context_ner import is_taught
from chemu.schema import Annotation, Link, Mention
from chemu.text.tokens import ChemistryTokenizer
from chemu.training.corpus import gold_doc

# From this length on a name is usually systematic, and reads well only in the place of another such name.
_LONG_NAME = 25
# A teacher's doubtful names are often cut in the wrong place.
_SURE = 0.95


def _with_names(gold: Annotation, names: dict[str, str], labels: list[str]) -> Annotation:
    text, copied, moved = "", 0, {}
    for mention in gold.mentions:
        old = gold.text[mention.start : mention.end]
        new = names.get(old, old) if mention.label in labels else old
        text += gold.text[copied : mention.start]
        moved[mention] = Mention(len(text), len(text) + len(new), mention.label)
        text, copied = text + new, mention.end
    links = [Link(moved[trigger], moved[argument], label) for trigger, argument, label in gold.links]
    return Annotation(gold.id, text + gold.text[copied:], list(moved.values()), links)


def _kind(gold: Annotation, mention: Mention) -> tuple[str, bool]:
    return mention.label, mention.end - mention.start >= _LONG_NAME


# A batcher and not an augmenter: spaCy augments a corpus once, and each epoch should see other names.
@registry.batchers("chemu.swap_names.v1")
def swap_names(*, size: int, labels: list[str], rate: float) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of `size` texts, in which the share `rate` of the names with these labels come from other texts.

    Texts that a teacher labelled lend their names, and stay as they are.
    """

    def swapped(examples: list[Example]) -> Iterator[Example]:
        golds = [results.annotation_of(example.reference) for example in examples]
        names = defaultdict(set)
        for example, gold in zip(examples, golds, strict=True):
            for span, mention in zip(example.reference.ents, gold.mentions, strict=True):
                if not is_taught(example.reference) or span._.score >= _SURE:
                    names[_kind(gold, mention)].add(gold.text[mention.start : mention.end])
        pools = {kind: sorted(found) for kind, found in names.items()}
        for example, gold in zip(examples, golds, strict=True):
            if is_taught(example.reference):
                yield example
                continue
            kinds = {gold.text[m.start : m.end]: _kind(gold, m) for m in gold.mentions if m.label in labels}
            swaps = {name: random.choice(pools[kind]) for name, kind in kinds.items() if random.random() < rate}
            changed, tokenizer = _with_names(gold, swaps, labels), ChemistryTokenizer(example.predicted.vocab)
            reference = gold_doc(tokenizer(changed.text), changed)
            # A name can fuse with the letters beside it, and would then be taught as no entity.
            is_whole = len(reference.ents) == len(gold.mentions)
            yield Example(tokenizer(changed.text), reference) if swaps and is_whole else example

    return lambda examples: minibatch(swapped(list(examples)) if rate else examples, size)
