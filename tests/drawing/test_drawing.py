import random
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

from kb_agent.drawing import PALETTE, Box, Cell, Edge, draw_cave, draw_graph, draw_grid, draw_tree

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = '</text><script>&"\x00\ud800'


def parse(drawing):
    return ElementTree.fromstring(drawing._repr_svg_())


def rectangles(drawing):
    """Every rectangle as (left, top, right, bottom). The first is the paper."""
    found = []
    for rect in parse(drawing).iter(f"{SVG}rect"):
        x, y, width, height = (float(rect.get(key, 0)) for key in ("x", "y", "width", "height"))
        found.append((x, y, x + width, y + height))
    return found


def assert_apart_and_on_the_paper(drawing):
    paper, *boxes = rectangles(drawing)
    for box in boxes:
        assert min(box) >= 0 and box[2] <= paper[2] and box[3] <= paper[3]
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def words(rng):
    return " ".join("x" * rng.randint(1, 12) for _ in range(rng.randint(1, 4)))


@pytest.mark.parametrize("direction", ["down", "right"])
def test_a_trees_boxes_never_overlap_and_children_follow_their_parent(direction):
    axis = {"right": 0, "down": 1}[direction]
    for seed in range(25):
        rng = random.Random(seed)
        parents = [None, *(rng.randrange(n) for n in range(1, rng.randint(1, 25)))]
        drawing = draw_tree([words(rng) for _ in parents], parents, direction=direction)
        assert_apart_and_on_the_paper(drawing)
        boxes = rectangles(drawing)[1:]
        assert all(boxes[p][axis + 2] < boxes[n][axis] for n, p in enumerate(parents) if n)


@pytest.mark.parametrize("direction", ["down", "right"])
def test_a_graphs_boxes_and_labels_never_overlap_even_with_cycles_and_loops(direction):
    for seed in range(25):
        rng = random.Random(seed)
        nodes = {n: words(rng) for n in range(rng.randint(1, 9))}
        edges = [Edge(*rng.choices(list(nodes), k=2), words(rng)) for _ in range(12)]
        drawing = draw_graph(nodes, edges, direction=direction)
        assert len(rectangles(drawing)) == 1 + len(nodes) + len(edges)
        assert_apart_and_on_the_paper(drawing)


def test_every_edge_of_an_acyclic_graph_points_forward():
    rng = random.Random(1)
    order = rng.sample(range(12), 12)
    edges = [Edge(a, b) for a, b in combinations(order, 2) if rng.random() < 0.3]
    boxes = rectangles(draw_graph(dict.fromkeys(range(12), "step"), edges))[1:]
    assert all(boxes[edge.source][2] < boxes[edge.target][0] for edge in edges)


def test_long_chains_need_no_recursion():
    assert len(rectangles(draw_tree(["n"] * 1500, [None, *range(1499)]))) == 1501
    chain = draw_graph(dict.fromkeys(range(1100), "n"), [Edge(n, n + 1) for n in range(1099)])
    assert len(rectangles(chain)) == 1101


def test_nothing_to_draw_is_blank_paper():
    assert len(rectangles(draw_tree([], []))) == len(rectangles(draw_graph({}, []))) == 1


def test_a_tree_too_wide_for_a_notebook_grows_to_the_right():
    leaves = ["Some long name"] * 12
    assert float(parse(draw_tree(["root", *leaves], [None] + [0] * 12)).get("width")) < 400


def test_a_parent_or_an_end_that_does_not_exist_is_refused():
    with pytest.raises(ValueError, match="after its parent"):
        draw_tree(["a", "b"], [1, None])
    with pytest.raises(ValueError, match="not in the graph"):
        draw_graph({"a": "a"}, [Edge("a", "b")])


@pytest.mark.parametrize(
    "drawing",
    [
        draw_tree([Box(AWKWARD, AWKWARD)], [None], title=AWKWARD),
        draw_graph({1: AWKWARD}, [Edge(1, 1, AWKWARD)]),
        draw_grid(1, 1, {(1, 1): Cell(label=AWKWARD)}),
    ],
)
def test_names_stay_text(drawing):
    root = parse(drawing)
    assert not list(root.iter(f"{SVG}script"))
    assert any("</text><script>&" in text.text for text in root.iter(f"{SVG}text"))


def test_a_cave_counts_from_the_bottom_left_and_has_breezes_only_inside():
    drawing = draw_cave(3, 2, start=(1, 1), pits=[(3, 2)])
    corners = [map(float, at) for at in re.findall(r"translate\((\S+) (\S+)\)", drawing.svg)]
    _, (left, top, right, bottom) = rectangles(drawing)
    side = (right - left) / 3
    squares = [((x - left) // side + 1, 2 - (y - top) // side) for x, y in corners]
    assert bottom - top == 2 * side
    assert sorted(squares) == [(1, 1), (2, 2), (3, 1), (3, 2)]


def test_a_large_cave_is_drawn_in_dots_and_stays_small():
    pits = [(x, y) for x in range(2, 201, 2) for y in range(1, 201, 2)]
    svg = draw_cave(200, 200, pits=pits).svg
    assert svg.count("h1v1h-1z") == len(pits) + 1 and len(svg) < 25 * len(pits)


def test_a_drawing_saves_as_a_file(tmp_path):
    draw_cave(4, 4, gold=(2, 3), title="Höhle").save(tmp_path / "cave.svg")
    assert ElementTree.parse(tmp_path / "cave.svg").getroot().get("aria-label") == "Höhle"


def luminance(color):
    """Relative luminance, as the Web Content Accessibility Guidelines define it."""
    channels = [int(color[n : n + 2], 16) / 255 for n in (1, 3, 5)]
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("tone", ["plain", "good", "bad", "gold", "accent"])
def test_text_has_the_contrast_that_accessibility_guidelines_ask(theme, tone):
    for pair in [(tone, "paper"), (tone, f"{tone}-soft"), ("ink", f"{tone}-soft")]:
        low, high = sorted(luminance(getattr(PALETTE[name], theme)) for name in pair)
        assert (high + 0.05) / (low + 0.05) >= 4.5, pair


def test_a_saved_picture_has_plain_colors_and_nothing_that_only_a_browser_knows(tmp_path):
    draw_tree(["root", "leaf"], [None, 0]).save(tmp_path / "tree.svg")
    saved = (tmp_path / "tree.svg").read_text(encoding="utf-8")
    assert 'fill="#ffffff"' in saved
    assert "<style" not in saved
    assert "var(" not in saved
