// Saves a moment after each change, before any cell runs, and as the page closes.

import { gist } from "./drive.js";

const SOON = 1000; // milliseconds from a change to its saving
const HANDS_IN = /\bhand_in\(/;

export class Saver {
  constructor(lab, drive) {
    this.lab = lab;
    this.drive = drive;
    this.watched = new Map();
    this.unsaved = new Set(); // Jupyter's own flag forgets a change that is made during a save
    this.timer = 0;
    this.key = `kb-agent unsaved ${drive.site} `;
    this.recovered = this.recover();
    window.addEventListener("pagehide", () => this.stash());
    window.addEventListener("focus", () => this.catchUp());
    document.addEventListener("visibilitychange", () => this.saveAll());
  }

  /** Look after an open document. The promise is kept once it shows the latest work. */
  watch(context) {
    if (context && !this.watched.has(context)) this.watched.set(context, this.follow(context));
    return this.watched.get(context);
  }

  async follow(context) {
    context.disposed.connect(() => {
      this.watched.delete(context);
      this.unsaved.delete(context);
    });
    await context.ready;
    if ((await this.recovered).includes(context.path)) await context.revert();
    this.saveInTurn(context);
    context.model.contentChanged.connect(() => {
      this.unsaved.add(context);
      context.changes += 1;
      this.timer ||= window.setTimeout(() => this.saveAll(), SOON);
    });
  }

  /** Of two saves at once, the second would take the first for a change by someone else. */
  saveInTurn(context) {
    const save = context.save.bind(context);
    let last = Promise.resolve();
    const next = async () => {
      const changes = context.changes;
      if (await this.drive.isSavedElsewhere(context)) {
        // Jupyter will ask whether to overwrite that, and a hurried yes must lose nothing.
        await this.drive.keep(context.path, await this.drive.read(context.path));
      }
      await save();
      if (context.changes === changes) this.unsaved.delete(context);
    };
    context.changes = 0;
    context.save = () => {
      last = last.then(next, next);
      return last;
    };
  }

  /** Save whatever has changed, and tell whether all of it is safe. */
  async saveAll() {
    window.clearTimeout(this.timer);
    this.timer = 0;
    const saves = await Promise.allSettled([...this.unsaved].map((context) => context.save()));
    return saves.every((save) => save.status === "fulfilled");
  }

  /** Show what was saved in another tab. A new one opens the same notebooks as the last. */
  async catchUp() {
    for (const context of this.watched.keys()) {
      const isStale = context.isReady && (await this.drive.isSavedElsewhere(context));
      if (isStale && !this.unsaved.has(context)) {
        await context.revert();
        this.unsaved.delete(context);
      }
    }
  }

  /** A closing page cannot wait for a save. Only localStorage takes text at once, and not much. */
  stash() {
    for (const context of this.unsaved) {
      const { type, format, last_modified } = context.contentsModel;
      const content = type === "notebook" ? context.model.toJSON() : context.model.toString();
      for (const cell of content.cells ?? []) cell.outputs &&= [];
      const version = { type, format: type === "notebook" ? "json" : format, content };
      localStorage.setItem(this.key + context.path, JSON.stringify({ version, last_modified }));
    }
  }

  /** Save what the last page stashed, and list the files that this changes. */
  async recover() {
    const changed = [];
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(this.key))) {
      const path = key.slice(this.key.length);
      const { version, last_modified } = JSON.parse(localStorage[key]);
      const stored = await this.drive.read(path);
      if (!stored || gist(stored) !== gist(version)) {
        // It was saved since the page last looked: perhaps by another tab, with other work.
        if (stored && stored.last_modified !== last_modified) await this.drive.keep(path, stored);
        await this.drive.write(path, version);
        changed.push(path);
      }
      localStorage.removeItem(key);
    }
    return changed;
  }
}

/** Runs cells as Jupyter does, once `saveAll` is done. The last cell then reads what is shown. */
export function savingExecutor(lab, saveAll) {
  let turn = Promise.resolve(true);
  let gathering = false;

  // Run All asks for every cell at once. They share one save, and keep their order.
  const saved = () => {
    if (!gathering) {
      gathering = true;
      turn = turn.then(() => {
        gathering = false;
        return saveAll();
      });
    }
    return turn;
  };

  return {
    async runCell(options) {
      const { model } = options.cell;
      const isSaved = await saved();
      if (model.type === "code" && HANDS_IN.test(model.sharedModel.getSource())) {
        if (!isSaved) {
          const why = "Your work could not be saved, so a zip would not hold what you see.";
          lab.apputils.showErrorMessage("No zip was made", `${why} Choose File, then Download.`);
          return false;
        }
        const path = JSON.stringify(options.sessionContext.path);
        const code = `__import__("kb_agent.notebook.last_cell").notebook.last_cell.saved(${path})`;
        options.sessionContext.session?.kernel?.requestExecute({ code, silent: true });
      }
      return lab.notebook.runCell(options);
    },
  };
}
