// The true dungeon and the agent's beliefs: the dynamic world's board, with the cave's cells on it.

import { badge, html, icon, panel, refill, svg } from "../../player/dom.js";
import { createBoard } from "../bridges/board.js";
import { believedCell, trueCells } from "../wumpus/cells.js";
import { claimedCell, hasClaims, mistakesIn } from "../wumpus/claims.js";
import { HEADINGS, keyOf, nameOf } from "../wumpus/history.js";
import { drawCell } from "../wumpus/shapes.js";
import { drawArea } from "./areas.js";

const CELL = 100; // the side of a square, as `drawCell` has it

export function createMaps(trace, moments, select) {
  const { rows, pits, wumpuses } = trace.setting;
  const symbolAt = ([x, y]) => rows[rows.length - y]?.[x - 1] ?? "#";
  const trueCell = trueCells({ pits, wumpuses, start: [0, 0] });
  const truth = createMap(trace, moments, select, (square, state) => ({
    icons: trueCell(square, state)?.icons,
  }));
  const beliefs = createMap(trace, moments, select, (square, state) => {
    const cell = believedCell(square, state, false);
    if (symbolAt(square) !== ".") return { marks: cell?.marks };
    if (cell?.fill === "good-soft") return { ...cell, fill: "floor" }; // water has that color here
    if (cell?.marks?.length && !cell.icons?.length && !cell.guesses) return { icons: cell.marks };
    return cell ?? { fill: "fog" };
  });
  const claimed = (square, state) => {
    if (symbolAt(square) !== ".") return {};
    const cell = claimedCell(square, state, false);
    if (cell) return cell.fill === "good-soft" ? { ...cell, fill: "floor" } : cell;
    return { fill: state.claims.get(keyOf(square))?.safe === false ? "gold-soft" : "fog" };
  };
  const own = hasClaims(trace) && createMap(trace, moments, select, claimed);
  const isLibrarys = !own && trace.steps.some((step) => step.plan); // else we did the proving

  const swatch = (kind, words) => html("span", {}, html("i", { class: `swatch ${kind}` }), words);
  const sign = (name, words = name) => html("span", {}, badge(name), words);
  const legend = (...entries) => html("div", { class: "legend" }, entries);
  const panels = [
    panel(
      "The true dungeon",
      truth.element,
      legend(
        sign("pit"),
        sign("wumpus", "Wumpus"),
        ["key", "door", "exit"].map((kind) => swatch(kind, kind)),
        ["down", "up"].map((kind) => swatch(kind, `bridge ${kind}`)),
      ),
    ),
    panel(
      isLibrarys ? "What the agent knows" : "What can be proven",
      beliefs.element,
      legend(
        sign("safe"),
        swatch("undecided", "undecided"),
        swatch("unseen", "unseen"),
        sign("breeze"),
        sign("stench"),
        isLibrarys && swatch("places", "its way"),
      ),
    ),
    own &&
      panel(
        "What your agent believes",
        own.element,
        legend(
          sign("safe", "called safe"),
          swatch("undecided", "doubted"),
          swatch("wrong", "wrong"),
          swatch("missed", "missed"),
        ),
      ),
  ];

  /** The squares that an arrow passes. It stops at a wall, a closed door or its victim. */
  function flight({ step, turn, opened }) {
    const heading = step.target.map((n, axis) => Math.sign(n - step.square[axis]));
    if (!Object.values(HEADINGS).some((each) => String(each) === String(heading))) return [];
    const closed = trace.setting.doors.filter(({ name }) => !opened.includes(name));
    const stops = new Set(closed.flatMap((door) => door.squares).map(keyOf));
    const victim = String(trace.steps[turn + 1]?.killed?.[0]);
    const squares = [step.square];
    while (String(squares.at(-1)) !== victim) {
      const next = squares.at(-1).map((n, axis) => n + heading[axis]);
      if (symbolAt(next) === "#" || stops.has(keyOf(next))) break;
      squares.push(next);
    }
    return squares;
  }

  function show(moment, state, { showTruth, showAreas, selected, square, evidence, closeUp }) {
    const { step, way } = moment;
    const common = { square, closeUp, focus: selected ?? step.square };
    // A broken link that speaks of an area means nothing without them.
    const isBroken = moment.shown?.broken?.some((n) => / area\d/.test(moment.shown.links[n].fact));
    const areas = showAreas || isBroken ? moment.areas : [];
    panels[0].hidden = !showTruth;
    const shot = step.target && state.arrows ? flight(moment) : [];
    if (showTruth) truth.show(moment, state, { ...common, lines: { shot, trail: state.trail } });
    const aim = step.target ? [step.square, step.target] : [];
    beliefs.show(moment, state, { ...common, evidence, areas, lines: { shot: aim, way } });
    if (own) own.show(moment, state, { ...common, mistakes: mistakesIn(state), lines: {} });
  }

  return { panels, show };
}

