// The practice widget. It only asks: the kernel sets, reads and marks every problem.

import { button, glyph, html, panel, refill } from "../player/dom.js";
import { createStage } from "../player/stage.js";
import { createLine } from "./kernel.js";
import { createDpll } from "./practice/dpll.js";
import { drawing } from "./practice/parts.js";
import { createResolution } from "./practice/resolution.js";
import { createSquares } from "./practice/squares.js";
import { hideStill } from "./still.js";

// A board is made from a function that sends a click, and has an `element`, a `show(state)`
// and the number of `lines` for the answer's box.
// It may have `below`, a picture that needs the whole width. A `data-key` keeps a button's focus.
const BOARDS = { "safe-squares": createSquares, resolution: createResolution, dpll: createDpll };
const SIGNS = {
  right: "M3 8.5l3.5 3.5L13 4.5",
  wrong: "M4 4l8 8M12 4l-8 8",
  hint: "M8 7v6M8 3.5v.1",
};

export function render({ model, el }) {
  const line = createLine(model, showWork);
  const ask = (request, ...values) => line.send({ request, values });
  const stage = createStage(el);
  stage.dress("practice");
  const hide = hideStill(model, el);

  const title = html("h1");
  const number = html("span", { class: "muted" });
  const another = () => ask("another", kind.value, Number(level.value));
  const kind = html("select", { "aria-label": "Kind of problem", onchange: another });
  const level = html("select", { "aria-label": "Level", onchange: another });
  const fullScreen = button(
    glyph("M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4"),
    () =>
      document.fullscreenElement ? document.exitFullscreen() : stage.element.requestFullscreen(),
    { "aria-label": "Full screen", title: "Full screen" },
  );

  const question = html("div", { class: "prose question" });
  const figure = html("div", { class: "figure" });
  const rules = html("div", { class: "prose" });
  const howTo = html(
    "details",
    {},
    html("summary", {}, "The rules, and how to write the answer"),
    rules,
  );
  const box = html("textarea", {
    "aria-label": "Your answer, as text",
    spellcheck: "false",
    autocapitalize: "off",
    oninput: () => ask("type", box.value),
  });
  const asking = {
    check: button("Check", () => ask("check"), { class: "primary" }),
    hint: button("Hint", () => ask("hint")),
    undo: button("Undo", () => ask("undo")),
    clear: button("Clear", () => ask("clear")),
    solution: button("Solution", () => ask("solution")),
    another: button("Another", another),
  };
  const said = html("div", { class: "said", role: "status" });
  const below = html("div");
  const working = html("div", { class: "columns" });
  const solution = panel("Worked solution", working);
  const element = html(
    "div",
    { class: "player practice", role: "group", "aria-label": "Practice" },
    html(
      "header",
      {},
      title,
      html("div", { class: "row" }, number, kind, level, document.fullscreenEnabled && fullScreen),
    ),
    line.notice,
    html(
      "div",
      { class: "columns" },
      panel("Problem", question, figure),
      panel("Your answer", box, html("div", { class: "row" }, Object.values(asking)), said, howTo),
    ),
    below,
    solution,
  );
  stage.element.append(element);

  let board, shownKind;

  function showQuestion() {
    const asked = model.get("_question");
    title.textContent = asked.title;
    number.textContent = `Seed ${asked.seed}`;
    offer(kind, asked.kinds, asked.kind);
    offer(
      level,
      asked.levels.map((each) => [each, `Level ${each}`]),
      asked.level,
    );
    kind.hidden = asked.kinds.length < 2;
    question.innerHTML = asked.question;
    rules.innerHTML = asked.rules;
    board = BOARDS[asked.kind]?.((target) => ask("click", target));
    element.classList.toggle("with-board", Boolean(board));
    refill(figure, board?.element ?? (asked.picture && drawing(asked.picture)));
    refill(below, board?.below);
    // A new kind's rules are shown, unless they would push a proof out of sight.
    if (asked.kind !== shownKind) howTo.open = !board?.below;
    shownKind = asked.kind;
    asking.undo.hidden = asking.clear.hidden = !board;
    showWork();
  }

  function showWork() {
    const work = model.get("_work");
    const focused = element.querySelector(":focus");
    // While keys are on their way to the kernel, the box is ahead of it.
    if (!line.waiting && box.value !== work.answer) {
      box.value = work.answer;
      box.scrollTop = box.scrollHeight;
    }
    // Beside a board the box keeps its size, so that Undo stays under the pointer.
    const lines = [Math.min(6, model.get("_question").lines), box.value.split("\n").length];
    box.rows = board?.lines ?? Math.min(14, Math.max(2, ...lines));
    board?.show(work.board);
    showSaid(said, work.said);
    solution.hidden = !work.solution;
    refill(working, work.solution && worked(work.solution));
    asking.solution.setAttribute("aria-expanded", Boolean(work.solution));
    asking.undo.setAttribute("aria-disabled", !work.undo);
    if (line.gone)
      for (const each of element.querySelectorAll("button, select")) each.disabled = true;
    if (focused && !focused.isConnected) refocus(focused.dataset.key);
  }

  /** The board was drawn anew, so the focus goes to the same button, or else to Check. */
  function refocus(key) {
    const same = [...element.querySelectorAll("[data-key]")].find(
      (each) => each.dataset.key === key,
    );
    (same ?? asking.check).focus({ preventScroll: true });
  }

  const listeners = {
    "change:_question": showQuestion,
    "change:_work": showWork,
    "msg:custom": showWork,
  };
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  showQuestion();
  return () => {
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
    hide.remove();
    line.close();
    stage.close();
  };
}

function offer(select, choices, chosen) {
  if (!select.options.length)
    refill(
      select,
      choices.map(([value, words]) => html("option", { value }, words)),
    );
  select.value = chosen;
}

/** A screen reader speaks whatever is put here, so the same words are put only once. */
function showSaid(element, said) {
  if (element.dataset.said === JSON.stringify(said)) return;
  element.dataset.said = JSON.stringify(said);
  element.dataset.tone = said?.tone ?? "";
  if (!said) return void refill(element);
  const heading = html("strong", {}, glyph(SIGNS[said.tone]), " ", said.heading);
  refill(element, heading, html("p", {}, said.message), said.picture && drawing(said.picture));
}

function worked({ working, picture, answer }) {
  const words = html("div", { class: "prose" });
  words.innerHTML = working;
  const typed = [html("h3", { class: "label" }, "As you would type it"), html("pre", {}, answer)];
  return [words, html("div", { class: "prose" }, picture && drawing(picture), typed)];
}
