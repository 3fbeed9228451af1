"""BLURB's five entity sets and three relation sets, each as training and development texts.

Test splits are never read. Where a set has no development split, every tenth training text is held out.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from chemu.schema import Annotation, Link, Mention

ENTITY_SETS = ("BC5CDR-chem", "BC5CDR-disease", "NCBI-disease", "BC2GM", "JNLPBA")
RELATION_SETS = ("ChemProt", "DDI", "GAD")
ARCHIVES = ("ner.zip", "chemprot.zip", "DDICorpus-2013.zip", "gad.zip")

Splits = tuple[list[Annotation], list[Annotation]]


def _rows(archive: zipfile.ZipFile, name: str) -> list[list[str]]:
    return [line.rstrip("\r").split("\t") for line in archive.read(name).decode("utf-8-sig").split("\n")]


def _held_out(texts: list[Annotation]) -> Splits:
    return [text for number, text in enumerate(texts) if number % 10], texts[::10]


def _tagged_sentences(archive: zipfile.ZipFile, name: str) -> Iterator[Annotation]:
    """A token and its BIO tag on each line, and an empty line after each sentence."""
    sentence, previous = Annotation(name, ""), "O"
    for word, *tags in [*_rows(archive, name), [""]]:
        if not tags:
            if sentence.text:
                yield sentence
            sentence, previous = Annotation(name, ""), "O"
            continue
        start = len(sentence.text) + bool(sentence.text)
        sentence.text = f"{sentence.text} {word}" if sentence.text else word
        if tags[-1].startswith("I") and previous != "O":
            start = sentence.mentions.pop().start
        if (previous := tags[-1]) != "O":
            sentence.mentions.append(Mention(start, len(sentence.text), previous[2:] or "ENTITY"))


def _chemprot(archive: zipfile.ZipFile, split: str) -> list[Annotation]:
    def table(kind: str) -> list[list[str]]:
        return [row for row in _rows(archive, f"chemprot_{split}/chemprot_{split}_{kind}.tsv") if len(row) > 1]

    abstracts = {id: Annotation(id, " ".join(parts)) for id, *parts in table("abstracts")}
    mentions: dict[str, dict[str, Mention]] = defaultdict(dict)
    for id, name, label, start, end, *_ in table("entities"):
        mentions[id][name] = Mention(int(start), int(end), label.partition("-")[0])
    for id, label, is_scored, _, first, second in table("relations"):
        if is_scored.strip() == "Y":
            abstracts[id].links.append(Link(mentions[id][first[5:]], mentions[id][second[5:]], label))
    return [
        Annotation(id, a.text, sorted(set(mentions[id].values())), sorted(set(a.links))) for id, a in abstracts.items()
    ]


def _ddi(archive: zipfile.ZipFile) -> Splits:
    """Held out by document, since the sentences of one repeat each other."""
    splits: Splits = [], []
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    names = sorted(name for name in archive.namelist() if re.fullmatch(r"DDICorpus/Train/.*/[^.][^/]*\.xml", name))
    for number, name in enumerate(names):
        for sentence in etree.fromstring(archive.read(name), parser).iter("sentence"):
            mentions = {}
            for entity in sentence.iter("entity"):
                # Ends are inclusive. A name in several parts is read by its first.
                start, last = map(int, entity.get("charOffset", "").split(";")[0].split("-"))
                mentions[entity.get("id")] = Mention(start, last + 1, entity.get("type", ""))
            links = {
                Link(mentions[p.get("e1")], mentions[p.get("e2")], kind)
                for p in sentence.iter("pair")
                if (kind := p.get("type"))
            }
            if len(mentions) > 1:
                text = Annotation(
                    sentence.get("id", ""), sentence.get("text", ""), sorted(set(mentions.values())), sorted(links)
                )
                splits[number % 10 == 0].append(text)
    return splits


def _gad(archive: zipfile.ZipFile) -> Iterator[Annotation]:
    """Each sentence has one gene and one disease, both masked, and says whether they are associated."""
    for number, (text, *label) in enumerate(_rows(archive, "train.tsv")):
        found = {match[1]: Mention(*match.span(), match[1]) for match in re.finditer(r"@(GENE|DISEASE)\$", text)}
        if len(found) == 2:
            links = [Link(found["GENE"], found["DISEASE"], "ASSOCIATED")] if label == ["1"] else []
            yield Annotation(str(number), text, sorted(found.values()), links)


def read_blurb(folder: Path) -> dict[str, Splits]:
    """From a folder that holds the `ARCHIVES`."""
    try:
        return _read_archives(folder)
    except (KeyError, zipfile.BadZipFile, etree.XMLSyntaxError) as error:
        raise ValueError(f"{folder} does not hold BLURB as expected: {error}") from error


def _read_archives(folder: Path) -> dict[str, Splits]:
    ner, chemprot, ddi, gad = (zipfile.ZipFile(folder / name) for name in ARCHIVES)
    with ner, chemprot, ddi, gad:
        sets = {
            name: (list(_tagged_sentences(ner, f"{name}/train.tsv")), list(_tagged_sentences(ner, f"{name}/devel.tsv")))
            for name in ENTITY_SETS
        }
        return sets | {
            "ChemProt": (_chemprot(chemprot, "training"), _chemprot(chemprot, "development")),
            "DDI": _ddi(ddi),
            "GAD": _held_out(list(_gad(gad))),
        }
