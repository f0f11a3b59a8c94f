// The line to the kernel, for widgets that need one: it says so when the kernel has gone.

import { html } from "../player/dom.js";

const PATIENCE = 4000; // milliseconds
const SLOW =
  "The kernel has not answered. It may be busy; if it was restarted, run this cell again.";
const GONE = "The kernel has stopped or restarted, so this no longer works. Run this cell again.";

/** `send(message)` asks the kernel, `notice` is to be shown, and `ongone` hears if it goes. */
export function createLine(model, ongone) {
  const notice = html("p", { role: "alert", class: "alert", hidden: "" });
  let timer;
  const line = { notice, send, close, gone: false, waiting: 0 }; // how many messages have no answer yet

  function say(words) {
    clearTimeout(timer);
    timer = null;
    notice.textContent = words;
    notice.hidden = !words;
  }

  function lose() {
    line.gone = true;
    say(GONE);
    ongone();
  }

  function send(message) {
    if (line.gone) return;
    line.waiting += 1;
    timer ??= setTimeout(() => say(SLOW), PATIENCE);
    try {
      model.send(message);
    } catch {
      lose();
    }
  }

  function answered() {
    line.waiting = Math.max(0, line.waiting - 1);
    say("");
  }

  model.on("msg:custom", answered);
  // Jupyter sends this when the kernel restarts. Where it does not, the silence has to tell.
  model.on("comm_live_update", lose);

  function close() {
    clearTimeout(timer);
    model.off("comm_live_update", lose);
    model.off("msg:custom", answered);
  }

  return line;
}
