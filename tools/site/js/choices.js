// Saves and restores predictions and multiple choices. The answer is the option's index.
import { work } from "./work.js";

for (const fieldset of document.querySelectorAll("fieldset.prediction")) {
  const options = [...fieldset.elements];
  const { name } = options[0];
  fieldset.addEventListener("change", ({ target }) => work.saveAnswer(name, options.indexOf(target)));
  work.subscribe(name, (entry) => {
    for (const [index, option] of options.entries()) option.checked = index === entry?.answer;
  });
}

for (const container of document.querySelectorAll("[data-outcomes]")) {
  const [defaultOutcome, ...outcomes] = container.children;
  work.subscribe(container.dataset.outcomes, (entry) => {
    const chosen = outcomes.find((_, index) => index === entry?.answer) ?? defaultOutcome;
    for (const outcome of container.children) outcome.hidden = outcome !== chosen;
  });
}

for (const container of document.querySelectorAll("[data-verdict-codes]")) {
  const name = container.closest("[data-exercise]").dataset.exercise;
  const codes = container.dataset.verdictCodes.split(" ");
  const options = [...container.querySelectorAll("details[name]")];
  for (const [index, option] of options.entries()) {
    // Not on "toggle", which a restore and the browser's text search also dispatch.
    option.querySelector("summary").addEventListener("click", (event) => {
      if (option.open) return;
      event.preventDefault();
      option.open = true;
      const verdict = { code: codes[index], message: option.lastElementChild.textContent };
      work.saveEntries([[name, { answer: index, verdict }]]);
    });
  }
  work.subscribe(name, (entry) => {
    for (const [index, option] of options.entries()) option.open = index === entry?.answer;
    const spoiler = options[0].parentElement.closest("details");
    if (spoiler && entry) spoiler.open = true;
  });
}
