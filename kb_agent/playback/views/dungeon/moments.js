// The dynamic world's moments, with the way ahead and the cause of the last broken plan.

import { momentsOf } from "../bridges/moments.js";

/** Each moment gains `areas` and `way`, from the agent's square on. Its `lastBreak` gains a `square`. */
export function dungeonMoments(trace) {
  let way = [];
  let areas = [];
  let lastBreak;
  return momentsOf(trace).map((moment) => {
    const { step, turn } = moment;
    if (step.cause) lastBreak = { turn, reason: step.cause.text, square: step.cause.square };
    way = step.action ? (step.way ?? way) : [];
    areas = step.areas ?? areas;
    const place = way.findIndex((square) => String(square) === String(step.square));
    if (place > 0) way = way.slice(place);
    return {
      ...moment,
      areas,
      lastBreak: lastBreak ?? moment.lastBreak,
      way: place < 0 ? [] : way,
    };
  });
}
