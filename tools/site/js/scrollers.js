// Marks each element that scrolls sideways: for the keyboard to reach it, and for phone.css.
const SCROLLERS = `pre, article p:has(img), .table-wrapper, .formula, .inline-formula, .output, .apteach-caption,
  .stage table, .preview, .cm-scroller, [style*="overflow-x"]`;

function markOverflow(element) {
  const hiddenWidth = element.scrollWidth - element.clientWidth;
  const overflows = hiddenWidth > 1;
  if (overflows) element.dataset.overflow = element.scrollLeft < hiddenWidth - 1 ? "right" : "left";
  else delete element.dataset.overflow;
  if (element.matches(".cm-scroller")) return; // an editor has its own tab stop
  if (overflows) element.tabIndex = 0;
  else element.removeAttribute("tabindex");
}

const resizeObserver = new ResizeObserver((entries) => entries.forEach(({ target }) => markOverflow(target)));
const handleScroll = ({ target }) => markOverflow(target);

function observeScrollers(root) {
  for (const element of root.querySelectorAll(SCROLLERS)) {
    resizeObserver.unobserve(element); // observing anew reports it after the next layout
    resizeObserver.observe(element);
    element.addEventListener("scroll", handleScroll);
  }
}

observeScrollers(document);
// The math font changes the width of a formula, but not that of the element around it.
document.fonts.addEventListener("loadingdone", () => observeScrollers(document));
for (const exercise of document.querySelectorAll(".exercise")) {
  new MutationObserver(() => observeScrollers(exercise)).observe(exercise, { childList: true, subtree: true });
}
