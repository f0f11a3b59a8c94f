// A window on a picture. It fits the picture if that can then be read, and otherwise scrolls to
// the parts that matter, until the viewer chooses a zoom.

import { html } from "../../player/dom.js";

// Scales, of a picture that was drawn for 13-pixel text.
const [SMALLEST, LEGIBLE, LARGEST] = [0.75, 1, 1.4];
const PADDING = 10;

/** `onresize` is called when the window changes size. */
export function createViewport(onresize) {
  const element = html("div", { class: "frame", tabindex: 0 });
  let drawing, parts, scale, chosen;
  new ResizeObserver(() => requestAnimationFrame(onresize)).observe(element, { box: "border-box" });

  const unit = () => parseFloat(getComputedStyle(element).fontSize) / 13;
  const sizeOf = (svg) => ["width", "height"].map((side) => Number(svg.getAttribute(side)));
  const fitting = (size) =>
    Math.min((element.offsetWidth - 2) / size[0], (element.offsetHeight - 2) / size[1]);

  function show(newDrawing, newParts) {
    [drawing, parts] = [newDrawing, newParts];
    if (element.firstChild !== drawing) element.replaceChildren(drawing);
    if (!element.offsetWidth) return;
    const whole = fitting(sizeOf(drawing));
    const boxes = parts.map((part) => part.getBBox());
    const chief = fitting(spanOf(boxes.slice(0, 2)).size); // such as a threat, and what it threatens
    const near = Math.min(LEGIBLE * unit(), Math.max(SMALLEST * unit(), chief));
    scale = chosen ?? Math.min(Math.max(whole, near), LARGEST * unit());
    drawing.style.width = `${Math.floor(sizeOf(drawing)[0] * scale)}px`;
    while (boxes.length > 1 && fitting(spanOf(boxes).size) < scale) boxes.pop();
    reveal(spanOf(boxes));
  }

  /** Scroll no more than it takes to bring a part of the picture into sight. */
  function reveal({ corner, size }) {
    [
      ["scrollLeft", "clientWidth"],
      ["scrollTop", "clientHeight"],
    ].forEach(([at, room], axis) => {
      const [low, high] = [corner[axis] * scale, (corner[axis] + size[axis]) * scale];
      element[at] = Math.min(low, Math.max(element[at], high - element[room]));
    });
  }

  function choose(wanted) {
    chosen = Math.max(Math.min(0.3, fitting(sizeOf(drawing))), Math.min(wanted, 4 * unit()));
    show(drawing, parts);
  }

  return {
    element,
    show,
    isLegible: (svg) => fitting(sizeOf(svg)) >= LEGIBLE * unit(),
    zoom: (factor) => choose(scale * factor),
    fit: () => choose(fitting(sizeOf(drawing))),
  };
}

/** The corner and size of the padded box that holds some boxes. */
function spanOf(boxes) {
  const sides = [
    ["x", "width"],
    ["y", "height"],
  ];
  const corner = sides.map(([at]) => Math.min(...boxes.map((box) => box[at])) - PADDING);
  const far = sides.map(([at, length]) => Math.max(...boxes.map((box) => box[at] + box[length])));
  return { corner, size: far.map((end, axis) => end + PADDING - corner[axis]) };
}
