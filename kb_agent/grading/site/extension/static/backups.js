// One action that backs up all of a student's work, and one that restores it.

import { EARLIER, gist, timeForName } from "./drive.js";

const FORMAT = "kb-agent back-up 1";

/** Add both to the File menu, and as a menu of their own, where they cannot be missed. */
export function addBackups(lab, app, menus, drive, saver) {
  const actions = {
    "kb-agent:back-up": { label: "Back Up All My Work", act: () => backUp(lab, drive) },
    "kb-agent:restore": { label: "Restore from a Back-up…", act: restoreChosen(lab, drive) },
  };
  const items = Object.entries(actions).map(([command, { label, act }]) => {
    const execute = async () => {
      await saver.saveAll();
      await act().catch((error) => lab.apputils.showErrorMessage(label, error.message));
    };
    app.commands.addCommand(command, { label, execute });
    return { command };
  });
  menus?.fileMenu.addGroup(items, 0);
}

async function backUp(lab, drive) {
  const work = (await drive.allWork()).filter(({ path }) => !path.endsWith(".zip")); // hand-ins
  const files = work.map(({ path, type, format, content, last_modified }) => {
    const shown = type === "notebook" && drive.opened(path)?.model.toJSON(); // if saving fails
    return { path, type, format, content: shown || content, last_modified };
  });
  const course = lab.coreutils.PageConfig.getOption("appName");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ format: FORMAT, files })]));
  link.download = `${course} back-up ${timeForName()}.json`;
  link.click();
  const said = `${link.download} holds ${count(files)}. Keep it somewhere safe.`;
  lab.apputils.Notification.success(said, { autoClose: 10_000 });
}

function restoreChosen(lab, drive) {
  return async () => {
    const input = document.createElement("input");
    Object.assign(input, { type: "file", accept: ".json,.ipynb" });
    await new Promise((done) => {
      input.onchange = input.oncancel = done;
      input.click();
    });
    const [chosen] = input.files ?? [];
    if (chosen) await restore(lab, drive, await filesIn(chosen, drive));
  };
}

/** The files in a back-up. A notebook that was downloaded alone is a back-up of itself. */
async function filesIn(chosen, drive) {
  const content = await new Response(chosen).json().catch(() => null);
  if (content?.format === FORMAT) return content.files;
  if (!Array.isArray(content?.cells)) {
    throw new Error(`${chosen.name} is not a whole back-up or notebook. Nothing was changed.`);
  }
  const path = content.metadata?.kb_agent?.path ?? (await placeOf(chosen.name, drive));
  const last_modified = new Date(chosen.lastModified).toISOString();
  return [{ path, type: "notebook", format: "json", content, last_modified }];
}

/** File, Download once gave ex0/tree_node.ipynb the name ex0_tree_node.ipynb. */
async function placeOf(name, drive) {
  const path = name.replace(/ ?\(\d+\)(?=\.ipynb$)/, "").replace("_", "/");
  return (await drive.handedOut(path)) ? path : name;
}

async function restore(lab, drive, files) {
  const { Dialog, showDialog } = lab.apputils;
  const restored = [];
  for (const file of files) {
    const here = await drive.read(file.path);
    if (here && gist(here) === gist(file)) continue;
    if (here && (await drive.isWork(here))) {
      const replace = await mayReplace(lab, here, file);
      await drive.keep(file.path, replace ? here : file);
      if (!replace) continue;
    }
    await drive.replace(file.path, file);
    restored.push(file.path);
  }
  const title = restored.length ? `Restored ${count(restored)}` : "Nothing was replaced";
  await showDialog({ title, body: restored.join(", "), buttons: [Dialog.okButton()] });
}

async function mayReplace(lab, here, file) {
  const { Dialog, showDialog } = lab.apputils;
  const when = (each) => new Date(each.last_modified).toLocaleString();
  const { button } = await showDialog({
    title: `This browser has other work in ${file.path}`,
    body:
      `It was saved at ${when(here)}, and the back-up's at ${when(file)}. ` +
      `The one that you do not choose is kept in the folder “${EARLIER}”.`,
    buttons: [
      Dialog.cancelButton({ label: "Keep this browser's" }),
      Dialog.warnButton({ label: "Use the back-up's" }),
    ],
    defaultButton: 0,
  });
  return button.accept;
}

function count(files) {
  return files.length === 1 ? "1 file" : `${files.length} files`;
}
