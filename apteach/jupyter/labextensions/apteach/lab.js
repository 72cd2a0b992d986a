// A JupyterLab extension that needs no build. The server that `apteach` or Binder starts loads
// it. On any other server the lecture's first cell runs this file, which then guards the keys and
// the pointer, but cannot reach JupyterLab for the rest.
(() => {
  const SPACE = { key: " ", keyCode: 32 };
  const PRESSES = { PageDown: SPACE, PageUp: { ...SPACE, shiftKey: true }, Escape: { key: "Escape", keyCode: 27 } };
  const SAVE = { key: "s", keyCode: 83, [/Mac/.test(navigator.platform) ? "metaKey" : "ctrlKey"]: true };
  const DIALOG_KEYS = /^(Enter|Escape|Tab)$/;
  const SLIDE_KEYS = /^(Arrow\w+| )$/;
  // JupyterLab truncates a notification after 140 characters.
  const ADVICE =
    "Unknown name. Most likely an earlier cell has not run. " +
    "If the name is in your answer, check its spelling, and put text in quotes.";

  const address = document.currentScript?.src;
  let getTalk = () => null;

  const presenting = () => document.body.dataset.jpDeckMode === "presenting";
  const during = (type, listener) =>
    window.addEventListener(type, event => presenting() && listener(event), true);
  const swallow = event => (event.preventDefault(), event.stopImmediatePropagation());

  // JupyterLab has a shortcut that edits the notebook on most keys, so only these few reach it.
  function guardKeys(event) {
    if (!event.isTrusted || (event.target.closest(".jp-Dialog") && DIALOG_KEYS.test(event.key))) return;
    const chord = event.ctrlKey || event.metaKey || event.altKey;
    const inControl = event.target.closest(".jupyter-widgets");
    const inEditor = event.target.closest(".cm-editor");
    const inField = inControl && event.target.matches("input:not([type=checkbox]), textarea, select, :read-write");
    if (!chord && !inField && getTalk()?.takes(event.key)) {
      swallow(event);
    } else if ((event.ctrlKey || event.metaKey) && !event.altKey && event.keyCode === SAVE.keyCode) {
      swallow(event);
      pressOnSlide(SAVE);
    } else if (event.key in PRESSES) {
      swallow(event); // a slider would take a clicker's keys as big steps
      pressOnSlide(PRESSES[event.key]);
    } else if (inEditor) {
      swallow(event);
    } else if (inControl && !chord && !(event.shiftKey && event.key === "Enter")) {
      // The control has the key, but it must not go on from there to JupyterLab.
      event.target.addEventListener("keydown", e => e.stopPropagation(), { once: true });
      if (event.key === "Enter") event.stopImmediatePropagation();
    } else if (chord || !SLIDE_KEYS.test(event.key) || (event.shiftKey && event.key !== " ")) {
      event.stopImmediatePropagation(); // the browser still acts on it, as on F11 or Tab
    } else {
      swallow(event);
      pressOnSlide({ key: event.key, keyCode: event.keyCode, shiftKey: event.shiftKey });
    }
  }

  function pressOnSlide(press) {
    if (SLIDE_KEYS.test(press.key) && getTalk()?.turnPage(press)) return;
    // The slideshow's own buttons answer its keys wherever the focus is.
    document.querySelector(".jp-Deck-Remote").dispatchEvent(
      new KeyboardEvent("keydown", { ...press, bubbles: true, cancelable: true }),
    );
  }

  // JupyterLab would select the touched cell, and the slideshow would go back to that cell's step.
  function keepFromNotebook({ type, target }) {
    target.closest?.(".jp-Cell")?.addEventListener(type, event => presenting() && event.stopPropagation(), { once: true });
  }

  // A click on a slider leaves the focus on its cell, where arrow keys would turn the slides.
  function keepFocusOnSlider(event) {
    const handle = event.target.closest(".widget-slider .noUi-target")?.querySelector(".noUi-handle");
    const focus = () => setTimeout(() => handle.focus());
    if (handle) window.addEventListener("pointerup", focus, { once: true, capture: true });
  }

  function adviseOnNameErrors(app) {
    const watched = new WeakSet();
    const watch = () => {
      const panel = app.shell.currentWidget;
      if (!panel?.sessionContext || watched.has(panel)) return;
      watched.add(panel);
      panel.sessionContext.iopubMessage.connect((_, { content }) => {
        if (content.ename !== "NameError" || presenting()) return;
        const setsUp = cell => cell.source.includes("from apteach import");
        if (!panel.model?.sharedModel.cells.some(setsUp)) return;
        const actions = [{ label: "Run All Cells", commandId: "notebook:run-all-cells" }];
        const options = { autoClose: 20_000, actions };
        app.commands.execute("apputils:notify", { message: ADVICE, type: "info", options });
      });
    };
    app.shell.currentChanged?.connect(watch);
  }

  if (window._JUPYTERLAB?.apteach) return;
  during("keydown", guardKeys);
  during("pointerdown", keepFocusOnSlider);
  for (const type of ["mousedown", "focusin"]) during(type, keepFromNotebook);
  for (const type of ["dblclick", "beforeinput", "paste", "cut"]) {
    during(type, event => event.target.closest?.(".jupyter-widgets") || swallow(event));
  }
  (window._JUPYTERLAB ??= {}).apteach = {
    init() {},
    async get() {
      const { hostTalks } = await import(new URL("talk.js", address));
      const { trackNotebooks } = await import(new URL("saved_work.js", address));
      const activate = app => {
        adviseOnNameErrors(app);
        trackNotebooks(app);
        getTalk = hostTalks(app);
      };
      return () => ({ __esModule: true, default: { id: "apteach:plugin", autoStart: true, activate } });
    },
  };
})();
