// Connects the forms of forms.py to the saved work and to Python. What a form shows follows its
// saved entry, so an edit clears the verdict, and two tabs agree.
import { connectField } from "./fields.js";
import { manifest } from "./manifest.js";
import {
  CrashError,
  FROM_DISK_MESSAGE,
  IS_FROM_DISK,
  requestPython,
  TIMEOUT_SECONDS,
  TimeoutError,
  UnavailableError,
} from "./python.js";
import { createNoticePanel, createVerdictPanel, showProgress } from "./status.js";
import { work } from "./work.js";

const TIMEOUT_MESSAGE =
  `Your code was stopped after ${TIMEOUT_SECONDS} seconds. Does each loop come nearer its end every time?`;
const CRASH_MESSAGE = "Your code crashed Python, which was restarted. Does a function call itself without end?";
const NOT_RUN_MESSAGE = "Run this code to see its output.";

const isCorrect = (entry) => entry?.verdict?.code === "correct";
const isEdited = (input) => input.value !== input.defaultValue;
const getTexts = (entry) => (Array.isArray(entry?.answer) ? entry.answer : []);

function makeRequest(form, texts) {
  const { key, step } = form.dataset;
  const { page, editorKeys } = manifest;
  if (step) return { action: "check_step", page, key, texts, index: Number(step) };
  if (!form.classList.contains("code")) return { action: "check_text", page, key, texts };
  const sources = Object.fromEntries(editorKeys.map((name) => [name, getTexts(work.getEntry(name))[0]]));
  return { action: "run_code", page, key, sources };
}

/** Return the reply for a request that failed. Only the student's own code gets a verdict. */
function describeFailure(error, form) {
  if (error.name === "AbortError") return { notice: "Stopped." };
  if (error instanceof UnavailableError) return { notice: error.message };
  if (!form.classList.contains("code")) return { notice: `The check failed. Try again. ${error.message}` };
  if (error instanceof TimeoutError) return { verdict: { code: "incorrect", message: TIMEOUT_MESSAGE } };
  if (error instanceof CrashError) return { verdict: { code: "incorrect", message: CRASH_MESSAGE } };
  throw error;
}

/** Return a function that disconnects `form` from the saved work. */
function connectForm(form) {
  const entryName = form.dataset.entry;
  const inputs = [...form.querySelectorAll("input, textarea")];
  const setters = inputs.map(connectField);
  const [status, printed, stopButton] = [":scope > [role=status]", ".printed", ".stop"].map((selector) =>
    form.querySelector(selector),
  );
  const readTexts = () => inputs.map((input) => input.value);
  const isChecked = form.closest(".exercise") !== null; // Otherwise it is an editor that only runs.
  let stopController;

  const showPrinted = (text) => {
    printed.hidden = false;
    printed.append(text);
  };

  async function requestReply(texts) {
    stopController = new AbortController();
    const endProgress = showProgress(status);
    form.ariaBusy = "true";
    if (printed) {
      Object.assign(printed, { hidden: true, textContent: "" });
      stopButton.hidden = false;
    }
    try {
      return await requestPython(makeRequest(form, texts), { onPrint: showPrinted, signal: stopController.signal });
    } catch (error) {
      return describeFailure(error, form);
    } finally {
      endProgress();
      form.ariaBusy = null;
      if (stopButton) stopButton.hidden = true;
    }
  }

  let isResubmitted = false;
  async function checkAnswer() {
    if (form.ariaBusy) {
      isResubmitted = true;
      return;
    }
    const texts = readTexts();
    work.saveAnswer(entryName, texts);
    isResubmitted = false;
    const { verdict, html, notice } = await requestReply(texts);
    if (readTexts().some((text, index) => text !== texts[index])) {
      if (isResubmitted) await checkAnswer();
      return;
    }
    if (verdict && isChecked) work.saveVerdict(entryName, texts, verdict);
    if (notice) status.replaceChildren(createNoticePanel(notice));
    else if (html === undefined) status.replaceChildren(createVerdictPanel(verdict));
    else status.innerHTML = html;
    if (!notice) form.querySelector(".built-output")?.remove();
    if (form.dataset.step && verdict?.code === "correct" && form.contains(document.activeElement)) {
      form.nextElementSibling?.querySelector("input").focus();
    }
  }

  form.oninput = () => {
    status.replaceChildren();
    work.saveAnswer(entryName, readTexts());
    if (form.dataset.defines) work.removeVerdict(form.dataset.defines);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    checkAnswer();
  };
  if (stopButton) stopButton.onclick = () => stopController.abort();
  if (form.dataset.submit === "button") {
    // Enter after the first answer of an exam would reveal the others.
    form.onkeydown = (event) => {
      if (event.key !== "Enter" || !inputs.includes(event.target)) return;
      event.preventDefault();
      (inputs[inputs.indexOf(event.target) + 1] ?? form.querySelector(":scope > button")).focus();
    };
  }

  // Text that was typed before this script ran is newer than the saved text.
  if (inputs.some(isEdited)) work.saveAnswer(entryName, readTexts());
  return work.subscribe(entryName, (entry) => {
    setters.forEach((setText, index) => setText(getTexts(entry)[index] ?? inputs[index].defaultValue));
    if (entry?.verdict) status.replaceChildren(createVerdictPanel(entry.verdict));
    else if (IS_FROM_DISK) status.replaceChildren(createNoticePanel(FROM_DISK_MESSAGE));
    else if (!isChecked && inputs.some(isEdited)) status.replaceChildren(createNoticePanel(NOT_RUN_MESSAGE));
    else status.replaceChildren();
    form.classList.toggle("edited", inputs.some(isEdited));
    if (printed && !entry) printed.hidden = true;
  });
}

/** Offer the steps after a wrong answer, and show each one once the previous one is right. */
function connectSteps(steps) {
  const forms = [...steps.querySelectorAll("form")];
  const answerName = forms[0].dataset.key;
  const updateVisibility = () => {
    const entries = forms.map((form) => work.getEntry(form.dataset.entry));
    const hasText = entries.map((entry) => getTexts(entry).some(Boolean));
    const code = work.getEntry(answerName)?.verdict?.code;
    if (hasText.includes(true) || (code && code !== "correct" && code !== "blank")) steps.hidden = false;
    forms.forEach((form, index) => {
      const isOpen = index === 0 || hasText[index] || isCorrect(entries[index - 1]);
      form.hidden = !isOpen && !form.contains(document.activeElement);
    });
  };
  steps.open = forms.some((form) => work.getEntry(form.dataset.entry));
  return [answerName, ...forms.map((form) => form.dataset.entry)].map((name) => work.subscribe(name, updateVisibility));
}

/** Connect the forms in `root`. Return a function that disconnects them. */
export function connectForms(root) {
  const unsubscribers = [
    ...[...root.querySelectorAll("form.answer")].map(connectForm),
    ...[...root.querySelectorAll("details.steps")].flatMap(connectSteps),
  ];
  return () => unsubscribers.forEach((unsubscribe) => unsubscribe());
}

/** Load Python, and prepare the first check of each text exercise in `root`. */
export function warmUpForms(root) {
  const forms = [...root.querySelectorAll("form.answer:not(.code, [data-step])")];
  const requests = forms.map(({ dataset: { key } }) => ({ action: "warm_up", page: manifest.page, key }));
  requests.push({ action: "preview_formula", text: "1", parameters: [] });
  return Promise.allSettled(requests.map((request) => requestPython(request, { isBackground: true })));
}
