// The inputs of a form: text boxes, a formula's preview, and code editors.
import { createElement } from "./elements.js";
import { getRuntimeUrl, manifest } from "./manifest.js";
import { requestPython } from "./python.js";

let editorScript; // a promise of editor.js

function loadEditorScript() {
  editorScript ??= new Promise((onload, onerror) => {
    document.head.append(createElement("script", { src: getRuntimeUrl(manifest.editor), onload, onerror }));
  }).catch((error) => {
    editorScript = undefined;
    throw error;
  });
  return editorScript;
}

/** Replace `textarea` with CodeMirror once it is near the viewport. Until then it works as it is. */
function upgradeTextarea(textarea, onUpgrade) {
  textarea.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    textarea.form.requestSubmit();
  };
  const observer = new IntersectionObserver(
    async (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      const isLoaded = await loadEditorScript().then(() => true, () => false);
      if (!isLoaded || textarea.hidden) return;
      observer.disconnect();
      onUpgrade(globalThis.apteachCreateEditor(textarea));
    },
    { rootMargin: "600px" },
  );
  observer.observe(textarea);
}

/** Return a function that typesets the text of `input`, with at most one request pending. */
function createPreviewUpdater(input) {
  const preview = input.parentElement.nextElementSibling;
  const parameters = input.dataset.parameters.split(" ");
  let shownText = "";
  let isPending = false;
  return async () => {
    if (isPending) return;
    isPending = true;
    try {
      while (shownText !== input.value) {
        const text = input.value;
        const isBackground = document.activeElement !== input;
        const request = { action: "preview_formula", text, parameters };
        preview.innerHTML = (await requestPython(request, { isBackground })).html;
        shownText = text;
      }
    } catch {
      preview.replaceChildren(); // A check reports why Python is unavailable.
    }
    isPending = false;
  };
}

/** Return a function that shows a text in `input`, which always holds the current text. */
export function connectField(input) {
  let refreshView = () => {};
  if (input.localName === "textarea") upgradeTextarea(input, (refreshEditor) => (refreshView = refreshEditor));
  if (input.dataset.parameters) refreshView = createPreviewUpdater(input);
  return (text) => {
    if (input.value !== text) input.value = text; // Setting it would move the caret.
    refreshView();
  };
}
