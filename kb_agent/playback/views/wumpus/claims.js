// What an agent itself believes, held against what can really be proven.

import { percent } from "./cells.js";
import { History, aliveIn, beliefAt, isPastWall, keyOf } from "./history.js";

const DANGERS = { pit: "pit", wumpus: "live Wumpus" };
const TOLERANCE = 0.01; // between the agent's chance and the true one

export const hasClaims = (trace) => trace.steps.some((step) => step.claims);

/** A square's cell as the agent itself sees it. */
export function claimedCell(square, state, showOdds) {
  const claim = state.claims.get(keyOf(square)) ?? {};
  const dangers = Object.keys(DANGERS);
  const icons = dangers.filter((danger) => claim[danger] === true);
  if (icons.length) return { fill: "bad-soft", icons };
  if (state.sensed.has(keyOf(square))) return { fill: "floor" };
  if (claim.safe) return { fill: "good-soft", icons: ["safe"] };
  const chances = dangers.filter((danger) => typeof claim[danger] === "number" && claim[danger]);
  const guess = (icon, chance) => [icon, showOdds ? asGiven(chance) : "?"];
  if (chances.length) return { fill: "gold-soft", guesses: chances.map((d) => guess(d, claim[d])) };
  if (claim.risk == null) return null;
  return { fill: "gold-soft", guesses: [guess("dead-agent", claim.risk)] };
}

/** What the agent says of a square, in words; or null if it says nothing. */
export function claimInWords(claim = {}, showOdds = true) {
  const said = Object.entries(DANGERS).map(([danger, name]) => {
    const value = claim[danger];
    if (typeof value === "boolean") return `it has ${value ? "a" : "no"} ${name}`;
    return value != null && showOdds && `the chance of a ${name} is ${asGiven(value)}`;
  });
  const safe = claim.safe != null && (claim.safe ? "it is safe" : "it is not proven safe");
  const risk = claim.risk != null && showOdds && `the risk is ${asGiven(claim.risk)}`;
  const parts = [safe, ...said, risk].filter(Boolean);
  return parts.length ? `Your agent says that ${parts.join(", and that ")}.` : null;
}

/** How a claim differs from the truth, as {square, kind, words}; or null if it does not. */
export function mistakeIn(state, claim) {
  const { square } = claim;
  const belief = beliefAt(state, square);
  // At the last step the agent was not asked again.
  const stale = !state.step.action && !state.step.claims;
  if (!belief || stale || isPastWall(state, square)) return null;
  const mistake = (kind, words) => ({ square, kind, words });
  if (claim.safe && !belief.safe) return mistake("wrong", "Nothing proves that it is safe.");
  const verdicts = { pit: belief.pit, wumpus: aliveIn(state, belief) };
  const odds = state.odds.get(keyOf(square));
  const walled = Boolean(state.width && state.height); // or else our odds rest on a guess at the size
  const truths = {};
  for (const [danger, name] of Object.entries(DANGERS)) {
    const [said, proven] = [claim[danger], { yes: true, no: false }[verdicts[danger]]];
    if (typeof said === "boolean" && said !== proven)
      return mistake("wrong", `Nothing proves that it has ${said ? "a" : "no"} ${name}.`);
    truths[danger] = proven == null ? walled && odds?.exact && odds[danger] : Number(proven);
  }
  const known = (chance) => typeof chance === "number";
  if (known(truths.pit) && known(truths.wumpus))
    truths.risk = 1 - (1 - truths.pit) * (1 - truths.wumpus);
  for (const [what, truth] of Object.entries(truths)) {
    if (known(claim[what]) && known(truth) && Math.abs(claim[what] - truth) > TOLERANCE) {
      const name = what === "risk" ? "The risk" : `The chance of a ${DANGERS[what]}`;
      return mistake("wrong", `${name} is really ${percent(truth)}.`);
    }
  }
  const missed = claim.safe === false && belief.safe;
  return missed ? mistake("missed", "It can be proven safe.") : null;
}

export function mistakesIn(state) {
  return [...state.claims.values()].flatMap((claim) => mistakeIn(state, claim) ?? []);
}

/** The steps at which a mistake begins, each with the square of its worst one. */
export function firstMistakes(trace) {
  const [history, found] = [new History(trace), new Map()];
  const name = ({ square, kind }) => `${square} ${kind}`;
  let before = new Set();
  trace.steps.forEach((_, number) => {
    const now = mistakesIn(history.at(number));
    const fresh = now.filter((mistake) => !before.has(name(mistake)));
    const worst = fresh.find((mistake) => mistake.kind === "wrong") ?? fresh[0];
    if (worst) found.set(number, worst.square);
    before = new Set(now.map(name));
  });
  return found;
}

/** The agent's own figure, which may well be no chance at all. */
const asGiven = (chance) =>
  chance >= 0 && chance <= 1 ? percent(chance) : `${Math.round(chance * 100)}%`;
