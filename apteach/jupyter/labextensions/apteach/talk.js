// A slideshow while it is on: its steps, its slide numbers, its fit and its kernel.
import { keepFocusOnControls } from "./focus.js";
import { SlideLayout } from "./layout.js";
import { forgetPlace, rememberPlace, returnAfterReload, stayPutOnRunAll } from "./place.js";
import { rerunCells } from "./rerun.js";
import { scrollToStep } from "./scroll.js";
import { cellsOf, hasSlides, skipNotes, startSlidesAtTitles, stepsOf } from "./steps.js";

const STYLE = `
  .apteach-curtain #main { opacity: 0 }
  .apteach-corner { position: fixed; z-index: 100; top: 0.4vh; right: 2vh; font-size: 2.6vh;
    font-family: var(--jp-ui-font-family); color: var(--jp-ui-font-color2) }
  .apteach-corner output { margin-right: 1em; color: var(--jp-error-color1) }
  .apteach-corner button { display: none; margin-right: 1em; padding: 0; border: 0; font: inherit;
    color: inherit; background: none; cursor: pointer }
  .jp-Deck:has(.jp-deck-mod-visible .apteach-still):not(:has(.jp-deck-mod-visible .apteach-controls:not([inert])))
    .apteach-corner button, .apteach-corner button:disabled { display: inline }
  .jp-Deck:has(.apteach-corner) .apteach-notice { display: none } /* it names a menu out of reach */
`;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
document.head.append(element("style", { textContent: STYLE }));

class Talk {
  #typed = "";
  #number = element("span");
  #errorMessage = element("output");
  #wakeButton = element("button", { textContent: "Press R for live sliders", onclick: () => this.#wake() });
  #corner = element("div", { className: "apteach-corner" });
  #resizing = new ResizeObserver(() => requestAnimationFrame(() => this.#fit()));

  constructor(panel) {
    Object.assign(this, { panel, notebook: panel.content, layout: new SlideLayout(panel.content) });
    skipNotes(cellsOf(panel));
    startSlidesAtTitles(cellsOf(panel));
    for (const cell of this.notebook.widgets) if (cell.model.type === "markdown") cell.rendered = true;
    this.#corner.append(this.#errorMessage, this.#wakeButton, this.#number);
    panel.node.append(this.#corner);
    this.#resizing.observe(this.notebook.viewportNode);
    this.notebook.activeCellChanged.connect(this.#followSoon, this);
    panel.sessionContext.statusChanged.connect(this.#dismissDeathNotice, this);
    this.stopKeepingFocus = keepFocusOnControls(panel);
    this.#follow();
  }

  end() {
    this.#corner.remove();
    this.#resizing.disconnect();
    this.notebook.activeCellChanged.disconnect(this.#followSoon, this);
    this.panel.sessionContext.statusChanged.disconnect(this.#dismissDeathNotice, this);
    this.stopKeepingFocus();
    this.layout.dispose();
    forgetPlace();
    if (!this.panel.isDisposed) scrollToStep(this.notebook, this.#steps, this.step).catch(console.warn);
  }

  // Whether the key was meant for the talk.
  takes(key) {
    const typed = this.#typed;
    this.#typed = /^\d$/.test(key) ? (typed + key).slice(-3) : "";
    const wanted = key === "Enter" && this.#steps.find(step => step.slide === Number(typed));
    this.#show(wanted || this.step);
    if (/^r$/i.test(key)) this.#wake();
    return /^[\dr]$/i.test(key) || Boolean(typed && ["Enter", "Escape"].includes(key));
  }

  // Whether the key moved to another page of a slide that is larger than the screen.
  turnPage({ key, shiftKey }) {
    const direction = shiftKey || ["ArrowLeft", "ArrowUp"].includes(key) ? -1 : 1;
    const hasTurned = this.layout.showPage(this.layout.pageIndex + direction);
    this.#showNumber();
    return hasTurned;
  }

  get #steps() {
    return stepsOf(cellsOf(this.panel));
  }

  // After the slideshow has had its say, and before the browser paints.
  #followSoon() {
    queueMicrotask(() => this.#follow());
  }

  #follow() {
    const [steps, selected, before] = [this.#steps, this.notebook.activeCellIndex, this.step];
    let at = steps.findLastIndex(step => step.first <= selected);
    // The slideshow spends a click on each cell with no type, and reopens a slide at its answer.
    if (steps[at].first === before?.first && selected < before.last) at = Math.max(0, at - 1);
    if (steps[at].slide > before?.slide) at = steps.findIndex(step => step.slide === steps[at].slide);
    this.#show(steps[at]);
  }

  #show(step) {
    if (step.slide !== this.step?.slide) {
      this.layout.pageIndex = 0;
      this.#errorMessage.textContent = "";
    }
    this.step = step;
    this.notebook.activeCellIndex = step.last;
    this.#fit();
    rememberPlace(this.panel);
  }

  #fit() {
    if (!this.#corner.isConnected) return; // a late animation frame
    this.layout.update();
    this.#showNumber();
  }

  #showNumber() {
    const { pageIndex, pageCount } = this.layout;
    const page = pageCount > 1 ? ` (${pageIndex + 1}/${pageCount})` : "";
    this.#number.textContent = this.#typed ? `Go to ${this.#typed} ⏎` : `${this.step.slide}${page}`;
  }

  #dismissDeathNotice(_, status) {
    const escape = new KeyboardEvent("keydown", { key: "Escape", keyCode: 27 });
    if (status === "autorestarting") setTimeout(() => document.querySelector(".jp-Dialog")?.dispatchEvent(escape));
  }

  async #wake() {
    const button = this.#wakeButton;
    if (button.disabled) return;
    const label = button.textContent;
    Object.assign(button, { disabled: true, textContent: "Starting the sliders…" });
    this.#errorMessage.textContent = "";
    try {
      const [failure, ...others] = await rerunCells(this.panel);
      if (!failure) return;
      const slide = this.#steps.findLast(step => step.first <= failure.index).slide;
      const more = others.length ? `, and ${others.length} more` : "";
      this.#errorMessage.textContent = `${failure.errorName} on slide ${slide}${more}`;
    } catch (error) {
      console.warn(error);
      this.#errorMessage.textContent = "The kernel did not respond.";
    } finally {
      Object.assign(button, { disabled: false, textContent: label });
    }
  }
}

// Returns a getter for the current Talk, which is null outside a slideshow.
export function hostTalks(app) {
  let talk;
  const update = () => {
    const current = app.shell.currentWidget;
    const isOn = document.body.dataset.jpDeckMode === "presenting" && hasSlides(cellsOf(current));
    if (isOn && talk?.panel === current) return;
    talk?.end();
    talk = isOn ? new Talk(current) : null;
  };
  stayPutOnRunAll(app);
  returnAfterReload(app).then(() => {
    new MutationObserver(update).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
    app.shell.currentChanged?.connect(async (_, { newValue }) => (await newValue?.context?.ready, update()));
    update();
  });
  return () => talk;
}
