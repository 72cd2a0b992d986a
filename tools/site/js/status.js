// The status line of a form: progress while Python loads or runs, then a verdict or a notice.
import { getDownloadedFraction } from "./download.js";
import { createElement } from "./elements.js";
import { manifest } from "./manifest.js";
import { isPythonReady } from "./python.js";

const PROGRESS_INTERVAL_MS = 200;

/** Return a panel for a verdict in plain text, such as a saved one. */
export function createVerdictPanel({ code, message }) {
  const title = createElement("b", {}, manifest.verdictTitles[code] ?? "");
  return createElement("div", { className: `verdict ${code}` }, title, title.textContent ? ` ${message}` : message);
}

export const createNoticePanel = (message) => createVerdictPanel({ code: "blank", message });

/** Show progress in `status`, unless the wait is short. Return a function that ends this. */
export function showProgress(status) {
  const label = createElement("span", {});
  const bar = createElement("progress", { ariaLabel: "Progress" });
  const panel = createElement("div", { className: "verdict blank" }, label, " ", bar);
  const updatePanel = () => {
    const fraction = getDownloadedFraction();
    let text = isPythonReady() ? "Running…" : "Starting Python…";
    if (fraction < 1) {
      text = "Downloading Python, once for the whole course…";
      bar.value = fraction;
    } else {
      bar.removeAttribute("value");
    }
    if (label.textContent !== text) label.textContent = text; // A screen reader reads each change.
    if (!panel.isConnected) status.replaceChildren(panel);
  };
  const timer = setInterval(updatePanel, PROGRESS_INTERVAL_MS);
  return () => {
    clearInterval(timer);
    panel.remove();
  };
}
