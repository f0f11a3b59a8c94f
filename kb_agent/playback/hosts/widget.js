// The player as a Jupyter widget. The whole trace is here, so moving about needs no kernel.

import { Player } from "../player/player.js";
import { hideStill } from "./still.js";

const EVENTS = ["change:_record", "change:_news", "change:step", "change:_options"];

/** A player that keeps up with the model of a Python `Playback`. `onread` hears of new steps. */
export function connect(model, el, onread = (_player) => {}) {
  // `_record` is the trace as it once was, and `_news` is all that has changed since.
  let record, news;
  const player = new Player(el, {
    options: model.get("_options"),
    onstep(step) {
      model.set("step", step);
      model.save_changes();
    },
    onoptions(options) {
      model.set("_options", options);
      model.save_changes();
    },
  });

  const hide = hideStill(model, el);

  function read() {
    const [old, step] = [player.trace, model.get("step")];
    const [changedFrom, watchingEnd] = [player.last, player.step === player.last];
    let trace = record === model.get("_record") ? old : JSON.parse(model.get("_record"));
    [record, news] = [model.get("_record"), model.get("_news")];
    const same = trace && old && trace.serial === old.serial;
    if (same) trace = Object.assign(old, trace); // the view holds the old object
    if (news) addNews(trace, JSON.parse(news));
    if (same) player.grew(changedFrom, step === player.step && watchingEnd ? Infinity : step);
    else player.load(trace, step);
    onread(player);
  }

  function update() {
    player.options = model.get("_options");
    if (record !== model.get("_record") || news !== model.get("_news")) read();
    else if (model.get("step") !== player.step) player.go(model.get("step"));
  }

  function close() {
    for (const event of EVENTS) model.off(event, update);
    hide.remove();
    player.close();
  }

  for (const event of EVENTS) model.on(event, update);
  update();
  return { player, close };
}

function addNews(trace, { firstStep, steps, firstProof, proofs, ...whole }) {
  trace.steps = trace.steps.slice(0, firstStep).concat(steps);
  trace.proofs = trace.proofs.slice(0, firstProof).concat(proofs);
  Object.assign(trace, {
    result: whole.result,
    extras: whole.extras,
    derivations: whole.derivations,
  });
}

export function render({ model, el }) {
  return connect(model, el).close;
}
