// The two maps, the true cave and the agent's beliefs, which look at the same part of the cave.

import { html, panel, svg } from "../../player/dom.js";
import { createBoard } from "./board.js";
import { believedCell, trueCells } from "./cells.js";
import { claimedCell, hasClaims, mistakesIn } from "./claims.js";
import { hasProofs, makeRoom } from "./history.js";
import { drawAgent, drawMistakes, drawRings, drawShot, drawTrail } from "./overlays.js";
import { isLost, possibleCells, squareOnShow } from "./places.js";
import { drawCell } from "./shapes.js";

export const CLOSE_UP = 10; // the side of the frame when zoomed in
const WIDEST = 50; // and when not: past this, a square is too small to see

const NARROWEST = 4; // while the true size is a secret

const CAVE_KEY = { pit: "pit", wumpus: "Wumpus", breeze: "breeze", stench: "stench" };
const BELIEF_KEY = [
  [{ fill: "floor" }, "visited"],
  [{ fill: "good-soft", icons: ["safe"] }, "safe"],
  [{ fill: "gold-soft", guesses: [["pit", "?"]] }, "possible"],
  [{ fill: "bad-soft", icons: ["pit"] }, "proven"],
];

const PLACES_KEY = [[{ fill: "gold-soft", facings: ["east"] }, "a square and facing that fit"]];
const CLAIMS_KEY = [
  [{ fill: "good-soft", icons: ["safe"] }, "called safe"],
  [{ fill: "bad-soft", icons: ["pit"] }, "called proven"],
  [{ fill: "floor", mistake: "wrong" }, "wrong"],
  [{ fill: "floor", mistake: "missed" }, "missed"],
];

export function createMaps(trace, select) {
  const { cave } = trace.setting;
  const trueCell = cave && trueCells(cave);
  const [lost, claiming] = [isLost(trace), hasClaims(trace)];
  const [truth, beliefs, own] = ["the cave", "the beliefs", "your agent's beliefs"].map((what) =>
    createBoard(`Map of ${what}`, select),
  );
  const caveKey = Object.entries(CAVE_KEY).map(([name, words]) => [{ icons: [name] }, words]);
  const cavePanel = panel("True cave", truth.element, legend(caveKey));
  const heading = claiming ? "What can be proven" : "What the agent knows";
  const beliefPanel = lost
    ? panel("Where it might be", beliefs.element, legend(PLACES_KEY))
    : hasProofs(trace)
      ? panel(heading, beliefs.element, legend(BELIEF_KEY))
      : panel(
          "What the agent has seen",
          beliefs.element,
          legend([BELIEF_KEY[0], ...caveKey.slice(2)]),
        );
  const ownPanel = claiming && panel("What your agent believes", own.element, legend(CLAIMS_KEY));
  cavePanel.classList.add("truth");
  if (!lost) beliefPanel.classList.add("beliefs");
  if (ownPanel) ownPanel.classList.add("beliefs");
  const reach = [1, 1];
  let corner = [1, 1];

  /** Make room for the squares that the steps from `from` on speak of. */
  function grow(from) {
    for (const step of trace.steps.slice(from)) makeRoom(reach, step);
  }

  /** The size of all there is to show. Neither a hidden cave nor a later step gives its own away. */
  function extent(state, showCave) {
    const [whole, least] =
      showCave || lost ? [reach, [cave.width, cave.height]] : [state.reach, [NARROWEST, NARROWEST]];
    return whole.map((side, axis) => Math.max(side, least[axis]));
  }

  /** A frame that has `focus` in it, and moves only when that comes to its edge. */
  function frameAbout(focus, state, { showCave, zoomed }) {
    const whole = extent(state, showCave);
    const size = whole.map((side) => Math.min(side, zoomed ? CLOSE_UP : WIDEST));
    corner = corner.map((low, axis) => {
      const near = focus[axis] <= low || focus[axis] >= low + size[axis] - 1;
      const wanted = near ? focus[axis] - Math.floor(size[axis] / 2) : low;
      return Math.max(1, Math.min(wanted, whole[axis] - size[axis] + 1));
    });
    return { left: corner[0], bottom: corner[1], width: size[0], height: size[1] };
  }

  function show(state, choices, evidence) {
    const { step } = state;
    const { showCave, showOdds, selected } = choices;
    const whole = frameAbout(selected ?? squareOnShow(state, showCave), state, choices);
    const dead = Boolean(state.death);
    const rings = (frame) => [
      drawRings(frame, evidence, "evidence"),
      drawRings(frame, selected ? [selected] : [], "selected"),
    ];
    const known = within(whole, lost ? cave : state);
    const drawBeliefs = (board, cellAt, more) =>
      board.draw(known, lost ? cave : state, cellAt, [
        more,
        rings(known),
        !lost && drawAgent(known, step, dead, cellAt(step.square)),
      ]);
    drawBeliefs(
      beliefs,
      lost ? possibleCells(cave, state) : (at) => believedCell(at, state, showOdds),
    );
    if (claiming) {
      const mistakes = drawMistakes(known, mistakesIn(state));
      drawBeliefs(own, (square) => claimedCell(square, state, showOdds), mistakes);
    }
    cavePanel.hidden = !showCave;
    if (!showCave) return;
    const frame = within(whole, cave);
    const actual = (square) => trueCell(square, state);
    const shot = drawShot(frame, step, trace.steps[state.number + 1]);
    const agent = drawAgent(frame, step, dead, actual(step.square));
    truth.draw(frame, cave, actual, [drawTrail(frame, state.trail), rings(frame), shot, agent]);
  }

  grow(0);
  return { panels: [cavePanel, beliefPanel, ownPanel], extent, grow, show };
}

/** The part of a frame that is inside the walls, as far as they are known. */
function within({ left, bottom, width, height }, walls) {
  const clip = (low, length, wall) => Math.max(1, Math.min(length, (wall ?? Infinity) - low + 1));
  return {
    left,
    bottom,
    width: clip(left, width, walls.width),
    height: clip(bottom, height, walls.height),
  };
}

function legend(entries) {
  const swatch = (cell) =>
    svg(
      "svg",
      {
        class: cell.fill ? "swatch" : "swatch bare",
        viewBox: cell.fill ? "0 0 100 100" : "14 16 72 72",
        "aria-hidden": "true",
      },
      drawCell(cell),
    );
  return html(
    "div",
    { class: "legend" },
    entries.map(([cell, words]) => html("span", {}, swatch(cell), words)),
  );
}
