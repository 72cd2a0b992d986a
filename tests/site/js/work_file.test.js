import assert from "node:assert/strict";
import { test } from "node:test";

import {
  compareEntries,
  parseEntries,
  requireFileSize,
  serializeEntries,
  WorkFileError,
} from "../../../tools/site/js/work_file.js";

const VERDICT = { code: "correct", message: "✓ 3 × 1/4" };
const ENTRIES = new Map([
  ["q1", { answer: ["≈ 0.75 🐈", 'print("[{\\n")\n'], verdict: VERDICT }],
  ["predictions.winner", { answer: 0 }],
  ["__proto__", { answer: [""] }],
]);
const TEXT = serializeEntries(ENTRIES);

const wrapEntries = (json) => `{"format": "apteach-work", "version": 1, "entries": ${json}}`;

function assertRefused(action, messagePattern) {
  assert.throws(action, (error) => error instanceof WorkFileError && messagePattern.test(error.message));
}

test("an exported file is ASCII, and gives its entries back, also with CRLF", () => {
  assert.match(TEXT, /^\p{ASCII}+$/u);
  assert.deepEqual(parseEntries(TEXT), ENTRIES);
  assert.deepEqual(parseEntries(TEXT.replaceAll("\n", "\r\n")), ENTRIES);
});

test("every truncation of a file is refused", () => {
  for (let length = 0; length < TEXT.trimEnd().length; length++) {
    assertRefused(() => parseEntries(TEXT.slice(0, length)), /incomplete|not a file that/);
  }
});

const manyEntries = Object.fromEntries(Array.from({ length: 20_001 }, (_, index) => [index, { answer: 0 }]));
for (const [description, text, messagePattern] of [
  ["a notebook", '{"cells": [], "nbformat": 4}', /not a file that/],
  ["an export inside other JSON", `[${TEXT}]`, /not a file that/],
  ["a newer version", TEXT.replace('"version": 1', '"version": 2'), /version 2, from a newer site/],
  ["a list of entries", wrapEntries("[]"), /"entries"/],
  ["no entries", wrapEntries("null"), /"entries"/],
  ["too many entries", wrapEntries(JSON.stringify(manyEntries)), /20001 answers/],
  ["a nested answer", wrapEntries(`{"a": {"answer": ${"[".repeat(1e5)}${"]".repeat(1e5)}}}`), /entry "a"/],
  ["millions of brackets", wrapEntries("[".repeat(9e6)), /nested too deeply/],
  ["a negative index", wrapEntries('{"a": {"answer": -1}}'), /entry "a"/],
  ["an unknown code", wrapEntries('{"a": {"answer": 1, "verdict": {"code": "x", "message": ""}}}'), /entry "a"/],
]) {
  test(`a file is refused for ${description}`, () => assertRefused(() => parseEntries(text), messagePattern));
}

test("the size limit is 10 MB", () => {
  requireFileSize(1e7);
  assertRefused(() => requireFileSize(1e7 + 1), /10 MB/);
});

test("an imported entry keeps only the known fields", () => {
  const entry = { answer: 1, html: "<img>", verdict: { ...VERDICT, html: "<img>" } };
  const entries = parseEntries(wrapEntries(JSON.stringify({ a: entry })));
  assert.deepEqual(entries.get("a"), { answer: 1, verdict: VERDICT });
});

test("only an entry that would replace another answer is a conflict", () => {
  const [unchecked, checked] = [{ answer: ["1"] }, { answer: ["1"], verdict: VERDICT }];
  const [other, blank] = [{ answer: ["2"] }, { answer: [" "] }];
  for (const [current, imported, expected] of [
    [undefined, checked, "additions"],
    [unchecked, checked, "additions"],
    [blank, other, "additions"],
    [checked, other, "conflicts"],
    [{ answer: 0 }, { answer: 1 }, "conflicts"],
    [checked, unchecked, undefined],
    [checked, checked, undefined],
    [checked, blank, undefined],
  ]) {
    const result = compareEntries(new Map([["a", current]]), new Map([["a", imported]]));
    assert.deepEqual(result, { additions: [], conflicts: [], ...(expected && { [expected]: [["a", imported]] }) });
  }
});
