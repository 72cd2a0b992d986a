// Lists what is too small, cut off or overlapping on the current page. test_phones.py evaluates this function.
// `svgSources` maps an image's URL to its text, which a page cannot read from disk.
(svgSources) => {
  const MIN_TEXT_PIXELS = 11;
  const MIN_INPUT_PIXELS = 16;
  const faults = new Set();
  const root = document.querySelector("article, #deck");
  const getFontSize = (element) => parseFloat(getComputedStyle(element).fontSize);
  const isScroller = (element) => getComputedStyle(element).overflowX === "auto";
  const findOutermostScroller = (element) =>
    element === root ? null : (findOutermostScroller(element.parentElement) ?? (isScroller(element) ? element : null));
  const isInside = (inner, outer) => inner.left >= outer.left - 1 && inner.right <= outer.right + 1;

  // A text's box is taller than its letters, so boxes count as overlapping only beyond this.
  const OVERLAP_TOLERANCE = 5;
  function* findOverlappingLabels(svg) {
    const texts = [...svg.querySelectorAll("text")].filter((text) => text.checkVisibility({ opacityProperty: true }));
    const boxes = texts.map((text) => text.getBoundingClientRect());
    for (const [index, a] of boxes.entries()) {
      for (const [otherIndex, b] of boxes.slice(0, index).entries()) {
        const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (Math.min(width, height) > OVERLAP_TOLERANCE) yield [texts[otherIndex].textContent, texts[index].textContent];
      }
    }
  }

  // Text in an <img> cannot be measured, so each SVG image becomes an element of the same size.
  for (const image of root.querySelectorAll("img")) {
    if (!image.checkVisibility()) continue;
    const { width, height } = image.getBoundingClientRect();
    const svg = new DOMParser().parseFromString(svgSources[image.currentSrc], "image/svg+xml").documentElement;
    Object.assign(svg.style, { width: `${width}px`, height: `${height}px`, maxWidth: "none" });
    image.after(svg);
    image.style.display = "none"; // not removed: some style rules depend on it
  }

  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  const screen = { left: 0, right: window.screen.width };
  let textCount = 0;
  while (walker.nextNode()) {
    const [text, element] = [walker.currentNode.data.trim().slice(0, 40), walker.currentNode.parentElement];
    range.selectNode(walker.currentNode);
    const bounds = range.getBoundingClientRect();
    if (!text || !bounds.width || element.closest(".visually-hidden")) continue;
    textCount++;
    const svg = element.ownerSVGElement;
    const matrix = svg ? element.getScreenCTM() : { a: 1, b: 0 };
    const size = getFontSize(element) * Math.hypot(matrix.a, matrix.b);
    if (size < MIN_TEXT_PIXELS) faults.add(`${size.toFixed(1)} px: ${text}`);
    if (svg && !isInside(bounds, svg.getBoundingClientRect())) faults.add(`outside its picture: ${text}`);
    if (!isInside(findOutermostScroller(element)?.getBoundingClientRect() ?? bounds, screen)) faults.add(`off screen: ${text}`);
  }

  for (const svg of root.querySelectorAll("svg:not(svg svg)")) {
    for (const pair of findOverlappingLabels(svg)) faults.add(`overlap: ${pair}`);
    const bounds = (findOutermostScroller(svg) ?? svg).getBoundingClientRect();
    if (!isInside(bounds, screen)) faults.add(`off screen: a picture ${bounds.width} px wide`);
  }
  for (const field of document.querySelectorAll("input, select, textarea, [contenteditable]")) {
    if (getFontSize(field) < MIN_INPUT_PIXELS) faults.add(`small input: ${field.outerHTML.slice(0, 60)}`);
  }
  if (document.documentElement.scrollWidth > screen.right) faults.add("the page scrolls sideways");
  return { faults: [...faults], textCount };
};
