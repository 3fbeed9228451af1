"""The learning curve, and the paper's comparisons: rules alone, prompting alone, the student, and full supervision."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from chemu import scoring
from chemu.annotation.loop import point_after, student_counts
from chemu.annotation.project import Project
from chemu.annotation.sentences import Labelled
from chemu.annotation.spending import spent
from chemu.annotation.store import SEEDS, Answer
from chemu.formats.writers.wording import counted

FORMAT_VERSION = 1


def _figures(counts: scoring.Counts) -> dict[str, float]:
    return {name: round(100 * getattr(counts, name), 2) for name in ("precision", "recall", "f1")} | vars(counts)


def _row(method: str, note: str, counts: dict[str, scoring.Counts] | None = None) -> dict[str, Any]:
    scores = None if counts is None else _figures(scoring.total(counts))
    by_label = {label: _figures(each) for label, each in (counts or {}).items()}
    return {"method": method, "note": note, "scores": scores, "labels": by_label}


def _rules_row(project: Project, test: Sequence[Labelled]) -> dict[str, Any]:
    if not (rules := project.rule_annotator()):
        return _row("Rules alone", "no rules were given to `seed`")
    pairs = zip(rules(each.text for each in test), test, strict=True)
    counts = scoring.count((found.mentions, gold.mentions) for found, gold in pairs)
    return _row("Rules alone", counted(len(rules.rules), "rule"), counts)


def _prompting_row(project: Project, test: Sequence[Labelled], *, ask: bool) -> dict[str, Any]:
    if not ask or not project.llm.endpoint:
        return _row("Prompting alone", "not asked" if project.llm.endpoint else "no --endpoint was given")
    # With the seeds for examples: that is all there is without the loop.
    examples = [item.labelled for item in project.store.labelled(SEEDS)]
    answers: dict[int, Answer] = dict(project.llm_annotator()([each.text for each in test], examples))
    found = [answers[index].labelling for index in range(len(test))]
    counts = scoring.count(
        (each.mentions if each else (), gold.mentions) for each, gold in zip(found, test, strict=True)
    )
    failed = f"; {counted(found.count(None), 'failed answer')}, whose spans count as missed" if None in found else ""
    return _row(
        "Prompting alone", f"{project.llm.llm}, {min(project.llm.examples, len(examples))}-shot{failed}", counts
    )


def _supervised_row(project: Project, test: Sequence[Labelled], corpus: Sequence[Labelled]) -> dict[str, Any]:
    held_out = {each.text for each in test}
    if not (train := [each for each in corpus if each.text not in held_out]):
        return _row("Full supervision", "no labelled corpus was given with --supervised")
    counts = student_counts(project.store, project.trainer, train, test)
    return _row("Full supervision", counted(len(train), "sentence"), counts)


def status(project: Project) -> dict[str, Any]:
    """What was labelled by whom, and at what cost."""
    store, rounds = project.store, []
    items = store.items(SEEDS, store.last_round)
    for round in range(store.last_round + 1):
        batch = [item for item in items if item.round == round]
        authors = Counter(item.labelling.author for item in batch if item.labelling)
        unlabelled = [item for item in batch if not item.labelling]
        rounds.append(
            {
                "round": round,
                "chosen_by": ", ".join(sorted({str(item.chosen_by) for item in batch})),
                **{author: authors[author] for author in ("rule", "model", "person")},
                "failed": sum(bool(item.failure) for item in unlabelled),
                "waiting": sum(not item.failure for item in unlabelled),
                "dropped_spans": sum(item.dropped for item in batch),
            }
        )
    return {
        "pool": len(store.pool()),
        "held_out": len(store.held_out()),
        "rounds": rounds,
        "failures": dict(Counter(item.failure for item in items if item.failure and not item.labelling).most_common(5)),
        "spent": dict(zip(("calls", "tokens", "cost"), spent(store), strict=True)),
    }


def compare(project: Project, supervised: Sequence[Labelled], *, ask: bool) -> dict[str, Any]:
    """On the held-out sentences, by exact match."""
    store, test = project.store, project.store.held_out()
    if not any(each.mentions for each in test):
        raise ValueError(
            "a report needs held-out sentences with entities, labelled by a person: "
            "label those of `export --held-out 100` and import them, or bring your own with `import --held-out`"
        )
    points = [point_after(round, store, project.trainer, test) for round in range(store.last_round + 1)]
    methods = [
        _rules_row(project, test),
        _prompting_row(project, test, ask=ask),
        _row("Student", f"{counted(points[-1].sentences, 'sentence')}, on {project.student.model}", points[-1].counts),
        _supervised_row(project, test, supervised),
    ]
    curve = [
        {
            "round": each.round,
            "sentences": each.sentences,
            "tokens": each.tokens,
            **_figures(scoring.total(each.counts)),
        }
        for each in points
    ]
    labels = project.task.labels
    return {"format_version": FORMAT_VERSION, "labels": labels, "methods": methods, "curve": curve, **status(project)}
