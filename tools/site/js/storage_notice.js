// Says that nothing is kept while storage is blocked or full, and offers an export instead.
import { createElement } from "./elements.js";
import { isStorageBlocked, isTemporary, work } from "./work.js";
import { downloadEntries } from "./work_transfer.js";

const CAUSE = isStorageBlocked ? "blocks storage for this site" : "has no storage left for this site";

if (!isTemporary && document.querySelector("[data-exercise], .prediction, #lesson-list")) {
  const exportButton = createElement("button", { onclick: () => downloadEntries(work.getEntries()) }, "Export my work");
  const notice = createElement(
    "p",
    { id: "storage-notice", role: "alert" },
    createElement("b", {}, isStorageBlocked ? "Nothing is kept" : "Nothing new is kept"),
    ` when you leave this page: your browser ${CAUSE}. `,
    exportButton,
  );
  const updateNotice = () => {
    exportButton.hidden = !work.hasUnsavedEntries;
    notice.hidden = !isStorageBlocked && !work.hasUnsavedEntries;
  };
  updateNotice();
  work.addEventListener("change", updateNotice);
  document.body.append(notice);
}
