// The plan and the proof, as the two worlds show them, and what leads from the one to the other.

import { button, html, refill } from "../../player/dom.js";
import { createPlanPanel } from "../bridges/plan.js";
import { keyOf, nameOf } from "../wumpus/history.js";
import { createProofPanel } from "../wumpus/proof.js";
import { inWords, said } from "./links.js";

const ALWAYS_SHOWN = /^\((has|opened|down) /; // every step also has a link for where it is done
/** @type {[RegExp, string, string][]} */
const BUILT = [
  [/#/, "is a wall", "It cannot be entered, and it stops an arrow."],
  [/~/, "is water", "It cannot be entered."],
  [/./, "is safe", "It is not plain floor, and a hazard lies only on plain floor."],
];

/** A broken link is a button, which calls `showCause` with the turn and the square to blame. */
export function createLinkedPlan(showCause) {
  const plan = createPlanPanel((fact, producer) => `${inWords(fact)} · from ${producer}`);

  function show(moment) {
    const { shown, lastBreak } = moment;
    const links = shown?.links.map((link, place) =>
      ALWAYS_SHOWN.test(link.fact) || shown.broken?.includes(place)
        ? link
        : { ...link, consumer: null },
    );
    const steps = shown?.steps.map((step) => ({ ...step, text: said(step.text) }));
    plan.show({ ...moment, shown: shown && { ...shown, steps, links } });
    if (!lastBreak?.square) return;
    const follow = () => showCause(lastBreak);
    const title = `Show the proof about ${nameOf(lastBreak.square)}`;
    for (const link of plan.element.querySelectorAll(".link.broken"))
      link.replaceWith(button([...link.childNodes], follow, { class: "link broken", title }));
    plan.element
      .querySelector(".note")
      .append(" ", button("Why?", follow, { class: "chip", title }));
  }

  return { element: plan.element, show };
}

/** The cave's proof panel, which here also speaks for the squares that the floor plan settles. */
export function createSquarePanel(trace, select, redraw) {
  const { rows } = trace.setting;
  const proof = createProofPanel(trace, select, redraw);

  function show(state, square) {
    const known = { ...state, width: rows[0].length, height: rows.length };
    const symbol = square && rows[rows.length - square[1]]?.[square[0] - 1];
    if (!symbol || symbol === "." || state.beliefs.has(keyOf(square)))
      return proof.show(known, square, false);
    proof.show(known, null, false);
    const [[, verdict, reason]] = BUILT.filter(([pattern]) => pattern.test(symbol));
    const heading = html("h3", {}, `${nameOf(square)} ${verdict}`);
    refill(proof.element.querySelector(".proofs"), heading, html("p", {}, reason));
    return [];
  }

  return { ...proof, show };
}
