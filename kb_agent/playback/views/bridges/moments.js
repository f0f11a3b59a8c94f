// A trace stores what changed at each turn. This adds the changes up to the whole state at each.

/** What a turn was spent on. */
export const activityOf = ({ action }) =>
  action === "think" ? "thinking" : action === "wait" ? "waiting" : action && "moving";

/**
 * One moment a turn. `shown` is the plan to show: {number, steps, links, done, broken}. A new plan
 * counts only once the thinking for it is over, so until then the one that broke stays on show.
 */
export function momentsOf({ steps, result }) {
  /** @type {Record<string, any>} */
  let now = { down: [], keys: [], opened: [], plans: 0, shown: null, lastBreak: null };
  let latest;
  return steps.map((step, turn) => {
    const { down = now.down, keys = now.keys, opened = now.opened } = step;
    now = { ...now, step, turn, down, keys, opened };
    if (step.broke) {
      now.shown = { ...latest, broken: step.broke };
      now.lastBreak = { turn, reason: step.reason };
      latest = null;
    }
    if (step.plan) latest = { ...step.plan, number: ++now.plans, done: 0, broken: null };
    if (latest && "done" in step) latest = { ...latest, done: step.done };
    // A crossing may end on the exit, and then the last step takes no turn of its own.
    const escaped = turn === steps.length - 1 && result?.outcome === "escaped";
    if (latest && escaped) latest = { ...latest, done: latest.steps.length };
    const inForce = now.shown && !now.shown.broken;
    if (latest && (inForce || step.action !== "think")) now.shown = latest;
    return now;
  });
}

/** The bridge that a link needs down, if it is such a link. */
export const bridgeOf = (link) => /^\(down (.*)\)$/.exec(link.fact)?.[1];
