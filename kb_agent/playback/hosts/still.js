// The still picture that stands in for a widget in a saved notebook. still.py makes it.

import { html } from "../player/dom.js";

/** Hide the picture for as long as the element that this returns is in the page. */
export function hideStill(model, el) {
  // JupyterLab may also have a copy of the notebook open, which keeps its own picture.
  const still = model.get("_still_name");
  const pictures = [
    `.jp-OutputArea-child:has(.${still}):has(+ * .${still}-alive)`,
    `.${still}:not(.jp-OutputArea *)`,
  ];
  const hide = html("style", { class: `${still}-alive` }, `${pictures} { display: none; }`);
  el.append(hide);
  return hide;
}
