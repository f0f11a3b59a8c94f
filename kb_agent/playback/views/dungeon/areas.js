// The areas that the planner sees: stretches of ground that gates and barred squares cut apart.

import { svg } from "../../player/dom.js";
import { HEADINGS, keyOf } from "../wumpus/history.js";

/**
 * An area's outline and name. `corner(square)` is the top left of a square with this `side`, and the
 * name is written on squares that are `isFree`.
 */
export function drawArea({ name, runs }, corner, side, isFree) {
  const squares = runs.flatMap(([x, y, length]) => Array.from({ length }, (_, n) => [x + n, y]));
  const inside = new Set(squares.map(keyOf));
  const edges = squares.flatMap(([x, y]) => {
    const [left, top] = corner([x, y]);
    return Object.values(HEADINGS)
      .filter(([dx, dy]) => !inside.has(keyOf([x + dx, y + dy])))
      .map(
        ([dx, dy]) =>
          `M${left + side * +(dx > 0)} ${top + side * +(dy < 0)}${dx ? "v" : "h"}${side}`,
      );
  });
  const free = new Set(squares.filter(isFree).map(keyOf));
  const roomy = squares.filter(([x, y]) => [-1, 0, 1].every((dx) => free.has(keyOf([x + dx, y]))));
  const spots = roomy.length ? roomy : squares.filter(isFree);
  const [left, top] = spots.length ? corner(spots[Math.floor(spots.length / 2)]) : [];
  const words = name.replace("area", roomy.length ? "area " : "");
  return svg(
    "g",
    { class: "area", "data-area": name },
    svg("path", { d: edges.join("") }),
    spots.length > 0 && svg("text", { x: left + side / 2, y: top + side / 2 }, words),
  );
}
