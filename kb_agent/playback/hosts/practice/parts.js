// What the practice widget's boards share.

import { html, picture } from "../../player/dom.js";

/** One of kb_agent.drawing's pictures, which grows with the text around it. */
export function drawing(svg) {
  const element = picture(svg);
  element.setAttribute("style", `width: ${Number(element.getAttribute("width")) / 14}em`);
  return html("div", { class: "drawing" }, element);
}

/** A literal as the book prints it. */
export const printed = (literal) => literal.replace("~", "¬");

/** Words for a screen reader alone. */
export const spoken = (words) => html("span", { class: "spoken" }, words);

/** Let the arrow keys move among the buttons in `element`, to the nearest in their direction. */
export function withArrowKeys(element) {
  const headings = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  element.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(headings, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [dx, dy] = headings[event.key];
    const from = event.target.getBoundingClientRect();
    const ahead = [...element.querySelectorAll("button")].flatMap((button) => {
      const to = button.getBoundingClientRect();
      const [x, y] = [to.left - from.left, to.top - from.top];
      const [along, aside] = [x * dx + y * dy, Math.abs(x * dy + y * dx)];
      return along > 4 ? [{ button, distance: along + 3 * aside }] : [];
    });
    ahead.sort((one, other) => one.distance - other.distance)[0]?.button.focus();
  });
  return element;
}
