// CodeMirror, as a script of its own that a page loads when it needs an editor.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/**
 * Show an editor instead of `textarea`, which gets its text and an input event on each edit.
 * Return a function that copies the text the other way.
 */
globalThis.apteachCreateEditor = (textarea) => {
  const submitForm = () => {
    textarea.form.requestSubmit();
    return true;
  };
  const copyToTextarea = ({ docChanged, state }) => {
    if (!docChanged || textarea.value === state.doc.toString()) return;
    textarea.value = state.doc.toString();
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const view = new EditorView({
    doc: textarea.value,
    selection: { anchor: textarea.selectionStart, head: textarea.selectionEnd },
    extensions: [
      keymap.of(["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run: submitForm }))),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      history(),
      lineNumbers(),
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter), // exercise.css has the colors of both themes.
      EditorView.contentAttributes.of({ "aria-label": textarea.ariaLabel, tabindex: "0" }),
      EditorView.updateListener.of(copyToTextarea),
    ],
  });
  // Sphinx would take "/" for its search box, as it does everywhere but in a form control.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  const hadFocus = document.activeElement === textarea;
  textarea.after(view.dom);
  textarea.hidden = true;
  if (hadFocus) view.focus();
  return () => {
    if (textarea.value === view.state.doc.toString()) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: textarea.value } });
  };
};
