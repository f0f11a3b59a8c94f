// A trace stores what changed at each step. This adds the changes up to the state at any step.

/** A square as one number, to be a key in a Map or Set. */
export const keyOf = ([x, y]) => x * 2048 + y;

/** A square as the textbook writes it. */
export const nameOf = (square) => `(${square[0]},${square[1]})`;

export const HEADINGS = { east: [1, 0], north: [0, 1], west: [-1, 0], south: [0, -1] };

/** Whether a run was recorded with its proofs. A tournament's replays are not. */
export const hasProofs = ({ steps }) => Boolean(steps[0].beliefs);

export class History {
  #state;

  constructor(trace) {
    this.trace = trace;
  }

  /** The state at a step. It is only good until the next call. */
  at(number) {
    if (!this.#state || number < this.#state.number) this.#state = begin(this.trace);
    const state = this.#state;
    while (state.number < number) advance(state, this.trace);
    return state;
  }

  /** Forget the steps from `number` on, which have changed. */
  forget(number) {
    if (this.#state?.number >= number) this.#state = undefined;
  }
}

function begin({ setting }) {
  return {
    number: -1,
    step: null,
    beliefs: new Map(),
    regions: null, // a trace need not have any
    provenAt: [], // the step at which each proof was first cited
    claims: new Map(), // what the agent itself says, if it was asked
    places: null, // where it may be, if it is lost
    death: null, // "fell", "eaten" or "died", once it has
    kills: 0, // how many screams it has heard
    sign: false, // whether it has smelled a Wumpus, or shot at one
    reach: [1, 1], // the farthest column and row of which it has anything to show
    extent: [1, 1], // and that it has stood in
    sensed: new Map(), // what was perceived on each square that the agent has stood on
    odds: new Map(),
    killed: new Set(), // this is the true cave's secret
    trail: [],
    width: null, // until the agent knows it
    height: null,
    arrows: setting.cave?.arrows ?? null,
    hasGold: false,
    learned: null, // the last step that proved something new, and those beliefs
    weighed: null, // the last step that weighed options, and those options
  };
}

function advance(state, { steps, result }) {
  const number = state.number + 1;
  const step = steps[number];
  Object.assign(state, { number, step });
  const here = keyOf(step.square);
  if (number === steps.length - 1 && result && !step.action) state.death = deathIn(result);
  if (!state.death) state.sensed.set(here, step.percept);
  if (number === 0 || keyOf(state.trail.at(-1)) !== here) state.trail.push(step.square);
  if (step.percept.includes("scream")) state.kills += 1;
  state.sign ||= step.percept.includes("stench") || steps[number - 1]?.action === "shoot";
  stretch(state.extent, step.square);
  makeRoom(state.reach, step);
  const news = [];
  for (const belief of step.beliefs ?? []) {
    const before = state.beliefs.get(keyOf(belief.square));
    if (isNews(belief, before)) news.push(belief);
    state.beliefs.set(keyOf(belief.square), belief);
    noteProofs(state, belief);
  }
  for (const { belief } of step.regions ?? []) noteProofs(state, belief);
  for (const claim of step.claims ?? []) state.claims.set(keyOf(claim.square), claim);
  state.regions = step.regions ?? state.regions;
  state.places = step.places ?? state.places;
  if (news.length) state.learned = { number, beliefs: news };
  if (step.options?.length) state.weighed = { number, options: step.options };
  if (step.odds) state.odds = new Map(step.odds.map((odds) => [keyOf(odds.square), odds]));
  for (const square of step.killed ?? []) state.killed.add(keyOf(square));

  state.width = step.width ?? state.width;
  state.height = step.height ?? state.height;
  state.arrows = step.arrows ?? state.arrows;
  state.hasGold = step.has_gold ?? state.hasGold;
}

const deathIn = ({ outcome }) => /\b(fell|eaten|died)\b/.exec(outcome)?.[1] ?? null;

function noteProofs({ provenAt, number }, { proofs }) {
  for (const proof of proofs) provenAt[proof] ??= number;
}

/** Move a far corner outward, to take in all that a step shows on the agent's map. */
export function makeRoom(corner, step) {
  stretch(corner, step.square);
  if (step.width || step.height) stretch(corner, [step.width ?? 1, step.height ?? 1]);
  for (const { square, safe, pit, wumpus } of step.beliefs ?? [])
    if (safe || isShown(pit) || isShown(wumpus)) stretch(corner, square);
}

const isShown = (verdict) => verdict === "yes" || verdict === "maybe";

/** Move a far corner outward, if need be, to take in a square. */
function stretch(corner, [x, y]) {
  if (x > corner[0]) corner[0] = x;
  if (y > corner[1]) corner[1] = y;
}

/** The belief about a square: its own, or else its region's. Null if the trace has none. */
export function beliefAt(state, square) {
  const covers = ({ belief, toward }) => {
    if (!toward) return true;
    const [[dx, dy], [x, y]] = [HEADINGS[toward], square.map((n, axis) => n - belief.square[axis])];
    return x * dy === y * dx && x * dx + y * dy >= 0;
  };
  return state.beliefs.get(keyOf(square)) ?? state.regions?.find(covers)?.belief ?? null;
}

/** The verdict on a live Wumpus. A trace without regions has none, so a scream leaves it in doubt. */
export function aliveIn(state, { safe, wumpus, alive }) {
  if (safe) return "no";
  return alive ?? (wumpus === "yes" && state.kills && !state.regions ? "maybe" : wumpus);
}

/** Whether the agent has just died on a square. */
export const isFatal = (state, square) =>
  Boolean(state.death) && keyOf(square) === keyOf(state.step.square);

/** Whether a belief settles that a square not yet entered is safe, or that it holds a danger. */
function isNews(belief, before) {
  const found = (danger) => belief[danger] === "yes" && before?.[danger] !== "yes";
  return found("pit") || found("wumpus") || (belief.safe && !before?.safe && !belief.visited);
}

/** Whether the agent knows that a square lies outside the cave. */
export function isPastWall(state, [x, y]) {
  return x < 1 || y < 1 || x > (state.width ?? Infinity) || y > (state.height ?? Infinity);
}
