"""Labelled text as spaCy's training data."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy import registry
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Corpus, Example
from spacy.util import filter_spans
from spacy.vocab import Vocab

from chemu import results
from chemu.schema import Annotation, Mention
from chemu.text.tokens import ChemistryTokenizer


def gold_doc(doc: Doc, gold: Annotation, lost: Counter[str] | None = None) -> Doc:
    """Label a Doc for training. What it cannot hold is counted in `lost`, by kind, and still scored as gold."""
    aligned = [span for mention in gold.mentions if (span := doc.char_span(*mention)) is not None]
    doc.set_ents(filter_spans(aligned))
    kept = {Mention.of(span) for span in doc.ents}
    links = {link: 1.0 for link in gold.links if link.trigger in kept and link.argument in kept}
    results.set_links(doc, links)
    results.set_gold(doc, gold)
    if lost is not None:
        lost += {
            "spans that end inside a token": len(gold.mentions) - len(aligned),
            "spans that overlap a longer one": len(aligned) - len(kept),
            "relations of those spans": len(gold.links) - len(links),
        }
    return doc


def write_corpus(golds: Iterable[Annotation], path: Path) -> Counter[str]:
    """Returns the counts of what cannot be learnt from."""
    tokenizer, lost = ChemistryTokenizer(Vocab()), Counter[str]()
    write_docs((gold_doc(tokenizer(gold.text), gold, lost) for gold in golds), path)
    return lost


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    corpus = DocBin(["ORTH", "SENT_START", "ENT_IOB", "ENT_TYPE"], store_user_data=True, docs=docs)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    corpus.to_disk(unfinished)
    unfinished.replace(path)


def read_corpus(path: Path) -> list[Annotation]:
    return [results.gold_of(doc) for doc in DocBin().from_disk(path).get_docs(Vocab())]


@registry.readers("chemu.GivenEntities.v1")
def given_entities(*, path: Path | None, limit: int = 0) -> Callable[[Language], Iterator[Example]]:
    """A corpus whose inputs carry the gold entities, to score `relations` without a tagger."""

    def read(nlp: Language) -> Iterator[Example]:
        for example in Corpus(str(path), limit=limit)(nlp):
            spans = (example.predicted.char_span(*Mention.of(span)) for span in example.reference.ents)
            example.predicted.set_ents([span for span in spans if span is not None])
            yield example

    return read
