// The player as a page of its own. Its address keeps the step, so a moment can be bookmarked, and
// the browser's history keeps the viewer's choices, so a reload does not show a hidden cave.

import { Player } from "../player/player.js";

/** Inside JupyterLab's viewer the page has no address or storage of its own. */
function attempt(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

export function start({ trace, options }) {
  const marked = () => Number(location.hash.match(/^#step=(\d+)$/)?.[1] ?? 0);
  const keep = () =>
    attempt(() => history.replaceState(player.options, "", `#step=${player.step}`));
  let timer; // browsers refuse a page that rewrites its address many times a second
  const onstep = () => {
    if (timer) return;
    timer = setTimeout(() => {
      timer = undefined;
      keep();
    }, 400);
  };
  // So the address may be some steps behind, and a reload goes by the step at which the page was left.
  const name = `step of ${location.pathname}`;
  addEventListener("pagehide", () => attempt(() => sessionStorage.setItem(name, `${player.step}`)));
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const left = arrival?.type === "reload" ? attempt(() => sessionStorage.getItem(name)) : null;
  const player = new Player(document.body, {
    options: history.state ?? options,
    onstep,
    onoptions: keep,
  });
  player.stage.element.classList.add("page");
  const nameTab = () => (document.title = player.title.textContent);
  new MutationObserver(nameTab).observe(player.title, { childList: true });
  player.load(trace, Number(left ?? marked()));
  player.focus();
  addEventListener("hashchange", () => {
    player.go(marked());
    keep();
  });
  // After a click on the blank part of the page, the keys go to its body.
  addEventListener("keydown", (event) => event.target === document.body && player.press(event));
}
