// The course's site keeps a student's work safe. `lab` has JupyterLab's packages, by name.

import { addBackups } from "./backups.js";
import { offerCorrection } from "./corrections.js";
import { Drive } from "./drive.js";
import { Saver, savingExecutor } from "./saving.js";
import { explainStop } from "./stopping.js";

const KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel";
const WHOLE_WORDS = `.jp-OutputArea-output pre, .jp-RenderedText pre {
  word-break: normal !important; overflow-wrap: anywhere !important; }`;

export function plugins(lab) {
  bypassCache(lab.coreutils.PageConfig);
  let saver;
  const executor = {
    id: "kb-agent:executor",
    description: "Saves before a cell runs.",
    autoStart: true,
    provides: lab.notebook.INotebookCellExecutor,
    activate: () => savingExecutor(lab, () => saver.saveAll()),
  };
  const work = {
    id: "kb-agent:work",
    description: "Saves, backs up, restores and corrects a student's work.",
    autoStart: true,
    requires: [lab.notebook.INotebookTracker, lab.docmanager.IDocumentManager],
    optional: [lab.mainmenu.IMainMenu],
    activate(app, notebooks, documents, menus) {
      const drive = new Drive(lab, app.serviceManager.contents, documents);
      drive.askBeforeRenamingOverWork();
      saver = new Saver(lab, drive);
      documents.activateRequested.connect((_, path) => saver.watch(drive.opened(path)));
      notebooks.widgetAdded.connect(async (_, panel) => {
        await saver.watch(panel.context);
        await Promise.all([app.restored, panel.revealed]); // or the dialog takes its focus
        await offerCorrection(lab, drive, panel.context);
      });
      addBackups(lab, app, menus, drive, saver);
      explainStop(lab, app, notebooks);
      document.head.appendChild(document.createElement("style")).textContent = WHOLE_WORDS;
    },
  };
  return [executor, work];
}

/** The lists of wheels and of files keep their names when a site is built again. */
function bypassCache(config) {
  const fresh = `?visit=${Date.now()}`;
  const settings = JSON.parse(config.getOption("litePluginSettings"));
  settings[KERNEL].loadPyodideOptions.lockFileURL += fresh;
  config.setOption("litePluginSettings", JSON.stringify(settings));
  config.setOption("contentsAllJsonFile", config.getOption("contentsAllJsonFile") + fresh);
}
