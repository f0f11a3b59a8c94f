// The view of a run in a dungeon: the dynamic world's map and plan, with the cave's proofs.

import { badge, html, jumpButton, refill, stat, toggle } from "../player/dom.js";
import { createTreePanel } from "../player/tree.js";
import { createMaps } from "./dungeon/maps.js";
import { dungeonMoments } from "./dungeon/moments.js";
import { createLinkedPlan, createSquarePanel } from "./dungeon/panels.js";
import { KEY_HEADINGS } from "./wumpus/board.js";
import { firstMistakes, hasClaims } from "./wumpus/claims.js";
import { History, beliefAt, keyOf } from "./wumpus/history.js";

const CLOSE_UP = [25, 15]; // the squares on show when zoomed in

export function createView(trace, player) {
  const { rows, tree } = trace.setting;
  const size = [rows[0].length, rows.length];
  const isLarge = size.some((side, axis) => side > 1.4 * CLOSE_UP[axis]);
  const choices = {
    showTruth: !player.options.hideCave,
    zoomed: isLarge,
    showAreas: false,
    selected: player.options.square ?? null,
  };
  function choose(changes) {
    Object.assign(choices, changes);
    if ("showTruth" in changes) player.remember({ hideCave: !choices.showTruth });
    player.redraw();
  }
  function select(square) {
    player.focus();
    const again = choices.selected && keyOf(square) === keyOf(choices.selected);
    choose({ selected: again ? null : square });
  }
  function showCause({ turn, square }) {
    choices.selected = square;
    player.focus();
    player.go(turn);
  }

  const moments = dungeonMoments(trace);
  const history = new History(trace);
  const status = html("div", { class: "status" });
  const maps = createMaps(trace, moments, select);
  const plan = createLinkedPlan(showCause);
  const proof = createSquarePanel(trace, select, () => player.redraw());
  const behavior = createTreePanel(tree, { follow: true });
  const side = html("div", { class: "side" }, proof.stepsPanel, behavior.element);
  // The map of an agent's own beliefs takes the place of the plan.
  const mistakes = hasClaims(trace) ? firstMistakes(trace) : null;
  const fourth = [!mistakes && plan.element, proof.element];
  const quarters = html(
    "div",
    { class: mistakes ? "quarters even" : "quarters" },
    maps.panels,
    fourth,
  );
  const element = html(
    "div",
    { class: "dungeon" },
    status,
    html("div", { class: "hall" }, quarters, side),
  );

  const failure = mistakes
    ? jumpButton("Next mistake", player, (turn) => mistakes.has(turn))
    : jumpButton("Next failure", player, (turn) => trace.steps[turn].broke);
  if (mistakes)
    failure.element.addEventListener("click", () =>
      choose({ selected: mistakes.get(player.step) }),
    );
  const truth = toggle("Show the true dungeon", choices.showTruth, (on) =>
    choose({ showTruth: on }),
  );
  const zoom = toggle("Zoom in", choices.zoomed, (on) => choose({ zoomed: on }));
  zoom.element.hidden = !isLarge;

  const areas = toggle("Show the areas", false, (on) => choose({ showAreas: on }));
  areas.element.hidden = !trace.steps.some((step) => step.areas);

  function show(turn) {
    const [moment, state] = [moments[turn], history.at(turn)];
    // Until a square is clicked, the one that the agent's reason blames is explained.
    const blamed = moment.step.cause?.square ?? moment.step.about;
    const square = choices.selected ?? (blamed && !beliefAt(state, blamed)?.safe ? blamed : null);
    const evidence = proof.show(state, square);
    drawStatus(status, moment, state);
    maps.show(moment, state, { ...choices, square, evidence, closeUp: choices.zoomed && CLOSE_UP });
    plan.show(moment);
    behavior.element.hidden = !tree.length || !proof.stepsPanel.hidden;
    side.hidden = behavior.element.hidden && proof.stepsPanel.hidden;
    behavior.show(moment.step.tick);
    quarters.classList.toggle("blind", !choices.showTruth);
    failure.show();
  }

  const keys = {
    n: () => failure.element.click(),
    h: () => truth.box.click(),
    a: () => areas.box.click(),
    z: () => isLarge && zoom.box.click(),
    Escape: () => choose({ selected: null }),
  };
  for (const [key, heading] of Object.entries(KEY_HEADINGS))
    keys[`Shift+${key}`] = () => {
      const from = choices.selected ?? trace.steps[player.step].square;
      choose({
        selected: from.map((n, axis) => Math.max(1, Math.min(size[axis], n + heading[axis]))),
      });
    };
  const tools = [failure, zoom, areas, truth].map((each) => each.element);
  return { element, tools, keys, show };
}

function drawStatus(element, { step, turn, keys }, { arrows }) {
  const sense = (name, words = name) => html("span", { class: "sense" }, badge(name), words);
  const or = (things) => (things.length ? things : html("span", { class: "muted" }, "nothing"));
  const held = [
    arrows > 0 && sense("arrow", arrows > 1 ? `${arrows} arrows` : "arrow"),
    keys.length > 0 && html("span", { class: "sense" }, `key ${keys.join(" ")}`),
  ];
  refill(
    element,
    stat("Turn", String(turn)),
    stat("Percept", or(step.percept.map((name) => sense(name)))),
    step.action
      ? stat(
          "Action",
          html("strong", {}, step.action),
          html("span", { class: "reason" }, step.reason),
        )
      : stat("Outcome", html("strong", {}, step.reason)),
    stat("Holds", or(held.filter(Boolean))),
  );
}
