// Brings a talk back to its step after a reload or Run All.
// jupyterlab-slideshow shows the step of the selected cell, so to keep one is to keep the other.
import { cellsOf, hasSlides } from "./steps.js";

const KEY = "apteach-place"; // in sessionStorage, which outlives a reload of this tab
const PATIENCE_MS = 20_000;

const stored = JSON.parse(sessionStorage.getItem(KEY));
const wasReloaded = Boolean(stored) && decodeURIComponent(location.pathname).endsWith(`/${stored.path}`);
// Until the slideshow is back, JupyterLab shows the notebook with its notes and answers.
document.body.classList.toggle("apteach-curtain", wasReloaded);

export function rememberPlace(panel) {
  // With the cells before it, since a reload loses one that was never saved.
  const ids = cellsOf(panel).slice(0, panel.content.activeCellIndex + 1).map(cell => cell.id);
  sessionStorage.setItem(KEY, JSON.stringify({ path: panel.context.path, ids }));
}

export const forgetPlace = () => sessionStorage.removeItem(KEY);

export async function returnAfterReload(app) {
  try {
    if (!wasReloaded) return;
    await app.restored;
    const panel = await soon(() => [...app.shell.widgets("main")].find(w => w.context?.path === stored.path));
    await panel.context.ready;
    app.shell.activateById(panel.id);
    await app.commands.execute("deck:start");
    await soon(() => panel.hasClass("jp-Deck")); // it may have been starting by itself
    panel.content.activeCellIndex = cellsOf(panel).findLastIndex(cell => stored.ids.includes(cell.id));
  } catch (error) {
    console.warn(error);
  } finally {
    forgetPlace();
    document.body.classList.remove("apteach-curtain");
  }
}

// Run All selects the last cell, which is the last slide.
export function stayPutOnRunAll(app) {
  const selected = new WeakMap();
  const note = notebook => queueMicrotask(() => selected.set(notebook, notebook.activeCellIndex));
  app.shell.currentChanged?.connect((_, { newValue }) => newValue?.content?.activeCellChanged?.connect(note));
  app.commands.commandExecuted.connect((_, { id }) => {
    const panel = app.shell.currentWidget;
    if (id !== "notebook:run-all-cells" || !hasSlides(cellsOf(panel))) return;
    panel.content.activeCellIndex = selected.get(panel.content) ?? 0;
    panel.content.scrollToItem(panel.content.activeCellIndex).catch(console.warn);
  });
}

async function soon(find) {
  for (let waited = 0; waited < PATIENCE_MS; waited += 50) {
    if (find()) return find();
    await new Promise(done => setTimeout(done, 50));
  }
  throw Error("The talk did not come back after the reload.");
}
