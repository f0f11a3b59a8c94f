// The panel that says what is known of a square, and why.

import { bringIntoSight, button, html, panel, refill } from "../../player/dom.js";
import { claimInWords, mistakeIn } from "./claims.js";
import { keyOf, nameOf } from "./history.js";
import { isLost, placesInWords } from "./places.js";
import { newsAt, statementsAbout, verdict } from "./statements.js";
import { withoutOdds } from "./status.js";

const MOST_NEWS = 3;

/**
 * `show(state, square, showOdds)` explains a square, or else the latest news, and returns the
 * squares to light. `redraw` is called when those change. `stepsPanel` may be moved elsewhere.
 */
export function createProofPanel(trace, select, redraw = () => {}) {
  const body = html("div", { class: "proofs" });
  const list = html("div", { class: "derivations" });
  const stepsPanel = panel("Steps of the proof", list);
  const element = panel("Proof", body, stepsPanel);
  stepsPanel.classList.add("proof-steps");
  element.classList.add("proof");
  let open = false; // whether the steps are on show
  let shown, evidence, lit; // what the panel holds, its evidence, and the chosen step's squares

  function explain(state, square, showOdds) {
    const said = statementsAbout(trace, state, square, showOdds);
    const own = ownView(state, square, showOdds);
    // The panel is left alone while it says the same, so that its steps keep the focus.
    const signature = JSON.stringify([said, own]);
    if (signature === shown) return lit ?? evidence;
    const proving = said.proofs.flatMap((proof) => proof.evidence);
    // Of an undecided square, what matters is the percept that leaves it so.
    [shown, evidence, lit] = [signature, said.signs.length ? said.signs : proving, null];
    const when = (step) => html("span", { class: "muted" }, ` (proven at step ${step})`);
    refill(
      body,
      html("h3", {}, said.heading),
      said.proofs.map(({ text, step }) => html("p", {}, html("span", {}, text), when(step))),
      said.doubts.map((doubt) => html("p", { class: "muted" }, doubt)),
      said.chances && html("p", {}, said.chances),
      own.map(([words, style]) => html("p", { class: style }, words)),
      steps(said.proofs.flatMap((proof) => proof.derivations)),
    );
    return evidence;
  }

  /** A button that shows the steps, and the steps. Each lights its squares when it is chosen. */
  function steps(derivations) {
    stepsPanel.hidden = true;
    if (!derivations.length) return null;
    const distinct = new Map(derivations.map((each) => [JSON.stringify(each), each]));
    const light = (line, squares) => {
      if (line?.hasAttribute("aria-current")) return;
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      line?.setAttribute("aria-current", "step");
      lit = squares;
      redraw();
    };
    const item = ({ text, squares }) => {
      const choose = () => light(line, squares);
      const line = button(text, choose, { class: "link", onfocus: choose, onpointermove: choose });
      return html("li", {}, line);
    };
    const numbered = ({ lines, note }) => [
      note && html("p", {}, note),
      html("ol", {}, lines.map(item)),
    ];
    refill(list, [...distinct.values()].map(numbered));
    const flip = () => {
      set(!open);
      light(null, null);
      if (open) bringIntoSight(stepsPanel);
    };
    const toggle = button("", flip, { class: "chip" });
    function set(opened) {
      open = opened;
      stepsPanel.hidden = !open;
      toggle.textContent = open ? "Hide the steps" : "Show the steps";
      toggle.setAttribute("aria-expanded", open);
    }
    set(open);
    return toggle;
  }

  function report(state) {
    const { beliefs: fresh, proofs } = newsAt(trace, state);
    const { number } = state.learned ?? {};
    const when = number === state.number ? "Just proven:" : `Proven at step ${number}:`;
    const links = fresh.slice(0, MOST_NEWS).map((belief) =>
      button(`${nameOf(belief.square)} ${verdict(state, belief)}`, () => select(belief.square), {
        class: "chip",
      }),
    );
    const more = fresh.length > MOST_NEWS && `and ${fresh.length - MOST_NEWS} more`;
    refill(
      body,
      fresh.length > 0 && html("div", { class: "row" }, when, links, more),
      proofs.map((text) => html("p", {}, text)),
      html("p", { class: "muted" }, "Click any square for its proof and evidence."),
    );
  }

  function show(state, square, showOdds) {
    if (square && !isLost(trace)) return explain(state, square, showOdds);
    shown = null;
    stepsPanel.hidden = true;
    if (isLost(trace)) {
      const [heading, ...sentences] = placesInWords(state, square);
      refill(
        body,
        html("h3", {}, heading),
        sentences.map((words) => html("p", {}, words)),
      );
    } else report(state);
    return [];
  }

  return { element, stepsPanel, show };
}

/** What the agent itself says of a square and why, and what is wrong with that; with styles. */
function ownView(state, square, showOdds) {
  const claim = state.claims.get(keyOf(square));
  if (!claim) return [];
  const plain = (words) => words && (showOdds ? words : withoutOdds(words));
  return [
    [claimInWords(claim, showOdds), "claim"],
    [claim.reason && `Its reason: ${plain(claim.reason)}`, "claim"],
    [plain(mistakeIn(state, claim)?.words), "verdict"],
  ].filter(([words]) => words);
}
