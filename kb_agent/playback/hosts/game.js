// Play it yourself: the widget, with a row of actions that it sends to the kernel.

import { badge, button, glyph, html } from "../player/dom.js";
import { createLine } from "./kernel.js";
import { connect } from "./widget.js";

// The Action's value in Python, its label, its key and its picture.
/** @type {[string, string, string, () => Element][]} */
const ACTIONS = [
  ["turn_left", "Turn left", "a", () => glyph("M12 14V9a4 4 0 0 0-4-4H3M6 2L3 5l3 3")],
  ["forward", "Forward", "w", () => glyph("M8 14V2M4 6l4-4 4 4")],
  ["turn_right", "Turn right", "d", () => glyph("M4 14V9a4 4 0 0 1 4-4h5M10 2l3 3-3 3")],
  ["grab", "Grab", "g", () => badge("gold")],
  ["shoot", "Shoot", "s", () => badge("arrow")],
  ["climb", "Climb", "c", () => badge("start")],
];

export function render({ model, el }) {
  let over = false;
  const line = createLine(model, enable);
  const buttons = ACTIONS.map(([action, label, key, picture]) =>
    button(
      [picture(), label, html("kbd", { "aria-hidden": "true" }, key.toUpperCase())],
      () => line.send({ action }),
      { "aria-keyshortcuts": key },
    ),
  );
  const again = button("Start again", () => line.send({ action: null }));

  function enable() {
    for (const each of buttons) each.disabled = over || line.gone;
    again.disabled = line.gone;
  }

  const { player, close } = connect(model, el, (player) => {
    over = Boolean(player.trace.result);
    if (over && buttons.some((each) => each.matches(":focus"))) player.focus();
    enable();
  });
  player.body.before(line.notice, html("div", { class: "row actions" }, buttons, again));
  for (const [place, [, , key]] of ACTIONS.entries())
    player.keys[key] = () => buttons[place].click();
  return () => {
    line.close();
    close();
  };
}
