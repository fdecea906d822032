from random import Random

import numpy as np
import pytest

from postagger.hashing.keys import SEED, hash_combine
from postagger.hashing.perfect_hash import KEY_MASK, build_perfect_hash, look_up_value
from postagger.runtime.jit import compile_kernel


@pytest.mark.parametrize("seed", range(8))
def test_evenly_spaced_keys_are_found_and_absent_keys_are_not(seed):
    random = Random(seed)
    for _ in range(25):
        first, count = random.choice([0, 1, 0x4E00, 2**40]), random.choice([0, 1, 2, 45, 300, 1000, 2048, 5000])
        step = random.choice([1, 2, 3, 10, 1024, 2**20])
        keys = np.array([hash_combine(SEED, first + step * index) & KEY_MASK for index in range(count + 50)])
        table = build_perfect_hash(keys[:count], np.arange(1, count + 1))
        assert [compile_kernel(look_up_value)(table, key) for key in keys] == [*range(1, count + 1), *[0] * 50]
