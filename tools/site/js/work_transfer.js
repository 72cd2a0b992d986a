// Moves entries between the browser and a file.
import { createElement } from "./elements.js";
import { parseEntries, requireFileSize, serializeEntries, WorkFileError } from "./work_file.js";

/** Download `entries`, a Map, and return the file's name. */
export function downloadEntries(entries) {
  const fileName = `apteach-work-${new Date().toISOString().slice(0, 10)}.json`;
  const blob = new Blob([serializeEntries(entries)], { type: "application/json" });
  createElement("a", { href: URL.createObjectURL(blob), download: fileName }).click();
  return fileName;
}

export async function readEntries(file) {
  requireFileSize(file.size);
  // Unlike file.text(), a FileReader also decodes UTF-16, which Windows editors may save.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(file);
  });
  if (reader.error) throw new WorkFileError(`It could not be read: ${reader.error.message}`);
  return parseEntries(reader.result);
}
