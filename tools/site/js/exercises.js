// Sets up the exercises of a lesson, and loads Python once the page itself has loaded.
import { connectForms, warmUpForms } from "./answers.js";
import { manifest } from "./manifest.js";
import { connectPicker } from "./pickers.js";

const WARM_UP_DELAY_MS = 1000; // The first pictures fetch their frames in this time.

if (manifest) {
  for (const part of document.querySelectorAll(".live:has(form.answer)")) {
    const picker = part.querySelector("form.picker");
    if (picker) connectPicker(picker);
    else connectForms(part);
  }
  const warmUp = async () => {
    await warmUpForms(document);
    performance.mark("apteach-warmed-up");
  };
  // With a data saver, the first check starts the download.
  if (!navigator.connection?.saveData) addEventListener("load", () => setTimeout(warmUp, WARM_UP_DELAY_MS));
}
