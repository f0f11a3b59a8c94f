"""A student's proof as a tree, and the phase transition as curves."""

from collections.abc import Iterator, Sequence
from typing import Any

from kb_agent.drawing import Box, Drawing, draw_tree
from kb_agent.drawing.svg import element, finish, text

_MOST_NODES = 5000
_MOST_DRAWN = 120
_WIDTH, _HEIGHT, _LEFT, _TOP = 220, 180, 48, 36  # of one panel
_CURVES = (
    ("Satisfiable problems (%)", "good"),
    ("WalkSAT's flips", "bad"),
    ("MiniSat's dead ends", "accent"),
)


def is_tree(proof: Any) -> bool:
    """Whether it is a pair (label, [trees]) all the way down, and comes to an end."""
    waiting = [proof]
    for node in waiting:
        is_pair = isinstance(node, tuple | list) and len(node) == 2
        if not is_pair or not isinstance(node[1], tuple | list) or len(waiting) > _MOST_NODES:
            return False
        waiting += node[1]
    return True


def draw_proof(proof: Any) -> Drawing:
    """A proof, with what it proves at the root, and what was given in blue at the leaves."""
    if proof is None:
        return draw_tree([Box("There is no proof", shape="bare")], [None])
    if not is_tree(proof):
        raise TypeError("a proof is a pair: (what is proven, [the proofs that it rests on])")
    nodes: list[tuple[Any, int | None]] = [(proof, None)]
    boxes = []
    for place, ((label, parts), _) in enumerate(nodes):
        cut = bool(parts) and len(nodes) > _MOST_DRAWN
        if isinstance(label, frozenset | set):
            literals = sorted(map(str, label), key=lambda literal: (literal.lstrip("~"), literal))
            label = " ∨ ".join(literals).replace("~", "¬") or "the empty clause"
        caption = "and so on" if cut else "" if parts else "given"
        boxes.append(Box(str(label), caption, tone="plain" if parts else "good"))
        nodes += [] if cut else [(part, place) for part in parts]
    return draw_tree(boxes, [parent for _, parent in nodes], title="A proof")


def draw_transition(rows: Sequence[Sequence[Any]]) -> Drawing:
    """From rows of a ratio, the share that is satisfiable, the flips and perhaps the dead ends."""
    rows = [(ratio, 100 * share, *work) for ratio, share, *work in rows]
    span, parts = (min(row[0] for row in rows), max(row[0] for row in rows)), list[str]()
    curves, across = _CURVES[: len(rows[0]) - 1], _LEFT + _WIDTH + 20
    for place, (title, tone) in enumerate(curves):
        points = [(row[0], row[place + 1]) for row in rows if row[place + 1] is not None]
        parts += _panel(place * across, title, points, span, tone)
    return finish(parts, len(curves) * across, _TOP + _HEIGHT + 48, "The phase transition")


def _panel(
    left: float, title: str, points: list[tuple[float, float]], span: tuple[float, float], tone: str
) -> Iterator[str]:
    highest, (low, high) = max([1, *(y for _, y in points)]), span
    left, bottom = left + _LEFT, _TOP + _HEIGHT

    def at(x: float, y: float) -> tuple[float, float]:
        return left + _WIDTH * (x - low) / (high - low or 1), bottom - _HEIGHT * y / highest

    yield text(title, left + _WIDTH / 2, 16, 14)
    yield text("Clauses for each symbol", left + _WIDTH / 2, bottom + 34, 12, "plain")
    for y in (0, highest / 2, highest):
        yield element("path", d=f"M{left} {at(low, y)[1]:.1f}h{_WIDTH}", stroke="line")
        yield text(f"{y:.0f}", left - 22, at(low, y)[1], 12, "plain")
    for x in range(int(low + 0.999), int(high) + 1):
        yield text(str(x), at(x, 0)[0], bottom + 14, 12, "plain")
    line = " ".join("{:.1f},{:.1f}".format(*at(*point)) for point in points)
    yield element("polyline", points=line, fill="none", stroke=tone, stroke_width=2)
    for across, down in (at(*point) for point in points):
        yield element("circle", cx=across, cy=down, r=3, fill=tone)
