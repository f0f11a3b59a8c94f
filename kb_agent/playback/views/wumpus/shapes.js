// How a cell is drawn, in a square from (0,0) to (100,100).
//
// A cell is {fill, icons, marks, guesses}. Icons stand in the middle, and marks are small, along
// the top. A guess is a faint icon with words: ["pit", "31%"] or ["wumpus", "?"]. A cell may
// also have `facings`, each a pointer at that side, and a `mistake`, which frames it.

import { icon, svg } from "../../player/dom.js";

const POINTER = "M96 50L66 33V67Z";
export const TURNS = { east: 0, south: 90, west: 180, north: 270 };

/** The shapes of a cell. */
export function drawCell({
  fill = "",
  icons = [],
  marks = [],
  guesses = [],
  facings = [],
  mistake,
}) {
  const size = Math.min(68, 94 / icons.length);
  const x = (place) => 50 + (place - (icons.length - 1) / 2) * size;
  return [
    Boolean(fill) && svg("rect", { width: 100, height: 100, class: `kb-fill-${fill}` }),
    marks.map((name, place) => icon(name, 18 + 31 * place, 18, 27)),
    icons.map((name, place) =>
      icon(name, x(place), marks.length ? 61 : 52, name === "safe" ? 48 : size),
    ),
    guesses.map((guess, row) =>
      guesses.length === 1
        ? drawGuess(guess, [50, 32, 44], [50, 74, 31])
        : drawGuess(guess, [20, 29 + 43 * row, 30], [67, 29 + 43 * row, 25]),
    ),
    facings.map((facing) =>
      svg("path", { class: "facing", d: POINTER, transform: `rotate(${TURNS[facing]} 50 50)` }),
    ),
    mistake && svg("rect", { class: `mistake ${mistake}`, x: 8, y: 8, width: 84, height: 84 }),
  ];
}

/** A cell for a square that is too small to read: just its chief pictures, large. */
export function fromAfar({ icons = [], marks = [], guesses = [], facings = [] }) {
  return { icons: icons.length ? icons : guesses.length || facings.length ? ["question"] : marks };
}

function drawGuess([name, words], picture, [x, y, size]) {
  const fitted = words.length > 3 ? (size * 3.2) / words.length : size;
  const text = svg("text", { x, y, "font-size": fitted }, words);
  return svg("g", { class: "guess" }, icon(name, ...picture), text);
}
