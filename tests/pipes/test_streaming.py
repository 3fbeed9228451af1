import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import torch
from spacy.training import Example

from chemu.training.corpus import gold_doc
from chemu.training.fine_tuning import update

TEXT = "The mixture was stirred at 25 °C for 2 h."


@pytest.mark.parametrize(("given", "batch_size", "expected"), [(5, 4, 4), (3, 1, 3)])
def test_a_failing_source_loses_no_whole_batch(nlp, given, batch_size, expected):
    def texts():
        yield from [TEXT] * given
        raise OSError("the source broke")

    docs = []
    with pytest.raises(OSError, match="the source broke"):
        docs.extend(nlp.pipe(texts(), batch_size=batch_size))
    assert len(docs) == expected


def test_one_at_a_time_reads_nothing_ahead(nlp):
    texts = iter([TEXT, "second"])
    next(nlp.pipe(texts, batch_size=1))
    assert list(texts) == ["second"]


def test_vectors_under_way_survive_pickling_and_a_fork(nlp, demo):
    encoder = nlp.get_pipe("transformer")
    docs = list(encoder.pipe(nlp.make_doc(gold.text) for gold in demo))
    child = multiprocessing.get_context("fork").Process(target=lambda: docs[-1]._.trf_data.tensors, daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0
    copied = pickle.loads(pickle.dumps(encoder(nlp.make_doc(demo[0].text))._.trf_data))
    assert (copied.tensors[0] == docs[0]._.trf_data.tensors[0]).all()


def test_threads_leave_torch_as_it_was():
    before = torch.nn.init.uniform_, torch.get_num_threads()
    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(lambda _: spacy.load("en_chemu_trf")(TEXT).ents, range(2)))
    with ThreadPoolExecutor(1) as pool:
        assert (torch.nn.init.uniform_, pool.submit(torch.get_num_threads).result()) == before


def test_further_training_drops_the_calibration(demo):
    nlp = spacy.load("en_chemu_trf", enable=["transformer", "context_ner", "relations"])
    settings = nlp.get_pipe("context_ner").cfg
    settings["calibration"] = [1.0, -1.0]
    text = demo[0].text
    update(nlp, [Example(nlp.make_doc(text), gold_doc(nlp.make_doc(text), demo[0]))], nlp.resume_training())
    assert "calibration" not in settings
