// The contents page's Export, Import and Reset buttons. What they overwrite is downloaded first.
import { createElement } from "./elements.js";
import { work } from "./work.js";
import { compareEntries, WorkFileError } from "./work_file.js";
import { downloadEntries, readEntries } from "./work_transfer.js";

const MAX_LISTED_CONFLICTS = 5;
const NO_WORK_MESSAGE = "This browser has no saved work.";

const formatCount = (count) => `${count} ${count === 1 ? "answer" : "answers"}`;

/** Show a modal dialog. Resolve with the chosen key of `labels`, or with "" if it is cancelled. */
function askQuestion(question, labels) {
  const buttons = Object.entries({ ...labels, "": "Cancel" }).map(([value, label]) =>
    createElement("button", { value, autofocus: !value }, label),
  );
  const dialog = createElement(
    "dialog",
    { className: "work-dialog", ariaLabel: question },
    createElement("p", {}, question),
    createElement("form", { method: "dialog", className: "work-buttons" }, ...buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/** Return the label of the entry called `name`, if the contents list it. */
function describeEntry(name) {
  const links = [...document.querySelectorAll("#lesson-list [data-name]")];
  const link = links.find(({ dataset }) => name === dataset.name || name.startsWith(`${dataset.name}/`));
  return link ? `“${link.textContent}”` : name.slice(0, 80);
}

function exportWork() {
  const entries = work.getEntries();
  if (!entries.size) return NO_WORK_MESSAGE;
  return `Exported ${formatCount(entries.size)} as ${downloadEntries(entries)}.`;
}

function askAboutConflicts(conflicts) {
  const descriptions = [...new Set(conflicts.map(([name]) => describeEntry(name)))];
  if (descriptions.length > MAX_LISTED_CONFLICTS) descriptions.splice(MAX_LISTED_CONFLICTS, Infinity, "and more");
  return askQuestion(
    `The file and this browser differ in ${formatCount(conflicts.length)}: ${descriptions.join(", ")}. ` +
      "If you use the file's, a copy of this browser's work is downloaded first.",
    { keep: "Keep this browser's", replace: "Use the file's" },
  );
}

async function importWork(file) {
  let imported;
  try {
    imported = await readEntries(file);
  } catch (error) {
    if (!(error instanceof WorkFileError)) throw error;
    return `${file.name} was not imported. ${error.message} Your work is unchanged.`;
  }
  const initialConflicts = compareEntries(work.getEntries(), imported).conflicts;
  const choice = initialConflicts.length ? await askAboutConflicts(initialConflicts) : "keep";
  if (!choice) return "Nothing was imported.";

  const existing = work.getEntries(); // Another tab may have saved while the dialog was open.
  const { additions, conflicts } = compareEntries(existing, imported);
  const changes = choice === "replace" ? [...additions, ...conflicts] : additions;
  let note = "";
  if (choice === "replace") note = `Your earlier work is in ${downloadEntries(existing)}.`;
  else if (conflicts.length) note = `Kept this browser's version of ${formatCount(conflicts.length)}.`;
  else if (!changes.length) return `This browser already has everything in ${file.name}.`;
  work.saveEntries(changes);
  if (work.hasUnsavedEntries) return `This browser could not save all of ${file.name}, so keep the file. ${note}`;
  return `Imported ${formatCount(changes.length)}. ${note}`;
}

async function resetWork() {
  const entryCount = work.getEntries().size;
  if (!entryCount) return NO_WORK_MESSAGE;
  const question =
    `Remove ${formatCount(entryCount)} from this browser, and start the course again? ` +
    "A copy is downloaded first, which you can import.";
  if (!(await askQuestion(question, { reset: "Download a copy and reset" }))) return "Nothing was removed.";
  const entries = work.getEntries();
  const fileName = downloadEntries(entries);
  work.removeEntries(entries.keys());
  return `Removed ${formatCount(entries.size)}. The copy is ${fileName}.`;
}

if (document.getElementById("work-controls")) {
  const status = document.getElementById("work-status");
  const fileInput = document.getElementById("work-file");
  document.getElementById("export-work").onclick = () => (status.textContent = exportWork());
  document.getElementById("reset-work").onclick = async () => (status.textContent = await resetWork());
  document.getElementById("import-work").onclick = () => fileInput.click();
  fileInput.onchange = async () => {
    const [file] = fileInput.files;
    fileInput.value = ""; // Otherwise choosing the same file again is no change.
    status.textContent = "";
    status.textContent = await importWork(file);
  };
}
