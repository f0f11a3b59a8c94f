// The cave editor. It only asks for changes: the kernel makes them, so the cave is always sound.

import { badge, button, html, panel } from "../player/dom.js";
import { isShortcut } from "../player/keys.js";
import { createStage } from "../player/stage.js";
import { KEY_HEADINGS, createBoard } from "../views/wumpus/board.js";
import { trueCells } from "../views/wumpus/cells.js";
import { nameOf } from "../views/wumpus/history.js";
import { drawRings } from "../views/wumpus/overlays.js";
import { createLine } from "./kernel.js";
import { connect } from "./widget.js";

const TOOLS = { pit: "Pit", wumpus: "Wumpus", gold: "Gold", start: "Start" };

export function render({ model, el }) {
  const line = createLine(model, show);
  const ask = (request, ...values) => line.send({ request, values });
  const palette = createPalette();
  const canvas = createCanvas((square) => ask("place", palette.chosen(), square));
  const size = createSizeBoxes((width, height) => ask("resize", width, height));
  const policy = html(
    "select",
    { "aria-label": "Policy" },
    model.get("_editor").policies.map((name) => html("option", {}, name)),
  );
  const file = html("input", {
    type: "text",
    value: "my-cave.txt",
    size: 14,
    "aria-label": "File name",
  });
  const asking = Object.fromEntries(
    Object.entries({ shuffle: "Random", clear: "Clear", undo: "Undo", redo: "Redo" }).map(
      ([request, label]) => [request, button(label, () => ask(request))],
    ),
  );
  asking.run = button("Run the agent", () => ask("run", policy.value), { class: "primary" });
  asking.save = button("Save the cave", () => ask("save", file.value));
  // This is a button of its own, so that a double click on "Save the cave" cannot press it.
  asking.replace = button("Replace it", () => ask("save", model.get("_editor").taken, true));
  const download = button("Download", () => saveAs(file.value, model.get("_editor").text));
  const notice = html("span", { role: "status", class: "notice" });
  const group = (label, ...controls) =>
    html("div", {}, html("h2", {}, label), html("div", { class: "row" }, controls));
  const controls = html(
    "div",
    { class: "controls" },
    group("Click a square to place or remove", palette.buttons),
    group("Cave", size.boxes, asking.shuffle, asking.clear, asking.undo, asking.redo),
    group("Agent", policy, asking.run),
    group("File", file, asking.save, download),
    html("div", { class: "reply" }, notice, asking.replace),
  );

  const stage = createStage(el);
  stage.dress("wumpus");
  const columns = html("div", { class: "columns" }, canvas.element, controls);
  stage.element.append(
    html("div", { class: "player editor" }, line.notice, panel("Cave editor", columns)),
  );
  const playback = connect(model, el, (player) => {
    player.element.hidden = !player.trace;
  });

  function show() {
    const { cave, message, failed, taken, ...can } = model.get("_editor");
    canvas.show(cave);
    if (!line.waiting) size.show(cave);
    notice.textContent = line.gone ? "Download keeps this cave, and needs no kernel." : message;
    notice.classList.toggle("failed", failed);
    asking.replace.hidden = taken == null;
    for (const control of [...palette.buttons, ...size.inputs, policy])
      control.disabled = line.gone;
    for (const [request, control] of Object.entries(asking))
      control.disabled = line.gone || can[request] === false;
  }

  model.on("change:_editor", show);
  model.on("msg:custom", show);
  show();
  return () => {
    model.off("change:_editor", show);
    model.off("msg:custom", show);
    line.close();
    playback.close();
    stage.close();
  };
}

/** The boxes for the width and the height. `show(cave)` leaves alone one that is being typed in. */
function createSizeBoxes(onchange) {
  const typing = new Set();
  const inputs = ["Width", "Height"].map((label) =>
    html("input", {
      type: "number",
      min: 1,
      "aria-label": label,
      oninput: ({ target }) => typing.add(target),
      onblur: ({ target }) => typing.delete(target),
      onchange({ target }) {
        typing.delete(target);
        onchange(...inputs.map((input) => input.valueAsNumber));
      },
    }),
  );
  function show({ width, height }) {
    [width, height].forEach((side, axis) => {
      const input = inputs[axis];
      if (!typing.has(input) && input.valueAsNumber !== side) input.value = side;
    });
  }
  return { inputs, boxes: [inputs[0], "by", inputs[1]], show };
}

/** Hand some text to the browser as a file. */
function saveAs(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: name.trim().split(/[\\/]/).at(-1) || "my-cave.txt" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** The buttons that choose what a click places. */
function createPalette() {
  let chosen;
  const buttons = Object.entries(TOOLS).map(([tool, label]) =>
    button([badge(tool), label], () => choose(tool), { value: tool }),
  );
  function choose(tool) {
    chosen = tool;
    for (const each of buttons) each.setAttribute("aria-pressed", each.value === tool);
  }
  choose("pit");
  return { buttons, chosen: () => chosen };
}

/** The cave. A click, or the arrow keys and Enter, call `onpick(square)`. */
function createCanvas(onpick) {
  let cave;
  /** @type {[number, number]} */
  let cursor = [1, 1];
  const board = createBoard("Map of the cave", (square) => {
    cursor = square;
    onpick(square);
  });
  const element = html(
    "div",
    { class: "canvas", tabindex: 0, role: "application", onkeydown: press },
    board.element,
  );

  function press(event) {
    if (isShortcut(event)) return;
    const heading = KEY_HEADINGS[event.key];
    if (heading) cursor = [cursor[0] + heading[0], cursor[1] + heading[1]];
    else if (event.key === "Enter" || event.key === " ") onpick(cursor);
    else return;
    event.preventDefault();
    show(cave);
  }

  function show(newCave) {
    cave = newCave;
    const frame = { left: 1, bottom: 1, width: cave.width, height: cave.height };
    const within = (most, at) => Math.max(1, Math.min(most, at));
    cursor = [within(cave.width, cursor[0]), within(cave.height, cursor[1])];
    board.draw(frame, cave, trueCells(cave), drawRings(frame, [cursor], "selected"));
    element.setAttribute(
      "aria-label",
      `The cave, at ${nameOf(cursor)}. Arrow keys move; Enter places.`,
    );
  }

  return { element, show };
}
