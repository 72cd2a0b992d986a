// The controls that choose a practice problem or a mock exam by its kind and seed.
import { connectForms, warmUpForms } from "./answers.js";
import { requestPython } from "./python.js";
import { createNoticePanel, showProgress } from "./status.js";
import { work } from "./work.js";

export function connectPicker(form) {
  const problems = form.nextElementSibling;
  const controls = [...form.querySelectorAll("select, input")];
  const seedInput = controls.at(-1);
  const status = form.querySelector("[role=status]");
  const defaults = controls.map((control) => control.value);
  const [prefix] = problems.dataset.key.split("/");
  const builtHtmlByKey = { [problems.dataset.key]: problems.innerHTML };
  const readValues = () => controls.map((control) => control.value);
  let disconnectForms = connectForms(problems);
  let requestedKey;

  async function showProblems(values) {
    const key = (requestedKey = [prefix, ...values].join("/"));
    problems.hidden = key !== problems.dataset.key;
    status.replaceChildren();
    if (!problems.hidden) return;
    const endProgress = showProgress(status);
    try {
      const html = builtHtmlByKey[key] ?? (await requestPython({ action: "render_problems", key })).html;
      if (key !== requestedKey) return;
      disconnectForms();
      Object.assign(problems, { innerHTML: html, hidden: false }).dataset.key = key;
      disconnectForms = connectForms(problems);
      warmUpForms(problems);
    } catch (error) {
      if (key === requestedKey) status.replaceChildren(createNoticePanel(error.message));
    } finally {
      endProgress();
    }
  }

  function saveSelection() {
    if (!form.reportValidity()) return;
    seedInput.value = seedInput.valueAsNumber; // 01 and 1 are one seed.
    work.saveAnswer(form.dataset.entry, readValues());
    if (problems.hidden && status.hasChildNodes()) showProblems(readValues()); // after a failure
  }

  form.onchange = saveSelection;
  form.onsubmit = (event) => {
    event.preventDefault();
    saveSelection();
  };
  form.querySelector("button").onclick = () => {
    seedInput.stepUp();
    saveSelection();
  };
  work.subscribe(form.dataset.entry, (entry) => {
    const setValues = (values) => controls.forEach((control, index) => (control.value = values[index] ?? ""));
    setValues(entry?.answer ?? defaults);
    if (!form.checkValidity() || readValues().includes("")) setValues(defaults);
    showProblems(readValues());
  });
}
