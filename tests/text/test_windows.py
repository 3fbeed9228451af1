import random
from itertools import accumulate, pairwise

from chemu.text.windows import plan_windows


def cases():
    chance = random.Random(0)
    for _ in range(500):
        size = chance.randrange(6, 60)
        *starts, length = accumulate([0, *(chance.randrange(1, chance.choice([4, 20, 150])) for _ in range(12))])
        yield starts, length, size, plan_windows(starts, length, size=size, overlap=chance.randrange(size))


def test_every_position_is_kept_once_by_a_window_that_reads_it():
    for _, length, size, windows in cases():
        assert [i for window in windows for i in range(window.keep_start, window.keep_end)] == list(range(length))
        for start, end, keep_start, keep_end in windows:
            assert start <= keep_start <= keep_end <= end <= start + size


def test_windows_hold_as_many_whole_sentences_as_fit():
    for starts, length, size, windows in cases():
        for first, last in pairwise([*starts, length]):
            for start, end, *_ in windows if last - first <= size else ():
                assert not first < start < last and not first < end < last
                assert end != first or last - start > size


def test_neighbours_overlap():
    assert [window[:2] for window in plan_windows(range(0, 50, 10), 50, size=30, overlap=5)] == [(0, 30), (20, 50)]
    assert [window[:2] for window in plan_windows([0], 70, size=40, overlap=10)] == [(0, 40), (30, 70)]
