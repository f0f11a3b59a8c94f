// The clauses of a DPLL problem, as the literals that are true so far leave them.

import { button, html, refill } from "../../player/dom.js";
import { printed, withArrowKeys } from "./parts.js";

const opposite = (literal) => (literal.startsWith("~") ? literal.slice(1) : `~${literal}`);

export function createDpll(click) {
  const help = html("p", { class: "muted" }, "Click a literal in a clause to take it as a unit.");
  const parts = withArrowKeys(html("div", { class: "board" }));
  const say = (words, line) => button(words, () => click(line), { "data-key": line });

  function show({ clauses, trail }) {
    const valueIn = (literal) =>
      trail.includes(literal) ? "true" : trail.includes(opposite(literal)) ? "false" : "open";
    const symbols = [...new Set(clauses.flat().map((literal) => literal.replace("~", "")))].sort();
    const row = (label, ...children) =>
      html("div", { class: "row" }, html("span", { class: "label" }, label), children);

    // A literal stays a button once it has a value, so that the focus need not jump.
    const offer = (literal, line, key, label) =>
      button(printed(literal), () => valueIn(literal) === "open" && click(line), {
        "data-key": key,
        "data-value": valueIn(literal),
        "aria-disabled": valueIn(literal) !== "open" && "true",
        "aria-label": valueIn(literal) === "open" ? label : `${label}: ${valueIn(literal)}`,
      });

    function drawClause(clause, place) {
      const values = clause.map(valueIn);
      const value = values.includes("true") ? "true" : values.includes("open") ? "open" : "false";
      const literals = clause.map((literal, at) => [
        at > 0 && html("span", { "aria-hidden": "true" }, "∨"),
        offer(literal, `unit ${literal}`, `${place} ${literal}`, `Unit ${printed(literal)}`),
      ]);
      const looks = {
        class: "clause",
        role: "group",
        "aria-label": `Clause ${place + 1}`,
        "data-value": value,
      };
      const word = html(
        "span",
        { class: "parents" },
        { true: "true", false: "false", open: "" }[value],
      );
      return html("div", looks, html("span", { class: "number" }, place + 1), literals, word);
    }

    refill(
      parts,
      html("div", { class: "clauses wide" }, clauses.map(drawClause)),
      row(
        "Guess",
        symbols.map((each) => offer(each, `guess ${each}`, each, `Guess ${each}`)),
      ),
      row(
        "Or",
        say("Backtrack", "backtrack"),
        say("Satisfiable", "satisfiable"),
        say("Unsatisfiable", "unsatisfiable"),
      ),
      row("True", html("span", { class: "trail" }, trail.map(printed).join(", ") || "nothing yet")),
    );
  }

  return { element: html("div", { class: "board" }, help, parts), show, lines: 9 };
}
