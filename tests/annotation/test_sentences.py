import random

import pytest

from chemu.annotation.alignment import align
from chemu.annotation.sentences import sentences_of
from chemu.schema import Annotation, Mention


def quoted(text, mentions):
    return [(text[start:end], label) for start, end, label in mentions]


def test_spans_follow_their_words_however_the_text_is_spaced():
    chance = random.Random(0)
    for _ in range(200):
        text, mentions, wanted = chance.choice(["", " ", "\ufeff"]), [], []
        for _ in range(12):
            words = chance.choices(["flask", "Stir", "done.", "(3)", "材料", "β"], k=chance.randint(1, 3))
            phrase = chance.choice([" ", "  ", " \r\n", "\t", "\u00a0", " \u200b"]).join(words)
            if chance.random() < 0.4:
                mentions.append(Mention(len(text), len(text) + len(phrase) + chance.randint(0, 1), "X"))
                wanted.append((" ".join(words), "X"))
            text += phrase + chance.choice([" ", "\n\n", "  "])
        sentences = list(sentences_of(Annotation("", text, mentions)))
        assert [pair for sentence in sentences for pair in quoted(*sentence)] == wanted
        assert (
            " ".join(each.text for each in sentences).split()
            == text.replace("\ufeff", "").replace("\u200b", "").split()
        )


def test_a_wrapped_chinese_line_is_joined_without_a_space():
    first, second = "研究团队开发了" * 7, "新的方法。"
    sentences = sentences_of(Annotation("", f"{first}\r\n{second}会议结束。"))
    assert [each.text for each in sentences] == [first + second, "会议结束。"]


@pytest.mark.parametrize(
    ("text", "quotes", "found", "dropped"),
    [
        ("a Dean–Stark trap", [("dean-stark  trap", "A")], [("Dean–Stark trap", "A")], 0),
        ("tubes and a tube", [("tube", "A"), ("beaker", "A"), (" ", "A")], [("tube", "A")], 2),
        ("a flask, then the flask", [("flask", "A")], [("flask", "A")] * 2, 0),
        ("water in a water bath", [("water", "A"), ("water bath", "B")], [("water", "A"), ("water bath", "B")], 0),
        ("THF and THF", [("THF", "A"), ("THF", "B")], [("THF", "A"), ("THF", "B")], 0),
        ("only THF", [("THF", "A"), ("THF", "B")], [], 2),
        ("Co and CO", [("CO", "A")], [("CO", "A")], 0),
        ("an oil bath", [("bath", "A"), ("oil bath", "A")], [("oil bath", "A")], 1),
        ("研制出单光子探测器。", [("单光子 探测器", "A")], [("单光子探测器", "A")], 0),
    ],
)
def test_quotes_are_aligned_or_dropped(text, quotes, found, dropped):
    mentions, count = align(text, quotes)
    assert (quoted(text, mentions), count) == (found, dropped)
