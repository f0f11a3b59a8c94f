// The squares along which a plan leads, as far as the next key: the whole plan would be a tangle.

/** A function from a turn to the planned squares, beginning with the agent's own. */
export function createRouter({ rows }, moments) {
  const symbol = ([x, y]) => rows[rows.length - y]?.[x - 1] ?? "#";
  const isGate = (square) => /[=A-Z]/.test(symbol(square));
  const isGround = (square) => /[^#~=A-Z]/.test(symbol(square));
  const found = new Map();

  function leg(from, to, passable) {
    const key = String([from, to, passable === isGate]);
    if (!found.has(key)) found.set(key, shortest(from, to, passable));
    return found.get(key);
  }

  return (turn) => {
    const { shown } = moments[turn];
    const key = shown.steps.findIndex((s, n) => n >= shown.done && s.step.startsWith("(pick-up"));
    const end = key < 0 ? shown.steps.length : key + 1;
    // Of the many shortest ways, the agent's own is known for as long as it keeps to this plan.
    const route = [moments[turn].step.square];
    let { done } = shown;
    for (let n = turn + 1; done < end && n < moments.length; n++) {
      const before = moments[n - 1].shown;
      if (before.broken || before.number !== shown.number) break;
      if (String(moments[n].step.square) !== String(route.at(-1)))
        route.push(moments[n].step.square);
      if (moments[n].shown.number === shown.number) done = moments[n].shown.done;
    }
    for (const { squares, way } of shown.steps.slice(done, end)) {
      const [place, beyond] = squares;
      const here = String(route.at(-1));
      if (way) {
        route.push(...way.slice(way.findIndex((square) => String(square) === here) + 1));
      } else if (place && here !== String(beyond)) {
        if (!beyond || !isGate(route.at(-1))) route.push(...leg(route.at(-1), place, isGround));
        if (beyond) route.push(...leg(route.at(-1), beyond, isGate));
      }
    }
    return route;
  };
}

/** Breadth-first search. The way leaves out `from`, and is empty if there is none. */
function shortest(from, to, passable) {
  const cameFrom = new Map([[String(from), null]]);
  const queue = [from];
  for (const square of queue) {
    if (String(square) === String(to)) {
      const way = [];
      for (let at = square; at !== from; at = cameFrom.get(String(at))) way.unshift(at);
      return way;
    }
    const [x, y] = square;
    for (const next of [
      [x + 1, y],
      [x, y + 1],
      [x - 1, y],
      [x, y - 1],
    ]) {
      if (cameFrom.has(String(next)) || !(passable(next) || String(next) === String(to))) continue;
      cameFrom.set(String(next), square);
      queue.push(next);
    }
  }
  return [];
}
