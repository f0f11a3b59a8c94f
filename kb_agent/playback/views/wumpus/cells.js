// What a square shows: in the true cave, and in the agent's beliefs.

import { HEADINGS, aliveIn, isFatal, keyOf } from "./history.js";

const KILLERS = { fell: "pit", eaten: "wumpus" };

/** A function from a square, and a state if there is one, to its cell in the true cave. */
export function trueCells(cave) {
  const [pits, wumpuses] = [cave.pits, cave.wumpuses].map((squares) => new Set(squares.map(keyOf)));
  const beside = (dangers, [x, y]) =>
    Object.values(HEADINGS).some(([dx, dy]) => dangers.has(keyOf([x + dx, y + dy])));
  return (square, state) => {
    const key = keyOf(square);
    const icons = present(
      key === keyOf(cave.start) && !(state && key === keyOf(state.step.square)) && "start",
      pits.has(key) && "pit",
      wumpuses.has(key) && (state?.killed.has(key) ? "dead-wumpus" : "wumpus"),
      cave.gold && key === keyOf(cave.gold) && !state?.hasGold && "gold",
    );
    const marks = present(beside(pits, square) && "breeze", beside(wumpuses, square) && "stench");
    return icons.length || marks.length ? { icons, marks } : null;
  };
}

/** A square's cell as the agent sees it. `showOdds` puts chances in the place of question marks. */
export function believedCell(square, state, showOdds) {
  if (isFatal(state, square)) return { fill: "bad-soft", icons: present(KILLERS[state.death]) };
  const key = keyOf(square);
  const belief = state.beliefs.get(key) ?? {}; // in a region there is never anything to draw
  const sensed = state.sensed.get(key);
  const verdicts = { pit: belief.pit, wumpus: aliveIn(state, belief) };
  const lair = belief.wumpus === "yes";
  const icons = present(
    belief.pit === "yes" && "pit",
    lair && verdicts.wumpus === "yes" && "wumpus",
    lair && verdicts.wumpus === "no" && "dead-wumpus",
  );
  if (sensed) {
    const lasting = state.hasGold ? ["breeze", "stench"] : ["breeze", "stench", "glitter"];
    return { fill: "floor", icons, marks: lasting.filter((name) => sensed.includes(name)) };
  }
  if (belief.safe) return { fill: "good-soft", icons: icons.length ? icons : ["safe"] };
  if (Object.values(verdicts).includes("yes")) return { fill: "bad-soft", icons };
  const odds = showOdds && oddsAt(state, square);
  const guesses = Object.entries(verdicts)
    .filter(([, verdict]) => (odds ? verdict !== "no" : verdict === "maybe"))
    .map(([danger]) => [danger, odds ? chanceOf(odds, danger, verdicts[danger]) : "?"]);
  if (lair && !odds && verdicts.wumpus === "unknown") guesses.push(["wumpus", "?"]);
  if (guesses.length) return { fill: "gold-soft", guesses, marks: icons };
  return icons.length ? { icons } : null;
}

/** The odds at a square. A death was never counted in, so it ends them all. */
export const oddsAt = (state, square) => !state.death && state.odds.get(keyOf(square));

/** The chance of a danger in words. Only a proof makes it 0% or 100%. */
export function chanceOf(odds, danger, verdict) {
  const proven = { no: 0, yes: 1 }[verdict];
  if (proven != null) return percent(proven);
  return percent(Math.min(Math.max(odds[danger], 0.001), 0.999), odds.exact);
}

/** A chance in words. It never rounds to a certainty, and "~" marks an estimate. */
export function percent(chance, exact = true) {
  if (chance === 0) return "0%";
  if (chance < 0.005) return exact ? "<1%" : "~0%";
  if (chance < 1 && chance >= 0.995) return exact ? ">99%" : "~100%";
  return `${exact ? "" : "~"}${Math.round(chance * 100)}%`;
}

const present = (...names) => names.filter(Boolean);
