// The partial plan that the first steps of a trace build.

/** The plan after step `n`: its nodes, links, orderings and agenda. `marks` tell twins apart. */
export function planAt(steps, n, marks) {
  const nodes = [["Start"], ["Finish"]];
  /** @type {any[][]} */
  const [links, orderings, opened] = [[], [], []];
  const values = new Map();
  let threats = 0;
  steps.slice(0, n + 1).forEach((step, since) => {
    if (step.node) nodes.push([...step.node, ...(marks[nodes.length] ?? [])]);
    if (step.link) links.push(step.link);
    if (step.ordering) orderings.push(step.ordering);
    if (step.threat) threats += 1;
    if (step.closes != null) opened[step.closes] = null;
    for (const [text, node] of step.opens ?? []) opened.push({ text, node, since });
    for (const [name, value] of Object.entries(step.binds ?? {})) values.set(name, value);
  });

  /** Some text, with each bound variable written as its value. */
  const bound = (text) => text.replace(/\?[^\s()]+/g, (name) => values.get(name) ?? name);
  const label = (node) => (node < 2 ? nodes[node][0] : bound(`(${nodes[node].join(" ")})`));
  return { nodes, links, orderings, agenda: opened.filter(Boolean), threats, bound, label };
}
