// The graph of the finished plan, with only the parts that exist so far on show.

import { button, html, panel, picture, toggle } from "../../player/dom.js";
import { createViewport } from "./viewport.js";

export function createPlanGraph({ layouts, edges }) {
  if (layouts == null) {
    const apology = html("p", { class: "muted" }, "This plan is too large to draw.");
    return { element: panel("Partial plan", apology), keys: {}, show() {} };
  }
  const [layered, rows] = layouts.map((layout) => createLayout(layout, edges));
  const viewport = createViewport(draw);
  let chosen = null; // whether the viewer wants rows; until they say, whichever reads better
  let now;
  const asRows = toggle("One step a row", false, (on) => {
    chosen = on;
    draw();
  });

  function draw() {
    if (!now) return;
    asRows.box.checked = chosen ?? !viewport.isLegible(layered.drawing);
    const layout = asRows.box.checked ? rows : layered;
    viewport.show(layout.drawing, layout.mark(...now));
  }

  const zoom = (label, name, act) => button(label, act, { class: "chip", "aria-label": name });
  const keys = { "]": () => viewport.zoom(1.25), "[": () => viewport.zoom(0.8), 0: viewport.fit };
  const controls = [
    zoom("\u2212", "Zoom out", keys["["]),
    zoom("+", "Zoom in", keys["]"]),
    zoom("Fit", "Fit", keys[0]),
  ];
  const key = (kind, words) => html("span", {}, html("i", { class: `key ${kind}` }), words);
  const legend = [
    key("link", "causal link"),
    key("ordering", "ordering"),
    key("new", "just added"),
  ];
  const element = panel(
    "Partial plan",
    html("div", { class: "row zoom" }, asRows.element, controls),
    viewport.element,
    html("div", { class: "legend" }, legend, key("threat", "threat")),
  );
  element.classList.add("graph");
  function show(plan, step) {
    now = [plan, step];
    draw();
  }
  return { element, keys, show };
}

/** One picture of the plan. `lines` has, for each link, its lines in its edge's label. */
function createLayout({ svg, lines }, edges) {
  const drawing = picture(svg);
  const nodeGroups = [];
  for (const group of drawing.querySelectorAll("[data-node]"))
    nodeGroups[Number(group.getAttribute("data-node"))] = group;
  const edgeGroups = [...drawing.querySelectorAll("[data-edge]")];
  const finalLabels = nodeGroups.map((group) => textsOf(group).map((line) => line.textContent));
  const edgeOf = new Map(edges.map((pair, place) => [String(pair), edgeGroups[place]]));

  /** Mark the state of each part. Returns those that the step speaks of, the chief one first. */
  function mark(plan, step) {
    for (const part of drawing.querySelectorAll("[data-edge], [data-edge] text, [data-node]")) {
      part.setAttribute("data-state", "future");
    }
    plan.nodes.forEach((words, node) => {
      nodeGroups[node].dataset.state = "present";
      relabel(nodeGroups[node], finalLabels[node], words.map(plan.bound));
    });
    const markLink = (place, state) => {
      const { producer, consumer } = plan.links[place];
      const edge = lines[place].length ? edgeOf.get(String([producer, consumer])) : null;
      const label = lines[place].map((line) => textsOf(edge)[line]).filter(Boolean);
      if (edge) for (const part of [edge, ...label]) part.dataset.state = state;
      return [...label, nodeGroups[consumer], nodeGroups[producer]];
    };
    for (const pair of plan.orderings) edgeOf.get(String(pair)).dataset.state = "ordering";
    for (const place of plan.links.keys()) markLink(place, "present");
    const narrated = step.link ? markLink(plan.links.length - 1, "new") : [];
    if (step.ordering) edgeOf.get(String(step.ordering)).dataset.state = "new";
    if (step.node) {
      narrated.unshift(nodeGroups[plan.nodes.length - 1]);
      narrated[0].dataset.state = "new";
    }
    if (step.threat) {
      narrated.unshift(nodeGroups[step.threat[0]], ...markLink(step.threat[1], "threat"));
      narrated[0].dataset.state = "threat";
    }
    return narrated.length ? narrated : [nodeGroups[step.opens?.[0]?.[1] ?? 1]];
  }

  return { drawing, mark };
}

function textsOf(group) {
  return [...group.querySelectorAll("text")];
}

/** Write "?" for each argument of a node that is still a free variable. */
function relabel(group, finalLines, words) {
  let place = 0;
  const masked = (word) => (words[place++]?.startsWith("?") ? "?" : word);
  const lines = finalLines.map((line) => line.replace(/[^\s()]+/g, masked));
  const shown = place === words.length ? lines : finalLines; // a very long name was cut in two
  for (const [line, text] of textsOf(group).entries()) text.textContent = shown[line];
}
