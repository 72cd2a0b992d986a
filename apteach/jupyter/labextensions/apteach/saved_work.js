// Writes a reader's clicks, drags and typed steps into the notebook. See saved_work.py.
// The extension tracks every open notebook. On a server without it, an explorer tracks its own.
const METADATA_KEY = "apteach";
const KEY_CODE_S = 83; // JupyterLab too reads the key code, whatever the keyboard layout
const TRACKER = Symbol.for("apteach.tracker"); // each explorer has its own copy of this module

class NotebookTracker {
  #context;
  #listeners = new AbortController();
  #isSaving = false;
  #isSavedSinceInput = false;
  #needsSave = false;

  constructor(context) {
    this.#context = context;
    context.sessionContext.iopubMessage.connect((_, message) => this.#applyMessage(message));
    context.saveState.connect((_, status) => this.#onSaveState(status));
    context.disposed.connect(() => this.#listeners.abort());
    const options = { capture: true, signal: this.#listeners.signal };
    for (const type of ["pointerdown", "keydown"]) {
      document.addEventListener(type, (event) => this.#onInput(event), options);
    }
    document.addEventListener("keydown", forwardSaveShortcut, options);
  }

  saveState(cell, key, state) {
    // A slideshow stores none, so that running it again resets its pictures after a rehearsal.
    if (this.#cells.some((each) => each.getMetadata("slideshow")?.slide_type === "slide")) return;
    const states = cell.getMetadata(METADATA_KEY) ?? {};
    if (JSON.stringify(states[key]) === JSON.stringify(state)) return;
    cell.setMetadata(METADATA_KEY, { ...states, [key]: state });
    // The save was meant to include this input, which was still on its way through the kernel.
    this.#needsSave ||= this.#isSavedSinceInput;
    queueMicrotask(() => this.#saveIfNeeded());
  }

  get #cells() {
    return [...this.#context.model.cells];
  }

  // JupyterLab applies an update only if this page ran the cell, so not after a reload.
  #applyMessage({ parent_header: request, content: { data, metadata, transient } }) {
    const { id, key } = metadata?.[METADATA_KEY] ?? {};
    // Input from another browser tab must not make this one save its older copy of the notebook.
    if (!id || request.session !== this.#context.sessionContext.session?.kernel?.clientId) return;
    for (const cell of this.#cells) {
      for (let index = 0; index < (cell.outputs?.length ?? 0); index++) {
        const output = cell.outputs.get(index);
        if (output.metadata[METADATA_KEY]?.id !== id) continue;
        if (output.data["text/html"] !== data["text/html"]) {
          cell.outputs.set(index, { output_type: "display_data", data, metadata });
        }
        const state = transient[METADATA_KEY];
        if (state !== null) this.saveState(cell, key, state);
      }
    }
  }

  #onInput({ target }) {
    if (target.closest?.(".jp-OutputArea")) this.#isSavedSinceInput = false;
  }

  #onSaveState(status) {
    this.#isSaving = status === "started";
    if (this.#isSaving) [this.#isSavedSinceInput, this.#needsSave] = [true, false];
    else if (status === "completed") queueMicrotask(() => this.#saveIfNeeded());
  }

  #saveIfNeeded() {
    if (this.#needsSave && !this.#isSaving) this.#context.save().catch(console.warn);
  }
}

// An element in an output may keep keys from JupyterLab, as a widget's text field does.
function forwardSaveShortcut(event) {
  const { target, ctrlKey, metaKey, keyCode } = event;
  const cellNode = target.closest?.(".jp-OutputArea")?.closest(".jp-Cell");
  if (!cellNode || !(ctrlKey || metaKey) || keyCode !== KEY_CODE_S) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (target.matches(".apteach input[type=text]")) {
    target.dispatchEvent(new Event("change", { bubbles: true })); // submits the typed text
  }
  cellNode.dispatchEvent(new KeyboardEvent("keydown", event));
}

// A multiple choice is plain HTML, which works without a kernel, so the browser updates it.
function saveChoice(panel, clicked) {
  const { node, model: cell } = panel.content.widgets.find((each) => each.node.contains(clicked));
  const outputNode = clicked.closest(".jp-OutputArea-child");
  const index = [...node.querySelectorAll(".jp-OutputArea-child")].indexOf(outputNode);
  const output = cell.outputs.get(index)?.toJSON();
  // The names are read from the output's source: an untrusted notebook shows it without them.
  const source = new DOMParser().parseFromString(output?.data?.["text/html"] ?? "", "text/html");
  const [shown, saved] = [outputNode, source].map((root) => [...root.querySelectorAll("details")]);
  const position = shown.indexOf(clicked);
  const name = saved[position]?.getAttribute("name");
  if (!name?.startsWith("exercises.")) return;

  const options = saved.filter((details) => details.getAttribute("name") === name);
  saved.forEach((details, other) => {
    details.open = shown[other].open && (other === position || !options.includes(details));
  });
  const data = { ...output.data, "text/html": source.body.innerHTML };
  cell.outputs.set(index, { ...output, data });
  const chosenIndex = clicked.open ? options.indexOf(saved[position]) : null;
  trackNotebook(panel.context).saveState(cell, name.split(" ")[0], chosenIndex);
  // The new output replaces the element that had the focus.
  requestAnimationFrame(() => {
    outputNode.querySelectorAll("summary")[position]?.focus({ preventScroll: true });
  });
}

export function trackNotebook(context) {
  return (context[TRACKER] ??= new NotebookTracker(context));
}

export function trackNotebooks(app) {
  const getPanels = () => {
    const widgets = [...app.shell.widgets("main")];
    return widgets.filter((widget) => widget.context?.model.cells);
  };
  const trackAll = () => getPanels().forEach((panel) => trackNotebook(panel.context));
  app.restored.then(trackAll);
  app.shell.currentChanged?.connect(trackAll);
  document.addEventListener("click", ({ target }) => {
    const details = target.closest?.(".jp-Cell .jp-OutputArea summary")?.parentNode;
    const panel = details && getPanels().find(({ node }) => node.contains(details));
    if (panel) setTimeout(() => saveChoice(panel, details)); // once the click has toggled it
  });
}
