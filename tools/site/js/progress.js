// Marks each exercise on the contents page as solved, tried or open, and links to the next.
import { createElement } from "./elements.js";
import { work } from "./work.js";
import { findNextIndex, getStatus, STATUSES } from "./work_status.js";

const findLinks = (root) => [...root.querySelectorAll(".exercise-links a")];
const getLessonTitle = (link) => link.closest("li").querySelector(".lesson-title").textContent;

function describeCounts(links) {
  const linksByStatus = Map.groupBy(links, (link) => link.dataset.status);
  const statuses = STATUSES.filter((status) => linksByStatus.has(status));
  return statuses.map((status) => `${linksByStatus.get(status).length} ${status}`).join(", ");
}

function renderNextExercise(links) {
  const next = links[findNextIndex(links.map((link) => link.dataset.status))];
  if (!next) return links.length ? [`You have solved all ${links.length} exercises.`] : [];
  const link = createElement("a", { href: next.href }, `${getLessonTitle(next)}, “${next.textContent}”`);
  return [createElement("b", {}, "Next: ", link), createElement("br"), `In all: ${describeCounts(links)}.`];
}

function renderProgress(lessonList) {
  const links = findLinks(lessonList);
  for (const link of links) {
    link.dataset.status = getStatus(work.getEntry(link.dataset.name));
    link.ariaLabel = `${link.textContent}: ${link.dataset.status}`;
  }
  for (const row of lessonList.children) {
    row.querySelector(".lesson-counts").textContent = describeCounts(findLinks(row));
  }
  document.getElementById("next-exercise").replaceChildren(...renderNextExercise(links));
}

const lessonList = document.getElementById("lesson-list");
if (lessonList) {
  document.getElementById("disk-note").hidden = !(location.protocol === "file:" && navigator.userAgent.includes("Firefox"));
  renderProgress(lessonList);
  work.addEventListener("change", () => renderProgress(lessonList));
}
