// What the stored entries say about a student's progress.
import { isBlankAnswer } from "./store.js";

export const STATUSES = ["solved", "tried", "open"];

export function getStatus(entry) {
  if (entry?.verdict?.code === "correct") return "solved";
  return !entry || isBlankAnswer(entry.answer) || entry.verdict?.code === "blank" ? "open" : "tried";
}

/** Return the index of the first open exercise, or else of the first that is only tried, or -1. */
export function findNextIndex(statuses) {
  return statuses.indexOf(statuses.includes("open") ? "open" : "tried");
}
