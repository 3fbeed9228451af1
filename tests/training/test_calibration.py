from dataclasses import replace

import spacy

from chemu.training.assembly import predictions
from chemu.training.calibration import calibrate, judged_scores


def test_scores_fall_to_the_share_that_is_right_and_are_saved(demo, tmp_path):
    nlp = spacy.load("en_chemu_trf")
    half_right = [replace(gold, mentions=found.mentions[::2]) for found, gold in predictions(nlp, demo)]
    calibrate(nlp, half_right)
    nlp.to_disk(tmp_path)
    scores, right = judged_scores(spacy.load(tmp_path), half_right)
    assert abs(scores.mean() - right.mean()) < 0.02
    assert 0.45 < right.mean() < 0.6
