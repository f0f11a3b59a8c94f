// The whole run at a glance: what each turn was spent on, and when each bridge was up.

import { html, panel, svg } from "../../player/dom.js";
import { activityOf } from "./moments.js";

const ACTIVITIES = ["thinking", "moving", "waiting"];
const MOST_BRIDGES = 12; // that get a lane

const hasFailed = ({ step }) => step.broke;

export function createTimeline({ setting }, moments, go) {
  const turns = Math.max(1, moments.length - 1);
  const played = moments.slice(0, turns);

  /** A strip that is filled wherever `test` holds. */
  function lane(label, kind, test) {
    const d = stretches(played.map(test)).map(([from, to]) => `M${from} 0H${to}V1H${from}Z`);
    const box = { viewBox: `0 0 ${turns} 1`, preserveAspectRatio: "none", "data-lane": label };
    return {
      label: html("div", { class: kind }, label),
      strip: svg("svg", { ...box, class: kind }, svg("path", { d: d.join("") })),
    };
  }

  const lanes = [
    ...ACTIVITIES.map((activity) => {
      const test = ({ step }) => activityOf(step) === activity;
      return lane(`${activity} ${played.filter(test).length}`, activity, test);
    }),
    lane(`failed plans ${played.filter(hasFailed).length}`, "failed", hasFailed),
    ...setting.bridges
      .slice(0, MOST_BRIDGES)
      .map(({ name }) => lane(`${name} up`, "bridge", ({ down }) => !down.includes(name))),
  ];
  const cursor = html("div", { class: "cursor" });
  const onclick = ({ clientX }) => {
    const { left, width } = strips.getBoundingClientRect();
    go(Math.floor(((clientX - left) / width) * turns));
  };
  const strips = html(
    "div",
    { class: "strips", onclick },
    lanes.map((each) => each.strip),
    cursor,
  );
  const labels = html(
    "div",
    { class: "names" },
    lanes.map((each) => each.label),
  );
  const element = panel("Timeline", html("div", { class: "timeline" }, labels, strips));
  element.classList.add("time");
  return {
    element,
    show: (turn) => (cursor.style.left = `${(100 * Math.min(turn + 0.5, turns)) / turns}%`),
  };
}

/** Each unbroken run of true values, as [first, one past the last]. */
function stretches(values) {
  const found = [];
  values.forEach((value, place) => {
    if (value && values[place - 1]) found.at(-1)[1] += 1;
    else if (value) found.push([place, place + 1]);
  });
  return found;
}
