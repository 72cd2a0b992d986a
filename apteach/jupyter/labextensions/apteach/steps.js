// Where a notebook's slides and their steps are, by the rules of jupyterlab-slideshow.
const typeOf = cell =>
  cell.getMetadata("jupyterlab-slideshow")?.layer ? "layer" : cell.getMetadata("slideshow")?.slide_type;

export const cellsOf = panel => [...(panel?.model?.cells ?? [])];
export const hasSlides = cells => cells.some(cell => typeOf(cell) === "slide");

// A step runs from its first cell to the last one after it that has no slide type.
export function stepsOf(cells) {
  const steps = [];
  let slide = 0;
  cells.forEach((cell, index) => {
    const type = typeOf(cell);
    if (["slide", "subslide"].includes(type) || !index) slide++;
    else if (!type) return void (steps.at(-1).last = index);
    else if (type !== "fragment") return;
    steps.push({ slide, first: index, last: index });
  });
  return steps;
}

// Whatever its slide type: it may be a copy of a projected cell.
export function skipNotes(cells) {
  for (const cell of cells) {
    const isNotes = cell.type === "markdown" && /^\s*\*\*Notes:?\*\*/i.test(cell.sharedModel.source);
    if (!isNotes || ["skip", "notes"].includes(typeOf(cell))) continue;
    cell.deleteMetadata("jupyterlab-slideshow");
    cell.setMetadata("slideshow", { slide_type: "skip" });
  }
}

// Or an added title would land at the foot of the slide before it.
export function startSlidesAtTitles(cells) {
  for (const cell of cells) {
    const isTitle = cell.type === "markdown" && /^\s*##? /.test(cell.sharedModel.source);
    if (isTitle && !typeOf(cell)) cell.setMetadata("slideshow", { slide_type: "slide" });
  }
}
