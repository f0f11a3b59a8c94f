// Making elements. A string always becomes text, never markup, so anyone's names are safe here.

import { ICONS } from "../assets.js";

const SVG = "http://www.w3.org/2000/svg";

/** An HTML element. An attribute that begins with "on" is a listener; false and null are left out. */
export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** An SVG element, made as `html` makes one. */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

/** Give an element new children, leaving out those that are false or null. */
export function refill(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) element.append(child);
  }
  return element;
}

/** The element for SVG that kb_agent.drawing wrote. Never give it text from a trace's file. */
export function picture(text) {
  return document.adoptNode(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
}

const parsed = new Map();

/** One of kb_agent.drawing's icons, centered on a point. */
export function icon(name, x, y, size) {
  if (!parsed.has(name)) parsed.set(name, picture(`<g xmlns="${SVG}">${ICONS[name]}</g>`));
  const copy = parsed.get(name).cloneNode(true);
  copy.setAttribute("transform", `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`);
  copy.setAttribute("data-icon", name);
  return copy;
}

/** An icon that stands in a line of text. */
export function badge(name) {
  const box = { class: "badge", viewBox: "0 0 100 100", "aria-hidden": "true" };
  return svg("svg", box, icon(name, 50, 50, 100));
}

/** A small line drawing in the color of the text around it, on a 16 by 16 grid. */
export function glyph(path, { solid = false } = {}) {
  const box = {
    class: solid ? "glyph solid" : "glyph",
    viewBox: "0 0 16 16",
    "aria-hidden": "true",
  };
  return svg("svg", box, svg("path", { d: path }));
}

/** A card with a heading. */
export function panel(heading, ...children) {
  const head = html("h2", {}, heading);
  return html("section", { class: "panel", "aria-label": heading }, head, children);
}

/** A small label over a large value. */
export function stat(label, ...value) {
  const parts = [html("div", { class: "label" }, label), html("div", { class: "value" }, value)];
  return html("div", { class: "stat", role: "group", "aria-label": label }, parts);
}

/** A button. */
export function button(content, onclick, attributes) {
  return html("button", { type: "button", onclick, ...attributes }, content);
}

/** A button that goes to the next step at which `happens(step)`. Call `show` at each step. */
export function jumpButton(label, player, happens) {
  const upcoming = () => {
    for (let step = player.step + 1; step <= player.last; step++) if (happens(step)) return step;
    return null;
  };
  const element = button(label, () => player.go(upcoming()), { class: "chip" });
  function show() {
    const none = upcoming() === null;
    if (none && element.matches(":focus")) player.focus();
    element.disabled = none;
  }
  return { element, show };
}

/** Scroll `list`, and not the page, so that `item` is in sight. */
export function keepInSight(list, item) {
  const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    list.scrollTop += inner.top - outer.top - outer.height / 3;
}

/** Scroll the page as little as will show `element`: all of it, or its top if it is too tall. */
export function bringIntoSight(element) {
  element.scrollIntoView({ block: "nearest" });
  element.firstElementChild?.scrollIntoView({ block: "nearest" });
}

/** A labeled check box, which calls `onchange` with whether it is checked. */
export function toggle(label, checked, onchange) {
  const box = html("input", { type: "checkbox", onchange: () => onchange(box.checked) });
  box.checked = checked;
  return { element: html("label", { class: "toggle" }, box, label), box };
}
