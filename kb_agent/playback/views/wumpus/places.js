// A lost agent has the map, but does not know where on it it stands.

import { trueCells } from "./cells.js";
import { keyOf, nameOf } from "./history.js";

export const isLost = ({ setting, steps }) => Boolean(setting.cave && steps[0].places);

/** The square that the view starts from. That of a lost agent is part of the true cave's secret. */
export const squareOnShow = ({ step, places }, showCave) =>
  places && !showCave ? (places[0]?.slice(0, 2) ?? [1, 1]) : step.square;

/** A function from a square to its cell: the map, with a pointer for each facing that fits. */
export function possibleCells(cave, { places, hasGold }) {
  const map = { ...cave, start: [0, 0], gold: hasGold ? null : cave.gold }; // it has no start on it
  const [mapCell, facings] = [trueCells(map), new Map()];
  for (const [x, y, facing] of places)
    facings.set(keyOf([x, y]), [...(facings.get(keyOf([x, y])) ?? []), facing]);
  return (square) => {
    const here = facings.get(keyOf(square));
    return here ? { ...mapCell(square), fill: "gold-soft", facings: here } : mapCell(square);
  };
}

/** A heading and some sentences, about one square or else about them all. */
export function placesInWords({ places, step }, square) {
  const when = step.action ? [] : ["This is what it knew when it chose its last action."];
  if (square) {
    const facings = places.filter((place) => keyOf(place) === keyOf(square)).map((p) => p[2]);
    const there = `It may be at ${nameOf(square)}, facing ${facings.join(" or ")}`;
    return [facings.length ? there : `It cannot be at ${nameOf(square)}`, ...when];
  }
  if (places.length === 1)
    return [`It is at ${nameOf(places[0])}, facing ${places[0][2]}`, ...when];
  const fit = "Each is a square and a facing that fit every percept and action so far.";
  return [`${places.length} places are possible`, fit, ...when];
}
