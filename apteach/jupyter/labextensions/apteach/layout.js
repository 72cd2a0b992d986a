// Fits a slide to the screen: scales it down to MIN_SCALE, and splits what still overflows into pages.
const MIN_SCALE = 0.6; // 18px text at 1280 x 720
const SCALE_STEP = 0.025;
const MAX_UNBROKEN_RATIO = 0.8; // of a page; a taller box may be split
const COLUMN_STRIDE_RATIO = 0.8; // of the visible width, so that a clipped column is whole on the next page
const CONTENT_SELECTOR = ".jp-deck-mod-visible :is(.jp-MarkdownOutput, .jp-OutputArea-output)";
const UNBROKEN_SELECTOR = "img, svg, tr, mjx-container, .apteach";

// The notebook's metadata defines --slide-text, and scales outputs by --slide-fit.
// These rules override that style, so that they also apply to existing copies of the notebook.
const STYLE = `
  .jp-Deck .apteach-scaled {
    .jp-WindowedPanel-outer { overflow: clip !important; height: 100vh }
    .jp-Cell {
      --slide-small-text: calc(max(0.8 * var(--slide-fit), ${MIN_SCALE}) * var(--slide-text));
      --slide-spacing: calc((var(--slide-fit) - 0.5) * 1.6em);
      --jp-content-font-size1: calc(var(--slide-fit) * var(--slide-text)) !important;
      --jp-code-font-size: var(--slide-small-text) !important;
      width: calc(38.25 * var(--slide-text)) !important;
    }
    .jp-MarkdownOutput h2 { font-size: calc(1.45 * var(--slide-text)) !important }
    .jp-RenderedHTMLCommon li { margin-block: var(--slide-spacing) !important }
    .jp-RenderedHTMLCommon :is(th, td) { padding-inline: max(0.4em, var(--slide-spacing)) !important }
    .jp-Cell-outputArea { max-height: none !important; box-shadow: none !important }
    .apteach { --jp-widgets-font-size: var(--slide-small-text) !important }
    .apteach-picture, .apteach-still img { max-width: 38.25em; margin-inline: auto }
    .apteach-wide {
      overflow: auto hidden !important;
      scrollbar-width: none;
      > :is(h2, p), tbody th { position: sticky; left: 0; background: var(--jp-layout-color0) }
    }
  }
`;
document.head.append(Object.assign(document.createElement("style"), { textContent: STYLE }));

const isTooWide = element => element.scrollWidth > element.clientWidth + 1;

// The boxes of the element's children, lines of text, pictures and table rows.
function getContentBoxes(element) {
  const range = new Range();
  range.selectNodeContents(element);
  return [range, ...element.querySelectorAll(UNBROKEN_SELECTOR)].flatMap(part => [...part.getClientRects()]);
}

// The {top, bottom} of each page, relative to viewportNode. No page ends inside a line or a picture.
function splitVertically(viewportNode, elements, pageHeight) {
  const { top: origin, height } = viewportNode.getBoundingClientRect();
  const boxes = height > pageHeight ? elements.flatMap(getContentBoxes) : [];
  const pages = [];
  for (let top = 0; ; ) {
    const limit = top + pageHeight;
    const overflowing = boxes.filter(box => box.bottom - origin > limit);
    if (!overflowing.length) return [...pages, { top, bottom: Infinity }];
    const bottom = overflowing
      .filter(box => box.height < MAX_UNBROKEN_RATIO * pageHeight)
      .reduce((minimum, box) => Math.min(minimum, box.top - origin), limit);
    pages.push({ top, bottom });
    top = bottom;
  }
}

// The scroll offset of each page, as a ratio of the visible width.
function splitHorizontally(wideElements) {
  const overflow = Math.max(0, ...wideElements.map(element => element.scrollWidth / element.clientWidth - 1));
  const strideCount = Math.ceil(overflow / COLUMN_STRIDE_RATIO);
  return [0, ...Array.from({ length: strideCount }, (_, index) => (overflow * (index + 1)) / strideCount)];
}

export class SlideLayout {
  pageIndex = 0;
  #notebook;
  #pages = [];
  #wideElements = [];

  constructor(notebook) {
    this.#notebook = notebook;
  }

  get pageCount() {
    return this.#pages.length;
  }

  update() {
    const { node, viewportNode } = this.#notebook;
    const hasLectureStyle = getComputedStyle(node).getPropertyValue("--slide-text");
    if (!hasLectureStyle || !innerHeight) return;
    node.classList.toggle("apteach-scaled", true);
    const elements = [...node.querySelectorAll(CONTENT_SELECTOR)];
    for (let scale = 1; scale > MIN_SCALE - SCALE_STEP / 2; scale -= SCALE_STEP) {
      node.style.setProperty("--slide-fit", scale.toFixed(3));
      if (viewportNode.offsetHeight <= innerHeight && !elements.some(isTooWide)) break;
    }

    this.#wideElements = elements.filter(isTooWide);
    for (const element of elements) element.classList.toggle("apteach-wide", this.#wideElements.includes(element));
    const leftRatios = splitHorizontally(this.#wideElements);
    this.#pages = splitVertically(viewportNode, elements, innerHeight).flatMap(page =>
      leftRatios.map(leftRatio => ({ ...page, leftRatio })),
    );
    this.showPage(Math.min(this.pageIndex, this.pageCount - 1));
  }

  // Returns whether the slide has a page with this index.
  showPage(index) {
    if (!this.#pages[index]) return false;
    const { top, bottom, leftRatio } = this.#pages[index];
    this.pageIndex = index;
    Object.assign(this.#notebook.viewportNode.style, {
      translate: top ? `0 ${-top}px` : "",
      clipPath: bottom < Infinity ? `xywh(0 0 100% ${bottom}px)` : "",
    });
    for (const element of this.#wideElements) element.scrollLeft = leftRatio * element.clientWidth;
    return true;
  }

  dispose() {
    this.#notebook.node.classList.remove("apteach-scaled");
    Object.assign(this.#notebook.viewportNode.style, { translate: "", clipPath: "" });
  }
}
