// A grid of squares, each 100 units wide, of which only those that change are drawn again.

import { refill, svg } from "../../player/dom.js";
import { keyOf } from "./history.js";
import { drawCell, fromAfar } from "./shapes.js";
import { createTiling } from "./tiling.js";

/** The way that each arrow key moves over a board. */
export const KEY_HEADINGS = {
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
};

/**
 * A board that calls `onpick(square)` on a click.
 *
 * It shows a frame, {left, bottom, width, height}, of squares. Each square shows a cell.
 */
export function createBoard(label, onpick) {
  const [ground, cells, lines, above] = ["ground", "cells", "lines", "above"].map((name) =>
    svg("g", { class: name }),
  );
  const tiling = createTiling();
  const element = svg(
    "svg",
    { class: "board", role: "img", "aria-label": label },
    ground,
    tiling.element,
    cells,
    lines,
    above,
  );
  const drawn = new Map();
  let frame, framing;

  element.addEventListener("click", ({ clientX, clientY }) => {
    const point = new DOMPoint(clientX, clientY).matrixTransform(element.getScreenCTM().inverse());
    /** @type {[number, number]} */
    const square = [Math.ceil(point.x / 100), Math.ceil(-point.y / 100)];
    if (inFrame(frame, square)) onpick(square);
  });

  /** `walls` is the cave's {width, height}, each null if it is not known. */
  function draw(newFrame, walls, cellAt, overlays) {
    frame = newFrame;
    const signature = JSON.stringify([frame, walls.width, walls.height]);
    if (signature !== framing) drawFrame(walls);
    framing = signature;
    drawCells(cellAt);
    refill(above, overlays);
  }

  function drawFrame(walls) {
    const span = Math.max(frame.width, frame.height, 4) * 100;
    const [margin, rim] = [span * 0.07, span * 0.015];
    const [x, y] = [(frame.left - 1) * 100, -(frame.bottom - 1) * 100];
    const [across, up] = [frame.width * 100, frame.height * 100];
    const box = [x - margin, y - up - rim, across + margin + rim, up + margin + rim];
    element.setAttribute("viewBox", box.join(" "));
    element.style.setProperty("--unit", `${span / 400}px`);
    element.style.aspectRatio = Math.max(1, box[2] / box[3]);
    refill(ground, svg("rect", { x, y: y - up, width: across, height: up }), numbers(frame, span));
    const rules = [
      ...count(frame.width + 1).map((n) => `M${x + n * 100} ${y}v${-up}`),
      ...count(frame.height + 1).map((n) => `M${x} ${y - n * 100}h${across}`),
    ];
    const sides = [
      frame.left === 1 && `M${x} ${y}v${-up}`,
      frame.bottom === 1 && `M${x} ${y}h${across}`,
      walls.width === frame.left + frame.width - 1 && `M${x + across} ${y}v${-up}`,
      walls.height === frame.bottom + frame.height - 1 && `M${x} ${y - up}h${across}`,
    ];
    const wall = svg("path", { class: "wall", d: sides.filter(Boolean).join("") });
    refill(lines, svg("path", { class: "rule", d: rules.join("") }), wall);
  }

  function drawCells(cellAt) {
    const stale = new Set(drawn.keys());
    for (let x = frame.left; x < frame.left + frame.width; x++) {
      for (let y = frame.bottom; y < frame.bottom + frame.height; y++) {
        const { fill, icons, marks, guesses, facings } = cellAt([x, y]) ?? {};
        if (fill) tiling.tint([x, y], fill);
        if (!icons?.length && !marks?.length && !guesses?.length && !facings?.length) continue;
        if (isFar(frame)) {
          tiling.stamp([x, y], fromAfar({ icons, marks, guesses, facings }));
        } else {
          stale.delete(keyOf([x, y]));
          place([x, y], { icons, marks, guesses, facings });
        }
      }
    }
    for (const key of stale) {
      drawn.get(key).group.remove();
      drawn.delete(key);
    }
    tiling.finish();
  }

  function place(square, cell) {
    const [key, signature] = [keyOf(square), JSON.stringify(cell)];
    if (drawn.get(key)?.signature === signature) return;
    drawn.get(key)?.group.remove();
    const group = onSquare(square, { "data-square": square.join() }, drawCell(cell));
    drawn.set(key, { signature, group: cells.appendChild(group) });
  }

  return { element, draw };
}

/** Whether a frame has so many squares that none can be read. */
export const isFar = (frame) => Math.max(frame.width, frame.height) > 17;

export function inFrame({ left, bottom, width, height }, [x, y]) {
  return x >= left && x < left + width && y >= bottom && y < bottom + height;
}

/** A square's middle, on the board. */
export const middleOf = ([x, y]) => [x * 100 - 50, 50 - y * 100];

/** A group in which a square runs from (0,0) to (100,100). */
export function onSquare([x, y], attributes, ...children) {
  return svg(
    "g",
    { transform: `translate(${x * 100 - 100} ${-y * 100})`, ...attributes },
    children,
  );
}

/** The numbers of the columns and rows, as many as there is room for. */
function numbers({ left, bottom, width, height }, span) {
  const every = span > 1400 || (span > 600 && left + width > 100) ? 5 : 1;
  const style = { "font-size": span * 0.045 };
  const columns = count(width)
    .map((n) => left + n)
    .filter((x) => x % every === 0);
  const rows = count(height)
    .map((n) => bottom + n)
    .filter((y) => y % every === 0);
  return [
    columns.map((x) =>
      svg("text", { x: x * 100 - 50, y: 100 - bottom * 100 + span * 0.042, ...style }, x),
    ),
    rows.map((y) =>
      svg("text", { x: left * 100 - 100 - span * 0.04, y: 50 - y * 100, ...style }, y),
    ),
  ];
}

const count = (length) => Array.from({ length }, (_, n) => n);
