// The view of a run in the Wumpus World: it lays out the panels and keeps the viewer's choices.

import { html, jumpButton, toggle } from "../player/dom.js";
import { createTreePanel } from "../player/tree.js";
import { KEY_HEADINGS } from "./wumpus/board.js";
import { firstMistakes, hasClaims } from "./wumpus/claims.js";
import { History, hasProofs, keyOf } from "./wumpus/history.js";
import { CLOSE_UP, createMaps } from "./wumpus/maps.js";
import { createOptionsPanel } from "./wumpus/options.js";
import { isLost, squareOnShow } from "./wumpus/places.js";
import { createProofPanel } from "./wumpus/proof.js";
import { drawStatus } from "./wumpus/status.js";

export function createView(trace, player) {
  const { cave, tree } = trace.setting;
  const choices = {
    showCave: Boolean(cave) && !player.options.hideCave,
    showOdds: !player.options.hideOdds,
    zoomed: false,
    selected: player.options.square ?? null,
  };
  const choose = (changes) => {
    Object.assign(choices, changes);
    if ("showCave" in changes) player.remember({ hideCave: !choices.showCave });
    if ("showOdds" in changes) player.remember({ hideOdds: !choices.showOdds });
    player.redraw();
  };
  const isSelected = (square) => choices.selected && keyOf(square) === keyOf(choices.selected);
  const select = (square) => {
    player.focus();
    choose({ selected: isSelected(square) ? null : square });
  };

  const history = new History(trace);
  const status = html("div", { class: "status" });
  const maps = createMaps(trace, select);
  const behavior = createTreePanel(tree);
  const proof = createProofPanel(trace, select, () => player.redraw());
  proof.element.hidden = !(hasProofs(trace) || hasClaims(trace) || isLost(trace));
  const options = createOptionsPanel(trace, player, select);
  const main = html(
    "div",
    { class: "main" },
    html("div", { class: "maps" }, maps.panels),
    html("div", { class: "notes" }, proof.element, options.element),
  );
  const element = html(
    "div",
    { class: "wumpus" },
    status,
    html("div", { class: "scene" }, main, proof.stepsPanel, behavior.element),
  );

  const switches = Object.fromEntries(
    Object.entries({
      zoomed: "Zoom in",
      showOdds: "Show odds",
      showCave: "Show the true cave",
    }).map(([name, label]) => [name, toggle(label, choices[name], (on) => choose({ [name]: on }))]),
  );

  const mistakes = hasClaims(trace) ? firstMistakes(trace) : null;
  const nextMistake = mistakes && jumpButton("Next mistake", player, (n) => mistakes.has(n));
  nextMistake?.element.addEventListener("click", () =>
    choose({ selected: mistakes?.get(player.step) }),
  );

  /** Offer only the switches that would change something. */
  function offerSwitches() {
    switches.showCave.element.hidden = !cave;
    switches.showOdds.element.hidden = !trace.steps.some(
      (step) => step.odds?.length || step.options?.length || step.claims,
    );
  }

  function show(number) {
    const state = history.at(number);
    drawStatus(
      status,
      state,
      number === trace.steps.length - 1 ? trace.result : null,
      choices.showOdds,
    );
    maps.show(state, choices, proof.show(state, choices.selected, choices.showOdds));
    behavior.element.hidden = !tree.length || !proof.stepsPanel.hidden;
    behavior.show(state.step.tick);
    options.show(state, choices.showOdds);
    element.classList.toggle("one-map", !choices.showCave && !mistakes);
    const small = Math.max(...maps.extent(state, choices.showCave)) <= CLOSE_UP + 1;
    if (switches.zoomed.element.hidden !== small) switches.zoomed.element.hidden = small;
    nextMistake?.show();
  }

  function grow(from) {
    // A game that was played blind, or watched live, ends by showing what was really there.
    if (trace.result && cave) choices.showCave = switches.showCave.box.checked = true;
    history.forget(from);
    maps.grow(from);
    offerSwitches();
  }

  function moveSelection(heading) {
    const state = history.at(player.step);
    const from = choices.selected ?? squareOnShow(state, choices.showCave);
    const most = maps.extent(state, choices.showCave);
    choose({
      selected: from.map((n, axis) => Math.max(1, Math.min(most[axis], n + heading[axis]))),
    });
  }

  const flip = (name) => () => switches[name].element.hidden || switches[name].box.click();
  const keys = {
    h: flip("showCave"),
    o: flip("showOdds"),
    z: flip("zoomed"),
    Escape: () => choose({ selected: null }),
  };
  for (const [key, heading] of Object.entries(KEY_HEADINGS))
    keys[`Shift+${key}`] = () => moveSelection(heading);

  offerSwitches();
  const tools = [
    html("span", { class: "muted agent-name" }, trace.setting.agent),
    nextMistake?.element,
    Object.values(switches).map((each) => each.element),
  ];
  // A cave's name may tell its size, or the seed from which it can be drawn again.
  const title = () => (cave && !choices.showCave ? "A hidden cave" : trace.title);
  return { element, tools, keys, title, show, grow };
}
