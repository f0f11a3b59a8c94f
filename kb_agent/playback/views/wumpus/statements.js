// All that the player says about a square. Nothing here looks at the true cave.

import { chanceOf, oddsAt } from "./cells.js";
import { HEADINGS, aliveIn, beliefAt, isFatal, isPastWall, keyOf, nameOf } from "./history.js";

const DEATHS = {
  fell: ["has a pit", "The agent fell into it."],
  eaten: ["has a live Wumpus", "The agent was eaten there."],
  died: ["is where the agent died", "The game did not say of what."],
};

/**
 * What is known of a square: a `heading`, `proofs`, sentences of `doubts`, and perhaps `chances`.
 * `signs` are the squares whose percepts leave it in doubt.
 * A proof has `text`, `evidence`, the `step` that found it, and `derivations`.
 */
export function statementsAbout(trace, state, square, showOdds) {
  const name = nameOf(square);
  const bare = (verdict, ...doubts) => ({
    heading: `${name} ${verdict}`,
    proofs: [],
    doubts,
    signs: [],
  });
  if (isFatal(state, square)) return bare(...DEATHS[state.death]);
  if (isPastWall(state, square)) return bare("is outside the cave");
  const belief = beliefAt(state, square) ?? unrecorded(trace, state);
  if (!belief)
    return bare("was not asked about", "This recording does not say what is known of it.");
  const alive = aliveIn(state, belief);
  const settled = belief.safe || belief.pit === "yes" || alive === "yes";
  const odds = showOdds && !settled && oddsAt(state, square);
  const [width, height] = [state.width ?? state.extent[0], state.height ?? state.extent[1]];
  const found = belief.pit === "yes" || belief.wumpus === "yes";
  const unsure = !found && (square[0] > width || square[1] > height);
  const signs = signsOf(state, belief, square);
  return {
    heading: `${name} ${verdict(state, belief)}`,
    signs: settled ? [] : [...signs.breeze, ...signs.stench],
    proofs: [...new Set([...proofsOfVerdict(belief), ...belief.proofs])].map((place) =>
      proofOf(trace, state, place, belief.square, square),
    ),
    doubts: [
      ...doubts(belief, alive, signs),
      unsure && "It may lie past a wall that has not been found.",
      state.death && !settled && "This is what the agent knew before its last step.",
    ].filter(Boolean),
    chances: odds && chances(odds, belief.pit, alive),
  };
}

/**
 * A trace without regions omits far squares. They are surely undecided only while there is no sign of
 * a Wumpus, and room for it elsewhere. The agent is told how many Wumpuses there are.
 */
function unrecorded({ setting, steps }, state) {
  const signless = !state.sign && !(state.width && state.height);
  if (!signless || !steps[0].beliefs || !setting.cave?.wumpuses.length) return null;
  return { pit: "unknown", wumpus: "unknown", proofs: [] };
}

/** A proof about `proven`, said of `square`, which is that one or another of its region. */
function proofOf(trace, state, place, proven, square) {
  const { text, evidence, steps = [] } = trace.proofs[place];
  const moved = (other) => (keyOf(other) === keyOf(proven) ? square : other);
  const derivations = steps.map(([derivation, given]) => {
    // Along an arrow's path, the squares in front differ from one square to the next.
    const inLine = given.some((other) => other !== moved(other)) && isOnPath(state, proven);
    const squares = inLine ? given : given.map(moved);
    const lines = trace.derivations[derivation].map(([words, parents]) => {
      const lit = [];
      const fill = (_, blank) => nameOf(lit[lit.push(squares[blank] ?? [0, 0]) - 1]);
      const from = parents.length ? `From ${parents.map((n) => n + 1).join(" and ")}: ` : "";
      return { text: `${from}${words.replace(/\{(\d+)\}/g, fill)}.`, squares: lit };
    });
    const elsewhere = inLine && keyOf(proven) !== keyOf(square);
    return { lines, note: elsewhere && `For ${nameOf(proven)}, and likewise farther along:` };
  });
  const said = text.replaceAll(nameOf(proven), nameOf(square));
  return { text: said, evidence, step: state.provenAt[place], derivations };
}

