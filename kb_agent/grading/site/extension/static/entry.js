// What JupyterLab loads: a container that is lent its packages, and gives it our plugins.
// A bundler would write this file. By hand, building a site needs none.
{
  const here = /** @type {HTMLScriptElement} */ (document.currentScript).src;
  const PACKAGES = ["apputils", "coreutils", "docmanager", "mainmenu", "notebook", "services"];
  let shared;

  const borrow = async (name) => {
    const [only] = Object.values(shared[`@jupyterlab/${name}`]);
    return [name, (await only.get())()];
  };

  const page = /** @type {any} */ (window);
  page._JUPYTERLAB ??= {};
  page._JUPYTERLAB["kb-agent"] = {
    init(scope) {
      shared = scope;
    },
    async get() {
      const lab = Object.fromEntries(await Promise.all(PACKAGES.map(borrow)));
      const { plugins } = await import(new URL("plugins.js", here).href);
      return () => ({ __esModule: true, default: plugins(lab) });
    },
  };
}
