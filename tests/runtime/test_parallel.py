import threading
from itertools import count, islice

import pytest

from postagger import PostaggerError
from postagger.runtime.parallel import map_ordered


def test_results_keep_the_input_order():
    second_finished = threading.Event()

    def finish_out_of_order(item):
        if item == 0:
            assert second_finished.wait(60)
        second_finished.set()
        return item

    assert list(map_ordered(finish_out_of_order, range(20), 2)) == list(range(20))


def test_input_is_read_a_bounded_distance_ahead():
    items = count()
    assert list(islice(map_ordered(abs, items, 3), 10)) == list(range(10))
    assert next(items) <= 10 + 2 * 3


@pytest.mark.parametrize("workers", [1, 3])
def test_results_before_an_input_error_are_yielded(workers):
    results = []
    with pytest.raises(ValueError, match="bad"):
        results.extend(map_ordered(abs, map(int, ["1", "-2", "bad"]), workers))
    assert results == [1, 2]


def test_thread_exhaustion_is_named(monkeypatch):
    def fail_to_start(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", fail_to_start)
    with pytest.raises(PostaggerError, match=r"cannot start 4 worker threads .* lower `workers=`"):
        list(map_ordered(abs, [1], 4))