const isOnPath = ({ regions }, square) =>
  regions?.some(({ belief, toward }) => toward && keyOf(belief.square) === keyOf(square));

/** The latest squares to be settled, `beliefs`, and the `proofs` of what is said of the first. */
export function newsAt(trace, state) {
  const news = (state.learned?.beliefs ?? []).filter(({ square }) => !isPastWall(state, square));
  // A later step may have added to what was then proven, as by killing a Wumpus.
  const stands = (belief) => {
    const now = state.beliefs.get(keyOf(belief.square));
    return belief.safe === now.safe && belief.alive === now.alive;
  };
  const beliefs = news.filter(stands).sort((a, b) => a.safe - b.safe); // a danger is the bigger news
  const proofs = beliefs.slice(0, 1).flatMap(proofsOfVerdict);
  return { beliefs, proofs: proofs.map((place) => trace.proofs[place].text) };
}

export function verdict(state, belief) {
  const alive = aliveIn(state, belief);
  const lair = belief.wumpus === "yes";
  if (belief.safe && lair) return "is safe: its Wumpus is dead";
  if (belief.safe) return belief.visited ? "is safe, and has been visited" : "is safe";
  const wumpus = { yes: state.kills ? "a live Wumpus" : "a Wumpus", no: "a dead Wumpus" }[alive];
  const found = [belief.pit === "yes" && "a pit", lair && (wumpus ?? "a Wumpus, alive or dead")];
  return found.some(Boolean) ? `has ${found.filter(Boolean).join(" and ")}` : "is still undecided";
}

/** Those of a belief's proofs that conclude its `verdict`. Any about a pit is listed first. */
function proofsOfVerdict({ safe, pit, wumpus, proofs }) {
  if (safe) return proofs;
  return [pit === "yes" && proofs[0], wumpus === "yes" && proofs.at(-1)].filter(Number.isInteger);
}

/** The squares around one on which a breeze, or a stench, was felt that it might explain. */
function signsOf({ sensed }, { safe, pit, wumpus }, [x, y]) {
  /** @type {[number, number][]} */
  const around = Object.values(HEADINGS).map(([dx, dy]) => [x + dx, y + dy]);
  const felt = (sign, verdict) =>
    around.filter((at) => !safe && verdict === "maybe" && sensed.get(keyOf(at))?.includes(sign));
  return { breeze: felt("breeze", pit), stench: felt("stench", wumpus) };
}

/** A sentence for each danger that is neither proven nor ruled out. */
function doubts({ safe, pit, wumpus }, alive, signs) {
  if (safe) return [];
  if (pit === "unknown" && wumpus === "unknown" && alive === "unknown")
    return ["Nothing so far proves a pit or a Wumpus here, and nothing rules them out."];
  const where = (sign) =>
    signs[sign].length ? ` at ${signs[sign].map(nameOf).join(" and ")}` : "";
  const doubt = (verdict, danger, sign) =>
    ({
      maybe: `A ${danger} here would explain a ${sign}${where(sign)}, but it is not proven.`,
      unknown: `A ${danger} here is neither proven nor ruled out.`,
    })[verdict];
  const dead = alive === "no";
  return [doubt(pit, "pit", "breeze"), doubt(wumpus, dead ? "dead Wumpus" : "Wumpus", "stench")];
}

function chances(odds, pit, alive) {
  const note = odds.exact ? "" : " These are estimates: there was too much to count exactly.";
  const [first, second] = [chanceOf(odds, "pit", pit), chanceOf(odds, "wumpus", alive)];
  return `Chance of a pit: ${first}. Of a live Wumpus: ${second}.${note}`;
}
