"""`workup_fix` makes a REACTION_STEP of a WORKUP that is linked to a product, a percent yield and another yield."""

from collections import defaultdict

from spacy.language import Language
from spacy.tokens import Doc

from chemu import results

_OUTCOME = {"REACTION_PRODUCT", "YIELD_PERCENT", "YIELD_OTHER"}


@Language.component("workup_fix", requires=["doc._.relations"], assigns=["doc.ents"])
def workup_fix(doc: Doc) -> Doc:
    arguments = defaultdict(set)
    for trigger, argument, _ in results.get_links(doc):
        if trigger.label == "WORKUP":
            arguments[trigger].add(argument.label)
    final_steps = (trigger for trigger, labels in arguments.items() if labels >= _OUTCOME)
    results.replace_mentions(doc, {trigger: trigger._replace(label="REACTION_STEP") for trigger in final_steps})
    return doc
