// A browser cannot interrupt Python, so the Stop button offers what does stop it.

const STOPS = ["notebook:interrupt-kernel", "kernelmenu:interrupt"];
const GRACE = 1000; // milliseconds, in which a cell may begin, or end by itself

export function explainStop(lab, app, notebooks) {
  const { Dialog, showDialog } = lab.apputils;
  let asking = false;
  app.commands.commandExecuted.connect(async (_, { id }) => {
    const session = notebooks.currentWidget?.sessionContext;
    if (!STOPS.includes(id)) return;
    await new Promise((done) => setTimeout(done, GRACE));
    if (asking || session?.session?.kernel?.status !== "busy") return;
    asking = true;
    const { button } = await showDialog({
      title: "To stop this cell, restart Python",
      body:
        "A browser cannot interrupt Python. Restarting it keeps your notebook as it is, but " +
        "forgets your variables: run the cells from the top again.",
      buttons: [
        Dialog.cancelButton({ label: "Let it run" }),
        Dialog.warnButton({ label: "Restart Python" }),
      ],
    });
    asking = false;
    if (button.accept) await session.restartKernel();
  });
}
