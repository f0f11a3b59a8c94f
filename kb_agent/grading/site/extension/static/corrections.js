// Tells a student of a newer edition of a notebook, and has Python carry the answers over.

import { EARLIER, gist } from "./drive.js";

const edition = (notebook) => notebook?.metadata?.kb_agent?.edition;

export async function offerCorrection(lab, drive, context) {
  const { Dialog, showDialog, showErrorMessage } = lab.apputils;
  const newer = (await drive.handedOut(context.path))?.content;
  if (!edition(newer) || edition(newer) === edition(context.model.toJSON())) return;
  const { button } = await showDialog({
    title: `There is a newer ${context.path}`,
    body:
      "Your instructor has changed this notebook. Updating carries your answers and your own " +
      `cells over, and keeps this copy in the folder “${EARLIER}”.`,
    buttons: [Dialog.cancelButton({ label: "Later" }), Dialog.okButton({ label: "Update" })],
  });
  if (!button.accept) return;
  const { Notification } = lab.apputils;
  const waiting = Notification.emit("Updating, once Python has started…", "in-progress", {
    autoClose: false,
  });
  try {
    const said = await update(drive, context, newer);
    showDialog({ title: `Updated ${context.path}`, body: said, buttons: [Dialog.okButton()] });
  } catch (error) {
    showErrorMessage("Your notebook is as it was", `It could not be updated: ${error}`);
  } finally {
    Notification.dismiss(waiting);
  }
}

async function update(drive, context, newer) {
  const shown = () => ({ type: "notebook", format: "json", content: context.model.toJSON() });
  await context.sessionContext.ready;
  let own, carried;
  do {
    own = shown();
    carried = await carryOver(context.sessionContext.session.kernel, own.content, newer);
  } while (gist(own) !== gist(shown())); // the student may type while Python starts
  const copy = await drive.keep(context.path, own);
  context.model.fromJSON(carried.notebook);
  await context.save();
  return [...carried.notes, `Your earlier copy is ${copy}.`].join(" ");
}

async function carryOver(kernel, own, newer) {
  const both = JSON.stringify(JSON.stringify([own, newer])); // which Python reads as a string
  const code = `__import__("kb_agent.notebook.site_kernel").notebook.site_kernel.correct(${both})`;
  const running = kernel.requestExecute({ code, silent: true });
  let answer;
  running.onIOPub = ({ content }) => {
    answer ??= content.data?.["text/plain"];
  };
  const reply = await running.done;
  if (!answer) throw new Error(reply.content.evalue ?? "Python gave no answer");
  return JSON.parse(answer);
}
