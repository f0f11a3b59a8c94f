// The areas that the planner sees: stretches of ground that gates and barred squares cut apart.

import { svg } from "../../player/dom.js";
import { HEADINGS, keyOf } from "../wumpus/history.js";

/** An area's outline and name. `corner(square)` is the top left of a square with this `side`. */
export function drawArea({ name, runs }, corner, side) {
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
  // The name goes on the longest run, where there is most room for it.
  const [x, y, length] = runs.reduce((longest, run) => (run[2] > longest[2] ? run : longest));
  const [left, top] = corner([x, y]);
  const label = length > 2 ? name.replace("area", "area ") : name.replace("area", "");
  return svg(
    "g",
    { class: "area", "data-area": name },
    svg("path", { d: edges.join("") }),
    svg("text", { x: left + (length * side) / 2, y: top + side / 2 }, label),
  );
}
