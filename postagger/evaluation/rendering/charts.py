"""The report's charts, as inline SVG. report.css sets their colours and fonts."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from postagger.evaluation.metrics import Bin, Difference
from postagger.evaluation.rendering.formatting import format_count
from postagger.evaluation.rendering.markup import Markup, render_element

type Point = tuple[float, float]

_CELL_SIZE = 21
_MAX_LABEL_LENGTH = 10
_WIDTH, _HEIGHT = 480, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 98, 460, 12, 254
_MAX_MARKERS = 40
_ROW_HEIGHT = 32


def render_heat_map(tags: Sequence[str], counts: Mapping[tuple[str, str], int]) -> Markup:
    """A row for each gold tag and a column for each predicted one."""
    labels = [tag if len(tag) <= _MAX_LABEL_LENGTH else f"{tag[: _MAX_LABEL_LENGTH - 1]}…" for tag in tags]
    width = max(len(label) * (8 if label.isascii() else 12) for label in labels)
    margin = 30 + width
    grid_size, max_count = len(tags) * _CELL_SIZE, max(counts.values())
    elements = [
        _render_text("predicted", margin + grid_size / 2, 12, class_="title"),
        _render_text("gold", 12, margin + grid_size / 2, class_="title", is_rotated=True),
    ]
    for row, (gold_tag, label) in enumerate(zip(tags, labels, strict=True)):
        top = margin + row * _CELL_SIZE
        elements += [
            _render_text(label, margin - 5, top + _CELL_SIZE / 2, class_="end"),
            _render_text(label, top + _CELL_SIZE / 2, margin - 5, class_="start", is_rotated=True)
            if width > _CELL_SIZE
            else _render_text(label, top + _CELL_SIZE / 2, margin - 10),
            render_element("rect", x=top, y=top, width=_CELL_SIZE, height=_CELL_SIZE, class_="diagonal"),
        ]
        elements += (
            _render_cell(
                f"{gold_tag} → {predicted_tag}",
                counts[gold_tag, predicted_tag],
                max_count,
                margin + column * _CELL_SIZE,
                top,
            )
            for column, predicted_tag in enumerate(tags)
            if (gold_tag, predicted_tag) in counts
        )
    grid_lines = range(margin, margin + grid_size + 1, _CELL_SIZE)
    grid = "".join(f"M{margin} {offset}h{grid_size}M{offset} {margin}v{grid_size}" for offset in grid_lines)
    size = margin + grid_size + 30  # the axis title can be wider than a small grid
    return _render_svg("Confusion heat map", size, size - 28, *elements, render_element("path", d=grid, class_="grid"))


def _render_cell(pair: str, count: int, max_count: int, left: int, top: int) -> Markup:
    # Counts are heavily skewed, so a linear scale would leave most cells blank.
    intensity = math.log1p(count) / math.log1p(max_count)
    count_label = str(count) if count < 1000 else f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:.0f}M"
    return render_element(
        "g",
        render_element("title", f"{pair}: {format_count(count, 'token')}"),
        render_element("rect", x=left, y=top, width=_CELL_SIZE, height=_CELL_SIZE, fill_opacity=intensity**1.5),
        _render_text(count_label, left + _CELL_SIZE / 2, top + _CELL_SIZE / 2),
        class_="cell hot" if intensity > 0.75 else "cell",
    )


class _Axis(NamedTuple):
    title: str
    ticks: list[float]
    format_tick: Callable[[float], str]

    def to_pixel(self, value: float, start: int, end: int) -> float:
        return start + (end - start) * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def _build_axis(title: str, values: Sequence[float], *, is_percentage: bool = False, min_step: float = 1e-4) -> _Axis:
    """Return an axis with about five round ticks that cover `values`."""
    low, high = min(values), max(values)
    target_step = max((high - low) / 5, abs(high) * 1e-6, min_step)
    unit = 10.0 ** math.floor(math.log10(target_step))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= target_step)
    first, last = math.floor(low / step), math.ceil(high / step)
    ticks = [index * step for index in range(first - (first == last), last + 1)]
    digits = max(-math.floor(math.log10(step)) - 2 * is_percentage, 0)
    return _Axis(title, ticks, f"{{:,.{digits}{'%' if is_percentage else 'f'}}}".format)


def render_calibration_plot(title: str, x_title: str, bins: Sequence[Bin]) -> Markup:
    """Plot each bin's accuracy against its mean probability."""
    x_axis = _build_axis(x_title, [0, 1], is_percentage=True)
    y_axis = _build_axis("accuracy", [0, 1], is_percentage=True)
    max_count = max(item.tokens for item in bins)
    markers = [
        _render_marker(
            _to_pixels(x_axis, y_axis, (item.probability, item.accuracy)),
            2.5 + 7 * math.sqrt(item.tokens / max_count),
            f"{format_count(item.tokens, 'token')}: probability {item.probability:.1%}, accuracy {item.accuracy:.1%}",
        )
        for item in bins
    ]
    diagonal = _render_line(x_axis, y_axis, [(0, 0), (1, 1)], "ideal")
    curve = _render_line(x_axis, y_axis, [(item.probability, item.accuracy) for item in bins], "curve")
    return _render_plot(title, x_axis, y_axis, diagonal, curve, *markers)


