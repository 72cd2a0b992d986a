import assert from "node:assert/strict";
import { test } from "node:test";

import { findNextIndex, getStatus } from "../../../tools/site/js/work_status.js";

test("an exercise is solved by a correct verdict, and tried by any other answer", () => {
  for (const [entry, expected] of [
    [undefined, "open"],
    [{ answer: ["", " "] }, "open"],
    [{ answer: ["def f(): ..."], verdict: { code: "blank" } }, "open"],
    [{ answer: ["", "1"] }, "tried"],
    [{ answer: 0, verdict: { code: "mistake" } }, "tried"],
    [{ answer: ["1"], verdict: { code: "correct" } }, "solved"],
  ]) {
    assert.equal(getStatus(entry), expected);
  }
});

test("the next exercise is the first open one, or else the first tried one", () => {
  for (const [statuses, expected] of [
    ["open open", 0],
    ["solved tried open open", 2],
    ["solved tried tried solved", 1],
    ["solved solved", -1],
  ]) {
    assert.equal(findNextIndex(statuses.split(" ")), expected);
  }
});
