import assert from "node:assert/strict";
import { test } from "node:test";

import { overridesClock } from "../../../tools/site/js/presenter_clock.js";

const makeClock = (ageMinutes, restartCount) => ({ startTime: Date.now() - ageMinutes * 60_000, restartCount });

test("a running clock overrides a new window's, but not a restart", () => {
  const running = makeClock(20, 0);
  for (const [winner, loser] of [
    [running, null],
    [running, makeClock(0, 0)],
    [makeClock(0, 1), running],
    [running, makeClock(24 * 60, 3)],
  ]) {
    assert.deepEqual([overridesClock(winner, loser), overridesClock(loser, winner)], [true, false]);
  }
  assert.equal(overridesClock(running, running), false);
});
