// The file to which a student exports their work: { format, version, entries }, as JSON.
import { FORMAT_VERSION, isBlankAnswer, isSameAnswer, toEntry } from "./store.js";

const FORMAT_NAME = "apteach-work";
const FORMAT_PATTERN = new RegExp(`"format"\\s*:\\s*"${FORMAT_NAME}"`);
const MAX_FILE_MEGABYTES = 10; // twice a browser's quota for localStorage
const MAX_ENTRY_COUNT = 20_000;
const MAX_BRACKET_COUNT = 500_000; // JSON.parse takes seconds to allocate millions of arrays.

export class WorkFileError extends Error {}

/** Return the file's text for `entries`, a Map. It is ASCII, so that any editor can save it again. */
export function serializeEntries(entries) {
  const file = { format: FORMAT_NAME, version: FORMAT_VERSION, entries: Object.fromEntries(entries) };
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(file, null, 1).replace(/[\x80-\uffff]/g, escape)}\n`;
}

export function requireFileSize(byteCount) {
  if (byteCount > MAX_FILE_MEGABYTES * 1e6) {
    throw new WorkFileError(`It is larger than the limit of ${MAX_FILE_MEGABYTES} MB.`);
  }
}

/** Return a Map of the entries in a file's `text`, or throw a WorkFileError that names the cause. */
export function parseEntries(text) {
  const wrongFormatError = new WorkFileError("It is not a file that the Export button wrote.");
  if (!FORMAT_PATTERN.test(text)) throw wrongFormatError;
  if (text.matchAll(/[[{]/g).drop(MAX_BRACKET_COUNT).next().value) {
    throw new WorkFileError("It is nested too deeply, or has too many values.");
  }
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new WorkFileError("It is incomplete or damaged: it is not valid JSON.");
  }
  if (file.format !== FORMAT_NAME || !Number.isInteger(file.version)) throw wrongFormatError;
  if (file.version > FORMAT_VERSION) {
    throw new WorkFileError(
      `It has format version ${file.version}, from a newer site. This site reads version ${FORMAT_VERSION}.`,
    );
  }
  if (!file.entries || Object.getPrototypeOf(file.entries) !== Object.prototype) {
    throw new WorkFileError('It is damaged: "entries" is missing or is not an object.');
  }
  const names = Object.keys(file.entries);
  if (names.length > MAX_ENTRY_COUNT) {
    throw new WorkFileError(`It has ${names.length} answers, and the limit is ${MAX_ENTRY_COUNT}.`);
  }
  const entries = new Map(names.map((name) => [name, toEntry(file.entries[name])]));
  for (const [name, entry] of entries) {
    if (!entry) throw new WorkFileError(`It is damaged: the entry "${name.slice(0, 80)}" is not valid.`);
  }
  return entries;
}

/**
 * Split the `imported` Map into the `additions`, which lose nothing of the `existing` Map, and the
 * `conflicts`, which would replace another answer. Both are arrays of [name, entry].
 */
export function compareEntries(existing, imported) {
  const [additions, conflicts] = [[], []];
  for (const [name, entry] of imported) {
    const current = existing.get(name);
    if (!current) additions.push([name, entry]);
    else if (isSameAnswer(current.answer, entry.answer)) {
      if (entry.verdict && !current.verdict) additions.push([name, entry]);
    } else if (!isBlankAnswer(entry.answer)) {
      (isBlankAnswer(current.answer) ? additions : conflicts).push([name, entry]);
    }
  }
  return { additions, conflicts };
}
