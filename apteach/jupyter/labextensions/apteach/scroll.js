// Scrolls the notebook to the step at which the slideshow was left.
const MAX_ATTEMPTS = 10;
const SETTLING_FRAME_COUNT = 3; // cells that come into view are rendered, and change height
const TOLERANCE_PX = 12; // the notebook has 10px of padding

// The slide's title goes to the top, unless the step's own cell would then be out of view.
export async function scrollToStep(notebook, steps, { slide, first }) {
  const controller = new AbortController(); // any input from the user ends the scrolling
  const { signal } = controller;
  for (const type of ["keydown", "pointerdown", "wheel"]) {
    window.addEventListener(type, () => controller.abort(), { capture: true, signal });
  }
  notebook.activeCellIndex = first;
  await new Promise(requestAnimationFrame); // JupyterLab lays the panel out again in the next frame
  await scrollToCell(notebook, steps.find(step => step.slide === slide).first, signal);
  if (getCellOffset(notebook, first) > 0.75 * notebook.node.clientHeight) await scrollToCell(notebook, first, signal);
  controller.abort();
}

// scrollToItem estimates the heights of the cells that it has not measured, so it can miss.
async function scrollToCell(notebook, index, signal) {
  for (let attempt = 0; attempt < MAX_ATTEMPTS && !signal.aborted; attempt++) {
    await notebook.scrollToItem(index, "start", 0);
    for (let frame = 0; frame < SETTLING_FRAME_COUNT; frame++) await new Promise(requestAnimationFrame);
    if (Math.abs(getCellOffset(notebook, index)) < TOLERANCE_PX) return;
  }
}

function getCellOffset(notebook, index) {
  const { node } = notebook.widgets[index];
  return node.offsetHeight ? node.getBoundingClientRect().top - notebook.node.getBoundingClientRect().top : Infinity;
}
