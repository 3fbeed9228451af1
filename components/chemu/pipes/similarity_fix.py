"""`similarity_fix` settles STARTING_MATERIAL against REAGENT_CATALYST by likeness to the product.

It asks only about a span whose other role has a probability of at least `doubt`. A reagent whose Tanimoto or Tversky
similarity to a product of its procedure reaches `similar` becomes a starting material; a starting material with both
below `dissimilar` becomes a reagent. `pubchem` sends names that are unknown offline to PubChem.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from chemu import results
from chemu.pipes.context_ner import tag_probabilities
from chemu.pipes.head_pipe import locate
from chemu.schema import Mention
from chemu.text.passages import procedure_passages

_OTHER_ROLE = {"STARTING_MATERIAL": "REAGENT_CATALYST", "REAGENT_CATALYST": "STARTING_MATERIAL"}


class Doubt(NamedTuple):
    """A span whose role is in doubt, the probability of its other role, and its likeness to the nearest product."""

    mention: Mention
    rival: float
    tanimoto: float
    tversky: float

    @property
    def corrected(self) -> Mention:
        return self.mention._replace(label=_OTHER_ROLE[self.mention.label])

    def is_wrong(self, similar: Sequence[float], dissimilar: Sequence[float]) -> bool:
        if self.mention.label == "REAGENT_CATALYST":
            return self.tanimoto >= similar[0] or self.tversky >= similar[1]
        return self.tanimoto < dissimilar[0] and self.tversky < dissimilar[1]


def doubts(doc: Doc, least: float, *, pubchem: bool = False) -> Iterator[Doubt]:
    tags, spans = tag_probabilities(doc, "similarity_fix"), {Mention.of(span): span for span in doc.ents}
    rivals = {
        mention: float(rival[span.start])
        for mention, span in spans.items()
        if (rival := tags.get(f"B-{_OTHER_ROLE.get(mention.label)}")) is not None and rival[span.start] >= least
    }
    if not rivals:
        return
    # RDKit is slow to import, and most texts leave no doubt.
    from chemu.chemistry.names import resolver_for
    from chemu.chemistry.similarity import similarity

    resolver = resolver_for(pubchem)
    for located in locate(doc, spans, [passage.tokens for passage in procedure_passages(doc)]):
        mentions = [mention for *_, mention in located]
        if doubted := [mention for mention in mentions if mention in rivals]:
            names = [spans[mention].text for mention in mentions if mention.label == "REACTION_PRODUCT"]
            products = list(filter(None, resolver.resolve_all(names)))
            for mention in doubted if products else ():
                if structure := resolver.resolve(spans[mention].text):
                    yield Doubt(mention, rivals[mention], *max(similarity(structure, product) for product in products))


class SimilarityFix:
    def __init__(self, *, doubt: float, similar: list[float], dissimilar: list[float], pubchem: bool) -> None:
        if len(similar) != 2 or len(dissimilar) != 2:
            raise ValueError("similar and dissimilar each take two thresholds: Tanimoto's and Tversky's.")
        self.doubt, self.similar, self.dissimilar, self.pubchem = doubt, similar, dissimilar, pubchem

    def __call__(self, doc: Doc) -> Doc:
        wrong = (d for d in doubts(doc, self.doubt, pubchem=self.pubchem) if d.is_wrong(self.similar, self.dissimilar))
        results.replace_mentions(doc, {doubt.mention: doubt.corrected for doubt in wrong})
        return doc


@Language.factory(
    "similarity_fix",
    requires=["doc._.tag_probabilities"],
    assigns=["doc.ents"],
    default_config={"doubt": 0.3, "similar": [0.4, 0.7], "dissimilar": [0.02, 0.05], "pubchem": False},
)
def make_similarity_fix(
    nlp: Language, name: str, doubt: float, similar: list[float], dissimilar: list[float], pubchem: bool
) -> SimilarityFix:
    return SimilarityFix(doubt=doubt, similar=similar, dissimilar=dissimilar, pubchem=pubchem)
