// The clauses of a resolution problem. Two clicks make a step, and the proof grows as a tree.

import { button, html, panel, refill } from "../../player/dom.js";
import { drawing, printed, spoken, withArrowKeys } from "./parts.js";

export function createResolution(click) {
  const list = withArrowKeys(
    html("div", { class: "clauses", role: "group", "aria-label": "Clauses" }),
  );
  const help = html("p", { class: "muted" });
  const tree = html("div");
  const below = panel("Your proof", tree);
  let state, chosen;

  function choose(number) {
    if (chosen && chosen !== number) click([chosen, number]);
    chosen = chosen ? undefined : number;
    showChoice();
  }

  function showChoice() {
    for (const [place, each] of [...list.children].entries())
      each.setAttribute("aria-pressed", place + 1 === chosen);
    const done = state.clauses.some(({ literals }) => !literals.length);
    const next = done
      ? "You have the empty clause. Press Check."
      : "Click two clauses to resolve them.";
    help.textContent = chosen ? `Now click the clause to resolve with ${chosen}.` : next;
  }

  function drawClause({ literals, parents }, place) {
    const number = place + 1;
    const parts = [
      html("span", { class: "number" }, spoken("Clause "), number, spoken(": ")),
      html(
        "span",
        { class: "literals" },
        literals.map(printed).join(" ∨ ") || ["□", spoken("empty")],
      ),
      parents && html("span", { class: "parents" }, ` from ${parents.join(", ")}`),
    ];
    return button(parts, () => choose(number), {
      class: parents ? "clause derived" : "clause",
      "data-key": number,
    });
  }

  function show(newState) {
    state = newState;
    if (chosen > state.clauses.length) chosen = undefined;
    refill(list, state.clauses.map(drawClause));
    showChoice();
    below.hidden = !state.tree;
    refill(tree, state.tree && drawing(state.tree));
  }

  list.addEventListener("keydown", ({ key }) => key === "Escape" && chosen && choose(chosen));
  return { element: html("div", { class: "board" }, help, list), below, show, lines: 5 };
}
