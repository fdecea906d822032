"""Operations that need specific machine instructions. These are the Python versions; intrinsics.py has the others."""

from postagger.types import Array

INT63_MASK = (1 << 63) - 1
BLOCK_LANES = 16  # uint16 lanes in a block, which is one SIMD register


def multiply_wrapping(a: int, b: int) -> int:
    """The low 63 bits of a * b. An ordinary product that overflows is undefined in compiled code."""
    return (a * b) & INT63_MASK


def select_branchless(condition: object, if_true: int, if_false: int) -> int:
    """A conditional move, for conditions that the branch predictor cannot learn."""
    return if_true if condition else if_false


def prefetch(array: Array, index: int) -> None:
    """Start loading `array[index]` into the CPU cache. `index` may be out of bounds."""


def prefetch_address(address: int) -> None:
    """Like `prefetch`, for a memory address, which may be invalid."""


def add_blocks(
    target: Array, target_start: int, first: Array, first_start: int, second: Array, second_start: int
) -> None:
    """Write the lane-wise sum of two blocks, modulo 1 << 16."""
    for lane in range(BLOCK_LANES):
        target[target_start + lane] = (first[first_start + lane] + second[second_start + lane]) & 0xFFFF


def add_quad(target: Array, target_start: int, source: Array, source_start: int, count: int) -> None:
    """Add the first `count` of the four int64 at `source_start` to `target`, modulo 1 << 63. The rest are not read."""
    for lane in range(count):
        target[target_start + lane] = (target[target_start + lane] + source[source_start + lane]) & INT63_MASK


def find_block_max(array: Array, start: int) -> int:
    return int(max(array[start : start + BLOCK_LANES]))


def compare_block(array: Array, start: int, threshold: int) -> int:
    """A bit mask of the lanes that are at least `threshold`."""
    return sum(1 << lane for lane in range(BLOCK_LANES) if array[start + lane] >= threshold)


def count_trailing_zeros(bits: int) -> int:
    """The index of the lowest set bit. `bits` must not be 0."""
    return (bits & -bits).bit_length() - 1
