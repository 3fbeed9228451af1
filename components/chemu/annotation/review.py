"""Sentences out to brat, and a person's corrections back."""

import json
import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from chemu.annotation.seeding import usable_sentences
from chemu.annotation.sentences import Labelled, tidied, without_overlaps
from chemu.annotation.store import HELD_OUT, SEEDS, Item, Labelling, Store
from chemu.formats.brat import read_brat, write_brat
from chemu.schema import Annotation
from chemu.training.files import fingerprint

_EXPORTED = re.compile(r"(?:^|/)(\d{6,12})-v(\d{1,6})$")
_UNANSWERED = "unanswered"


def _is_unanswered(item: Item | None) -> bool:
    """Its file goes out empty, which must not come back as "no entities" unseen."""
    return bool(item and item.round and item.round > SEEDS and not item.labelling)


def _folder_name(round: int | None) -> str:
    return {HELD_OUT: "held-out", SEEDS: "seeds", None: "pool"}.get(round) or f"round-{round:02}"


def _record(item: Item) -> str:
    labelling = item.labelling
    spans = labelling and [
        {**mention._asdict(), "text": item.text[mention.start : mention.end]} for mention in labelling.mentions
    ]
    record = {key: getattr(item, key) for key in ("id", "text", "source", "round", "chosen_by")}
    by = {"author": labelling and labelling.author, "name": labelling and labelling.name}
    return json.dumps(
        record | by | {"spans": spans, "failure": None if labelling else item.failure}, ensure_ascii=False
    )


def export_json_lines(items: Sequence[Item], path: Path) -> None:
    with path.open("x", encoding="utf-8") as file:
        file.writelines(f"{_record(item)}\n" for item in items)


def _file_name(item: Item) -> str:
    """With the number of the labelling, so that a file which comes back can be compared with what went out."""
    version = item.history.index(item.labelling) + 1 if item.labelling else 0
    return f"{_UNANSWERED if _is_unanswered(item) else _folder_name(item.round)}/{item.id:06}-v{version}"


def export_brat(items: Sequence[Item], labels: Collection[str], folder: Path) -> int:
    """A sentence a file. One that is there already may hold corrections, and is left. Returns how many were written."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (config := folder / "annotation.conf").exists():
        config.write_text("\n".join(["[entities]", *labels, "[relations]", "[events]", "[attributes]", ""]))
    present = {int(match[1]) for file in folder.glob("*/*.ann") if (match := _EXPORTED.search(file.stem))}
    new = [item for item in items if item.id not in present]
    for item in new:
        write_brat(Annotation(_file_name(item), f"{item.text}\n", list(item.labelled.mentions)), folder)
    return len(new)


def read_labelled(
    path: Path, labels: Collection[str] | None, skipped: Counter[str], whole: Collection[str] = ()
) -> list[tuple[str, Labelled]]:
    """The sentences of a brat folder or zip, each with its file's name. Texts among `whole` are not cut."""
    found = []
    for annotation in read_brat(path, skipped):
        if labels is not None and (unknown := {mention.label for mention in annotation.mentions} - set(labels)):
            raise ValueError(f"{path}, {annotation.id}.ann: the label {min(unknown)} is not one of {', '.join(labels)}")
        sentence = tidied(annotation.text, annotation.mentions)
        sentences = [sentence] if sentence.text in whole else usable_sentences(annotation, skipped)
        found += [(annotation.id, each) for each in sentences]
    return found


def _is_untouched(item: Item | None, name: str, sentence: Labelled) -> bool:
    if not item or not (match := _EXPORTED.search(name)) or int(match[1]) != item.id:
        return False
    versions, version = [(), *(labelling.mentions for labelling in item.history)], int(match[2])
    return version < len(versions) and versions[version] == sentence.mentions


def _take(
    store: Store, item: Item | None, name: str, sentence: Labelled, by: Labelling, held_out: bool
) -> Counter[str]:
    id, mentions = store.add(sentence.text, name), sentence.mentions
    is_new = not item or item.round is None
    if is_new:
        store.choose([id], HELD_OUT if held_out else SEEDS, "import")
    store.label(id, by._replace(mentions=mentions))
    return Counter(
        {
            f"sentences labelled by a {by.author}": 1,
            f"new {'held-out sentences' if held_out else 'seeds'} among them": is_new,
            "not held out, since the student learns from them": held_out and not is_new and item.round != HELD_OUT,  # type: ignore[union-attr]
            "spans that overlap a longer one, which the student cannot learn": len(mentions)
            - len(without_overlaps(list(mentions))),
        }
    )


def import_brat(
    store: Store, path: Path, labels: Collection[str], by: Labelling, *, all_checked: bool, held_out: bool
) -> Counter[str]:
    """Sentences are known by their text. Those not chosen so far join the seeds. Returns counts, by kind."""
    counts, items = Counter[str](), {item.text: item for item in store.items()}
    files: dict[str, list[tuple[str, Labelled]]] = {}
    for name, sentence in read_labelled(path, labels, counts, whole=items):
        files.setdefault(sentence.text, []).append((name, sentence))
    # What each file said when it was last read: only an edit since then is news.
    last_read, now_read = store.fact("imported", {}), {}

    def is_changed(item: Item | None, name: str, sentence: Labelled) -> bool:
        key = fingerprint(str((path / name).resolve())) + fingerprint(sentence.text)
        now_read[key] = fingerprint(sentence.mentions)
        return last_read[key] != now_read[key] if key in last_read else not _is_untouched(item, name, sentence)

    with store.transaction():
        for text, versions in files.items():
            item = items.get(text)
            changed = [version for version in versions if is_changed(item, *version)]
            if len({sentence for _, sentence in changed}) > 1:
                counts["sentences labelled in several ways, of which the first was taken"] += 1
            name, sentence = (changed or versions)[0]
            author = item and item.labelling and item.labelling.author
            if item and author in ("person", by.author) and (not changed or item.labelled == sentence):
                counts["sentences that keep their earlier labels"] += 1
            elif not changed and _is_unanswered(item) and path.resolve().name != _UNANSWERED:
                counts[f"unanswered sentences left so (import their folder '{_UNANSWERED}' alone to take them)"] += 1
            elif changed or all_checked:
                counts += _take(store, item, name, sentence, by, held_out)
            else:
                counts["sentences as they were exported, not taken for checked (--all-checked takes them)"] += 1
        store.set_fact("imported", last_read | now_read)
    return counts
