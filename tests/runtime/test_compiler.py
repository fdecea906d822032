"""Compiled kernels give the results of their Python source."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest

from postagger.runtime import jit, primitives, simd
from postagger.runtime.jit import compile_kernel, kernel, specialize_kernel


class Inner(NamedTuple):
    matrix: np.ndarray
    scale: float


class Outer(NamedTuple):
    inner: Inner
    is_negated: bool
    offsets: tuple


@kernel
def add_product(value, factor=2, increment=1):
    return value * factor + increment


@kernel
def read_nested(outer, row, unused):
    inner, is_negated, offsets = outer
    inner = Inner(inner.matrix, 1.0) if row == 0 else inner
    total = 0.0
    for column in range(inner.matrix.shape[1]):
        total += add_product(inner.matrix[row, column], factor=3) * inner.scale + offsets[column & 1]
    return -total if is_negated else total, (len(outer[0].matrix), row in (1, 5))


def test_nested_arguments_and_results_match_python():
    matrix = np.arange(250, 256, dtype=np.uint8).reshape(2, 3)
    outer = Outer(Inner(matrix, 0.5), True, (10, 20))
    bound = partial(specialize_kernel(read_nested, outer, 0, None), outer)
    for row in 0, 1:
        matrix[row, 0] = 7  # a bound argument is shared, not copied
        expected = read_nested(outer._replace(inner=Inner(matrix.astype(int), 0.5)), row, None)
        assert bound(row, None) == compile_kernel(read_nested)(outer, row, None) == expected
    assert bound(1, None)[1][1] is True


@kernel
def apply_primitives(blocks, floats, value):
    primitives.add_blocks(blocks, 0, blocks, 3, blocks, 32)
    vector = simd.load_vector(floats, 1) * simd.broadcast_item(floats, 7)
    simd.store_vector(floats, 2, vector / simd.sum_lanes(vector) + vector)
    primitives.prefetch(floats, 1 << 40)
    return (
        primitives.multiply_wrapping(value, value),
        primitives.select_branchless(value & 2, 5, 6),
        primitives.find_block_max(blocks, 1),
        primitives.compare_block(blocks, 2, 30000),
        primitives.count_trailing_zeros(value),
        math.log(value),
    )


@pytest.mark.parametrize("seed", range(5))
def test_primitives_match_their_python_versions(seed):
    rng = np.random.default_rng(seed)
    blocks, floats, value = rng.integers(1 << 16, size=48, dtype=np.uint16), rng.random(8), int(rng.integers(1 << 62))
    expected_blocks, expected_floats = blocks.copy(), floats.copy()
    expected = apply_primitives(expected_blocks.data, expected_floats, value)
    assert compile_kernel(apply_primitives)(blocks, floats, value) == expected
    assert np.array_equal(blocks, expected_blocks) and np.array_equal(floats, expected_floats)


@kernel
def sum_range(end, step):
    total = 0
    for value in range(0, end, step):
        total += value
    return total


@pytest.mark.parametrize("holds_gil", [False, True])
def test_invalid_calls_raise(holds_gil):
    function = specialize_kernel(sum_range, 0, 0, holds_gil=holds_gil)
    assert function(np.int32(10), 3) == 18
    for arguments, error in (
        ((1,), TypeError),
        (("1", 1), TypeError),
        ((1 << 70, 1), OverflowError),
        ((1, 0), RuntimeError),
    ):
        with pytest.raises(error):
            function(*arguments)


def test_a_strided_array_is_refused():
    with pytest.raises(TypeError, match="C-contiguous"):
        compile_kernel(sum_range)(np.zeros(4)[::2], 1)


def test_a_cached_kernel_is_used_after_less_work(monkeypatch):
    specialize_kernel(sum_range, 1, 1)
    jit.save_kernels()
    monkeypatch.setattr(jit, "_total_work", 0)
    assert not jit.should_compile(0, sum_range, 1, 1)
    assert jit.should_compile(jit.JIT_THRESHOLD_CHARACTERS // 2, sum_range, 1, 1)
    assert not jit.should_compile(0, sum_range, 1.0, 1.0)
    assert jit.should_compile(jit.JIT_THRESHOLD_CHARACTERS // 2, sum_range, 1.0, 1.0)
