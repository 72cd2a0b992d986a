// A native slider jumps to a finger that only scrolls. So on a touch screen, explorer.css passes its
// pointer events to its label, and this module sets the value.
/* global addPointerListener, classifyTouch -- touch.js, which page.py puts before this file */
const THUMB_WIDTH = 16; // pixels

function setSliderValue(slider, value) {
  const previousValue = slider.value;
  slider.value = value; // which rounds and clamps it
  if (slider.value !== previousValue) slider.dispatchEvent(new Event("input", { bubbles: true }));
}

function moveSliderToPointer(slider, event) {
  const { left, width } = slider.getBoundingClientRect();
  setSliderValue(slider, (slider.max * (event.x - left - THUMB_WIDTH / 2)) / (width - THUMB_WIDTH));
}

function startSliderDrag(slider, event) {
  const initialValue = slider.value;
  const listeners = new AbortController();
  const cancelDrag = () => {
    listeners.abort();
    setSliderValue(slider, initialValue); // the browser took the gesture for a scroll or a zoom
  };
  addPointerListener(event, "pointermove", (move) => moveSliderToPointer(slider, move), listeners.signal);
  addPointerListener(event, "pointerup", () => listeners.abort(), listeners.signal);
  addPointerListener(event, "pointercancel", cancelDrag, listeners.signal);
  moveSliderToPointer(slider, event);
}

document.addEventListener("pointerdown", (press) => {
  const slider = press.target.matches(".apteach-controls > label") && press.target.control;
  if (slider?.type !== "range" || press.button || !press.isPrimary) return;
  const { left, right } = slider.getBoundingClientRect();
  if (press.x < left - THUMB_WIDTH / 2 || press.x > right + THUMB_WIDTH / 2) return;
  if (press.pointerType === "mouse") return startSliderDrag(slider, press);
  classifyTouch(press, {
    onDrag: (event) => startSliderDrag(slider, event),
    onTap: () => moveSliderToPointer(slider, press),
  });
});