/** One map. `cellAt(square, state)` says what to draw on a square that is not wall or water. */
function createMap(trace, moments, select, cellAt) {
  const { rows } = trace.setting;
  const { side } = trace.extras;
  const size = [rows[0].length, rows.length];
  const corner = ([x, y]) => [(x - 1) * CELL, (size[1] - y) * CELL];
  const center = (square) => corner(square).map((n) => n + CELL / 2);
  const at = (square) => `translate(${corner(square)})`;

  // The board would draw a plan's way as if there were no hazards, so it is told of no steps.
  const stepless = moments.map((each) => ({ ...each, shown: { steps: [], done: 0 } }));
  const board = createBoard(trace, stepless);
  const element = board.element.querySelector(".board");
  const [under, lines, over, margin] = [0, 1, 2, 3].map(() =>
    svg("g", { transform: `scale(${side / CELL})` }),
  );
  element.lastElementChild.before(under, lines);
  element.append(over, margin);
  margin.classList.add("margin");
  margin.addEventListener("click", (event) => event.stopPropagation());
  element.addEventListener("click", ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      element.getScreenCTM().inverse(),
    );
    const square = [Math.ceil(x / side), size[1] - Math.floor(y / side)];
    if (square.every((n, axis) => n >= 1 && n <= size[axis])) select(square);
  });

  const cells = rows.flatMap((row, top) =>
    [...row.matchAll(/[^#~]/g)].map(({ index }) => {
      const square = [index + 1, size[1] - top];
      const group = svg("g", {
        class: "cell",
        transform: at(square),
        "data-square": String(square),
      });
      under.append(group);
      return { square, group, drawn: null };
    }),
  );

  function edge(square) {
    return svg(
      "rect",
      { class: "edge", width: CELL, height: CELL },
      svg("title", {}, nameOf(square)),
    );
  }

  function frame(square, kind, inset = 5) {
    const box = svg("rect", {
      x: inset,
      y: inset,
      width: CELL - 2 * inset,
      height: CELL - 2 * inset,
    });
    return svg("g", { class: kind, transform: at(square), "data-lit": String(square) }, box);
  }

  /** Show `closeUp` squares around one, moving only when it nears the edge. Says which those are. */
  function look(focus, closeUp) {
    const [width, height] = size.map((n, axis) => Math.min(n, closeUp?.[axis] ?? n));
    const from = (place, seen, all) =>
      Math.max(0, Math.min(all - seen, 5 * Math.round((place - seen / 2) / 5)));
    const box = [from(focus[0], width, size[0]), from(size[1] - focus[1], height, size[1])];
    const room = Math.max(0.95, width / 26); // for the numbers, in squares
    const view = [box[0] - room, box[1], width + room, height + room]
      .map((n) => n * side)
      .join(" ");
    if (element.getAttribute("viewBox") !== view) {
      element.setAttribute("viewBox", view);
      refill(margin, drawMargin([box[0], box[1]], [width, height], room));
    }
    const within = (n, low, length) => n >= low && n < low + length;
    return (at) => within(at[0] - 1, box[0], width) && within(size[1] - at[1], box[1], height);
  }

  /** Blank paper all round the squares on show, with the numbers of their columns and rows. */
  function drawMargin([left, top], [width, height], room) {
    const [x, y, across, down, far] = [left, top, width, height, 999].map((n) => n * CELL);
    const paper = `M${-far} ${-far}H${far}V${far}H${-far}zM${x} ${y}v${down}h${across}v${-down}z`;
    const every = width > 28 || height > 22 ? 5 : 1;
    const numbered = (first, length) =>
      Array.from({ length }, (_, n) => first + n).filter((n) => n % every === 0);
    const label = (n, x, y) => svg("text", { x, y, "font-size": room * CELL * 0.58 }, n);
    return [
      svg("path", { d: paper }),
      numbered(left + 1, width).map((n) =>
        label(n, (n - 0.5) * CELL, y + down + (room * CELL) / 2),
      ),
      numbered(size[1] - top - height + 1, height).map((n) =>
        label(n, x - (room * CELL) / 2, (size[1] - n + 0.5) * CELL),
      ),
    ];
  }

  function show(moment, state, marks) {
    const {
      square,
      focus,
      closeUp,
      evidence = [],
      mistakes = [],
      areas = [],
      lines: paths,
    } = marks;
    board.show(moment);
    for (const each of cells) {
      const cell = cellAt(each.square, state);
      const drawn = JSON.stringify(cell);
      if (drawn !== each.drawn) refill(each.group, drawCell(cell), edge(each.square));
      each.drawn = drawn;
    }
    refill(
      lines,
      Object.entries(paths).map(([kind, squares]) =>
        svg("polyline", { class: kind, points: squares.map(center).join(" ") }),
      ),
    );
    const isOnShow = look(focus, closeUp || null);
    const isFree = (at) =>
      isOnShow(at) &&
      rows[size[1] - at[1]]?.[at[0] - 1] === "." &&
      keyOf(at) !== keyOf(moment.step.square) &&
      !cellAt(at, state).icons?.some((name) => name !== "safe");
    refill(
      over,
      areas.map((area) => drawArea(area, corner, CELL, isFree)),
      state.death && icon("dead-agent", ...center(moment.step.square), CELL * 1.2),
      mistakes.map((each) => frame(each.square, `mistake ${each.kind}`, 16)),
      evidence.map((each) => frame(each, "evidence")),
      square && frame(square, "selected"),
    );
  }

  return { element, show };
}
