// Steps through the slides. The address holds the place, as #slide.step, so a reload keeps it.
// The presenter view is this same page in a second window, and each follows the other.
const slides = [...document.querySelectorAll(".slide")];
const steps = slides.flatMap((slide, index) => {
  const own = new Set([...slide.querySelectorAll("[data-step]")].map((cell) => +cell.dataset.step));
  return [...own].map((step) => ({ slide, step, name: `${index + 1}${step ? `.${step}` : ""}` }));
});
const byId = (id) => document.getElementById(id);
const isPresenter = location.search === "?presenter";
let [at, inSight] = [0, []];
document.documentElement.dataset.theme = localStorage.getItem("theme"); // as chosen on the other pages

function reveal(slide, step) {
  for (const cell of slide.querySelectorAll("[data-step]")) cell.classList.toggle("later", cell.dataset.step > step);
  return slide;
}

function go(to) {
  at = Math.max(0, Math.min(steps.length - 1, to));
  const { slide, step, name } = steps[at];
  for (const each of slides) each.classList.toggle("present", each === slide);
  reveal(slide, step);
  // Or after a rehearsal, an answer would stand under whatever its picture was dragged to.
  for (const picture of inSight) if (!picture.checkVisibility()) picture.rewind();
  inSight = [...slide.querySelectorAll(".apteach")].filter((picture) => picture.checkVisibility());
  history.replaceState(history.state, "", `#${name}`);
  if (!isPresenter) return;
  const next = steps[at + 1];
  byId("coming").replaceChildren(next ? reveal(next.slide.cloneNode(true), next.step) : "The end");
  byId("notes").replaceChildren(...[...slide.querySelectorAll("aside > *")].map((note) => note.cloneNode(true)));
}

function goToName(name) {
  const found = steps.findIndex((step) => step.name === name);
  go(found < 0 ? at : found);
}

const turn = (by) => (document.activeElement.blur(), go(at + by));
const actions = {
  back: () => turn(-1),
  forward: () => turn(1),
  fill: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  present: () => isPresenter || window.open(`?presenter${location.hash}`, "presenter", "width=1200,height=700"),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = (event) => (event.target.blur(), action());

const ANYWHERE = { PageDown: actions.forward, PageUp: actions.back, p: actions.present, f: actions.fill };
const OFF_CONTROLS = {
  ...{ ArrowRight: actions.forward, ArrowDown: actions.forward, " ": actions.forward },
  ...{ ArrowLeft: actions.back, ArrowUp: actions.back, Home: () => go(0), End: () => go(Infinity) },
};
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const typed = byId("typed").value;
  byId("typed").value = /^\d$/.test(event.key) ? (typed + event.key).slice(-3) : "";
  const inControl = event.target.closest(event.key === " " ? "button, input, [role=slider]" : "input, select, [role=slider], #notes");
  const jump = typed && event.key === "Enter" && (() => goToName(`${+typed}`));
  const action = jump || ANYWHERE[event.key.replace(/^.$/, (letter) => letter.toLowerCase())] || (!inControl && OFF_CONTROLS[event.key]);
  if (action) event.preventDefault(), event.stopPropagation(), action();
}
window.addEventListener("keydown", onKey, true);
window.onhashchange = () => goToName(location.hash.slice(1));
goToName(location.hash.slice(1));

// For js/presenter.js.
const pictures = () => [...steps[at].slide.querySelectorAll(".apteach")];
window.slideshow = { isPresenter, getStepIndex: () => at, showStep: go, getExplorers: pictures };
