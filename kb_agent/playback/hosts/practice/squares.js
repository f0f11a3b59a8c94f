// The cave of a safe-squares problem. Each square that is asked about is a button.

import { badge, button, html, refill } from "../../player/dom.js";
import { withArrowKeys } from "./parts.js";

const ICONS = { safe: "safe", pit: "pit", wumpus: "wumpus", unknown: "question" };

export function createSquares(click) {
  const grid = withArrowKeys(
    html("div", { class: "cave", role: "group", "aria-label": "The cave" }),
  );
  const help =
    "Click a square to mark it, and again for the next mark: safe, pit, wumpus, unknown.";
  const key = ["breeze", "stench"].map((name) => html("span", {}, badge(name), name));
  const swatch = html("span", { class: "badge visited" });
  const legend = html("div", { class: "legend" }, key, html("span", {}, swatch, "visited"));
  const element = html(
    "div",
    { class: "board" },
    html("p", { class: "muted" }, help),
    grid,
    legend,
  );

  function show({ size: [width, height], visited, asked }) {
    const find = (rows, x, y) => rows.find((row) => row[0] === x && row[1] === y);
    const squares = [];
    for (let y = height; y >= 1; y--)
      for (let x = 1; x <= width; x++)
        squares.push(drawSquare(x, y, find(visited, x, y), find(asked, x, y)));
    grid.style.setProperty("--columns", width);
    refill(grid, squares);
  }

  function drawSquare(x, y, seen, asked) {
    const name = `(${x},${y})`;
    const label = html("span", { class: "name" }, name);
    if (asked) {
      const verdict = asked[2];
      const mark = [verdict && badge(ICONS[verdict]), html("small", {}, verdict ?? "mark")];
      return button([label, " ", mark], () => click([x, y]), {
        class: "square",
        "data-key": name,
        "data-verdict": verdict ?? "none",
      });
    }
    const percepts = [seen?.[2] && "breeze", seen?.[3] && "stench"].filter(Boolean);
    const words = seen ? `visited: ${percepts.join(" and ") || "no percept"}` : "not visited";
    const looks = {
      class: seen ? "square visited" : "square",
      role: "img",
      "aria-label": `${name} ${words}`,
    };
    return html("div", looks, label, html("div", { class: "percepts" }, percepts.map(badge)));
  }

  return { element, show, lines: 6 };
}