def render_training_curve(title: str, points: Sequence[Point], *, is_percentage: bool) -> Markup:
    """`points` are (iteration, value)."""
    x_axis = _build_axis("iteration", [0, points[-1][0]], min_step=1)
    y_axis = _build_axis(title, [value for _, value in points], is_percentage=is_percentage)
    marked_points = points if len(points) <= _MAX_MARKERS else points[-1:]
    markers = [
        _render_marker(
            _to_pixels(x_axis, y_axis, point),
            3,
            f"iteration {point[0]}: {point[1]:{'.2%' if is_percentage else ',.4f'}}",
        )
        for point in marked_points
    ]
    return _render_plot(title, x_axis, y_axis, _render_line(x_axis, y_axis, points, "curve"), *markers)


def render_difference_plot(differences: Mapping[str, Difference]) -> Markup:
    """Plot each titled difference, in percentage points, as a marker on its interval."""
    intervals = [item.interval or (item.difference, item.difference) for item in differences.values()]
    x_axis = _build_axis(
        "difference", [0, *(100 * bound for interval in intervals for bound in interval)], min_step=0.1
    )
    left, bottom = 180, _TOP + _ROW_HEIGHT * len(differences)
    elements = [_render_text("difference, percentage points", (left + _RIGHT) / 2, bottom + 36, class_="title")]
    for tick in x_axis.ticks:
        x = x_axis.to_pixel(tick, left, _RIGHT)
        elements += (
            render_element("path", d=f"M{x:.1f} {_TOP}V{bottom}", class_="grid" if tick else "ideal"),
            _render_text(x_axis.format_tick(tick), x, bottom + 14),
        )
    for row, ((title, item), interval) in enumerate(zip(differences.items(), intervals, strict=True)):
        y = _TOP + _ROW_HEIGHT * (row + 0.5)
        x, low, high = (x_axis.to_pixel(100 * value, left, _RIGHT) for value in (item.difference, *interval))
        elements += (
            _render_text(title, left - 10, y, class_="end"),
            render_element("path", d=f"M{low:.1f} {y}H{high:.1f}", class_="curve"),
            _render_marker((x, y), 4, f"{title}: {100 * item.difference:+.2f}"),
        )
    return _render_svg("Differences", _WIDTH, bottom + 46, *elements)


def _render_plot(title: str, x_axis: _Axis, y_axis: _Axis, *marks: Markup) -> Markup:
    elements = [
        _render_text(x_axis.title, (_LEFT + _RIGHT) / 2, _HEIGHT - 10, class_="title"),
        _render_text(y_axis.title, 10, (_TOP + _BOTTOM) / 2, class_="title", is_rotated=True),
    ]
    for tick in x_axis.ticks:
        x = x_axis.to_pixel(tick, _LEFT, _RIGHT)
        elements += (
            render_element("path", d=f"M{x:.1f} {_TOP}V{_BOTTOM}", class_="grid"),
            _render_text(x_axis.format_tick(tick), x, _BOTTOM + 14),
        )
    for tick in y_axis.ticks:
        y = y_axis.to_pixel(tick, _BOTTOM, _TOP)
        elements += (
            render_element("path", d=f"M{_LEFT} {y:.1f}H{_RIGHT}", class_="grid"),
            _render_text(y_axis.format_tick(tick), _LEFT - 6, y, class_="end"),
        )
    return _render_svg(title, _WIDTH, _HEIGHT, *elements, *marks)


def _to_pixels(x_axis: _Axis, y_axis: _Axis, point: Point) -> Point:
    return x_axis.to_pixel(point[0], _LEFT, _RIGHT), y_axis.to_pixel(point[1], _BOTTOM, _TOP)


def _render_line(x_axis: _Axis, y_axis: _Axis, points: Sequence[Point], style: str) -> Markup:
    positions = (_to_pixels(x_axis, y_axis, point) for point in points)
    return render_element("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in positions), class_=style)


def _render_marker(position: Point, radius: float, tooltip: str) -> Markup:
    return render_element("circle", render_element("title", tooltip), cx=position[0], cy=position[1], r=radius)


def _render_text(text: str, x: float, y: float, *, is_rotated: bool = False, **attributes: str) -> Markup:
    if is_rotated:
        attributes["transform"] = f"rotate(-90 {x:g} {y:g})"
    return render_element("text", text, x=x, y=y, **attributes)


def _render_svg(title: str, width: int, height: int, *elements: Markup) -> Markup:
    return render_element(
        "svg",
        *elements,
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="img",
        aria_label=title,
    )
