// The plan's steps in order, each with the causal links that lead into it.

import { html, panel, refill } from "../../player/dom.js";
import { bridgeOf } from "./moments.js";

/** `say(fact, producer)` is how a link is written. */
export function createPlanPanel(say = (fact, producer) => `${fact} from ${producer}`) {
  const note = html("p", { class: "note" });
  const list = html("ol", { class: "steps", tabindex: 0, "aria-label": "Steps" });
  const element = panel("Plan", note, html("div", { class: "window" }, list));
  element.classList.add("plan");

  function show(moment) {
    const { shown } = moment;
    note.textContent = describe(moment);
    note.classList.toggle("bad", Boolean(shown?.broken));
    refill(
      list,
      shown?.steps.map((step, place) => drawStep(step, place, moment, say)),
    );
    const focus = list.querySelector("li:has(.broken)") ?? list.querySelector("[aria-current]");
    if (focus) list.scrollTop = focus.offsetTop - list.clientHeight / 3;
  }

  return { element, show };
}

function describe({ shown, lastBreak }) {
  if (!shown) return "No plan yet.";
  const failure = lastBreak && `failed at turn ${lastBreak.turn}: ${lastBreak.reason}.`;
  if (shown.broken) return `Plan ${shown.number} ${failure}`;
  const progress = `Plan ${shown.number}: ${shown.done} of ${shown.steps.length} steps done.`;
  return failure ? `${progress} The last ${failure}` : progress;
}

function drawStep({ text, step }, place, { shown, down }, say) {
  const links = shown.links.map((link, number) => {
    const broken = shown.broken?.includes(number);
    // Each step needs the agent to be in its area. Those links would crowd out the others.
    if (link.consumer !== place || (link.fact.startsWith("(in ") && !broken)) return null;
    const untrue = place >= shown.done && bridgeOf(link) && !down.includes(bridgeOf(link));
    const from = link.producer === null ? "Start" : `step ${link.producer + 1}`;
    const state = broken ? "broken" : untrue ? "untrue" : "";
    const remark = broken ? " ✗ broke" : untrue ? " · up now" : "";
    const words = say(link.fact, from);
    return html(
      "span",
      { class: `link ${state}`, title: link.fact },
      words,
      remark && html("b", {}, remark),
    );
  });
  const attributes = {
    class: place < shown.done && "done",
    "aria-current": place === shown.done && "step",
    title: step,
  };
  return html("li", attributes, html("span", { class: "words" }, text), links);
}
