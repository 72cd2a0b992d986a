// Highlights the search terms on a result's page. A CSS highlight leaves the DOM unchanged.
const PARAMETER_NAME = "highlight";

function appendQueryToResults(results, query) {
  const observer = new MutationObserver(() => {
    for (const link of results.querySelectorAll("a")) link.search = new URLSearchParams({ [PARAMETER_NAME]: query });
  });
  observer.observe(results, { childList: true, subtree: true });
}

function* findMatches(root, terms) {
  const pattern = new RegExp(terms.join("|"), "giu");
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest("svg, math, script, style")) continue;
    for (const { 0: text, index } of node.data.matchAll(pattern)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      yield range;
    }
  }
}

const url = new URL(location);
const results = document.getElementById("search-results");
if (results) appendQueryToResults(results, url.searchParams.get("q") ?? "");

// One letter would match all over the page.
const terms = url.searchParams.get(PARAMETER_NAME)?.match(/[\p{L}\p{N}_]{2,}/gu);
if (terms) {
  url.searchParams.delete(PARAMETER_NAME);
  history.replaceState(history.state, "", url);
  CSS.highlights?.set("search-match", new Highlight(...findMatches(document.querySelector("[role=main]"), terms)));
  addEventListener("keydown", ({ key }) => key === "Escape" && CSS.highlights?.clear());
}
