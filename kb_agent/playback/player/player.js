// The player keeps time and takes keys. It knows nothing of any world: a view draws the panels.
//
// A view is made by `createView(trace, player)`, and has an `element` and a `show(step)`. It may
// also have `tools` for the title bar, `keys`, a `title()` in place of the trace's, and
// `grow(firstChangedStep)` for a live trace.

import { VIEWS } from "../assets.js";
import { button, glyph, html, refill } from "./dom.js";
import { isShortcut } from "./keys.js";
import { createStage } from "./stage.js";
import { SPEEDS, createTransport } from "./transport.js";

export class Player {
  step = 0;
  speed = 2;
  playing = false;
  /** @type {{kind: string, title: string, steps: unknown[], serial?: number} | null} */
  trace = null;
  keys = {}; // more keys, from whatever holds the player
  /** @type {import("../assets.js").View | null} */
  #view = null;
  #timer;
  #pointing = false; // whether the focus is where a click left it, and not where Tab took it

  /** `options` are for the view. `onstep` hears of each new step, and `onoptions` of new options. */
  constructor(parent, { options = {}, onstep = (_step) => {}, onoptions = (_options) => {} } = {}) {
    this.options = options;
    this.onstep = onstep;
    this.onoptions = onoptions;
    this.stage = createStage(parent);
    this.transport = createTransport(this);
    this.title = html("h1");
    this.tools = html("div", { class: "tools" });
    this.body = html("div", { class: "body" });
    const expand = glyph("M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4");
    const label = { "aria-label": "Full screen", title: "Full screen (F)" };
    const fullScreen = button(expand, () => this.#toggleFullScreen(), label);
    this.element = html(
      "div",
      { class: "player", tabindex: 0, role: "group", "aria-label": "Playback" },
      html("header", {}, this.title, this.tools, document.fullscreenEnabled && fullScreen),
      this.transport.element,
      this.body,
    );
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.element.addEventListener("pointerdown", () => (this.#pointing = true));
    this.element.addEventListener("change", () => this.#pointing && this.focus());
    this.stage.element.addEventListener("click", ({ target }) => {
      if (target === this.stage.element) this.focus(); // the blank part of a full screen
    });
    this.stage.element.append(this.element);
  }

  get last() {
    return Math.max(0, (this.trace?.steps.length ?? 0) - 1);
  }

  /** Show another trace, or none. */
  load(trace, step = 0) {
    this.trace = trace;
    this.#view = null;
    this.stage.dress(trace?.kind);
    this.go(step);
  }

  /** Show `step` of the trace, which has changed from step `from` on. */
  grew(from, step) {
    if (this.#view?.grow) this.#view.grow(from);
    else this.#view = null;
    this.#show(step);
  }

  /** Keep a choice of the viewer's, such as a hidden cave, so that it outlasts a reload. */
  remember(options) {
    this.options = { ...this.options, ...options };
    this.onoptions(this.options);
  }

  /** Show the same step again. */
  redraw() {
    this.#show(this.step);
  }

  /** Take the keys, without moving the page. */
  focus() {
    this.element.focus({ preventScroll: true });
  }

  /** Stop at a step. */
  go(step) {
    this.playing = false;
    clearTimeout(this.#timer);
    this.#show(step);
  }

  setPlaying(playing) {
    this.go(playing && this.step === this.last ? 0 : this.step);
    this.playing = playing && this.last > 0;
    this.setSpeed(this.speed);
  }

  setSpeed(speed) {
    this.speed = speed;
    this.#wait();
    this.transport.show();
  }

  close() {
    clearTimeout(this.#timer);
    this.stage.close();
  }

  #wait() {
    clearTimeout(this.#timer);
    if (!this.playing) return;
    this.#timer = setTimeout(() => {
      this.playing = this.step + 1 < this.last;
      this.#wait();
      this.#show(this.step + 1);
    }, 1000 / this.speed);
  }

  #show(step) {
    const before = this.step;
    this.step = Math.max(0, Math.min(this.last, step));
    this.transport.show();
    if (this.trace?.steps.length) {
      this.#view ??= this.#createView(this.trace);
      this.#view.show(this.step);
    } else {
      refill(this.tools);
      refill(this.body, html("p", { class: "muted" }, "There are no steps to show yet."));
    }
    const title = this.#view?.title?.() ?? this.trace?.title ?? "";
    if (this.title.textContent !== title) this.title.textContent = title;
    if (this.step !== before) this.onstep(this.step);
  }

  #createView(trace) {
    const view = VIEWS[trace.kind]().createView(trace, this);
    refill(this.tools, view.tools);
    refill(this.body, view.element);
    return view;
  }

  /** Do what a key asks. A control that was reached by Tab keeps the keys that work it. */
  press(event) {
    const [target] = event.composedPath();
    if (event.key === "Tab") this.#pointing = false;
    const works = event.key === " " ? "button, input[type=checkbox], select, summary" : "select";
    const theirs = !this.#pointing && !event.key.startsWith("Page") && target.matches(works);
    if (theirs || isShortcut(event)) return;
    const faster = (by) => this.setSpeed(SPEEDS[SPEEDS.indexOf(this.speed) + by] ?? this.speed);
    const keys = {
      " ": () => this.setPlaying(!this.playing),
      ArrowLeft: () => this.go(this.step - 1),
      ArrowRight: () => this.go(this.step + 1),
      PageUp: () => this.go(this.step - 1), // these two are what a presenter's clicker sends
      PageDown: () => this.go(this.step + 1),
      Home: () => this.go(0),
      End: () => this.go(this.last),
      "+": () => faster(1),
      "-": () => faster(-1),
      f: () => this.#toggleFullScreen(),
      ...this.#view?.keys,
      ...this.keys,
    };
    const shift = event.shiftKey ? "Shift+" : "";
    const act = keys[event.key.length === 1 ? event.key.toLowerCase() : shift + event.key];
    if (!act) return;
    event.preventDefault();
    if (this.#pointing || target.matches("select")) this.focus();
    act();
    // If that redrew the control that had the focus, the next key must still come here.
    if (!target.isConnected || target.disabled) this.focus();
  }

  #toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) this.stage.element.requestFullscreen();
  }
}
