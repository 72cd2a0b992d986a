// The entry point of the script that every page loads. Each module sets itself up when imported.
import "./choices.js";
import "./exercises.js";
import "./progress.js";
import "./search.js";
import "./storage_notice.js";
import "./work_controls.js";
import "./scrollers.js";
import "./slide_scrolling.js";
