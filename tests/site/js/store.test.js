import assert from "node:assert/strict";
import { test } from "node:test";

import { WorkStore } from "../../../tools/site/js/store.js";

const CORRECT = { code: "correct", message: "Three of four." };

class FakeStorage extends Map {
  isFull = false;
  get length() {
    return this.size;
  }
  key = (index) => [...this.keys()][index];
  getItem = (key) => this.get(key) ?? null;
  removeItem = (key) => this.delete(key);
  setItem(key, value) {
    if (this.isFull) throw new DOMException("", "QuotaExceededError");
    this.set(key, value);
  }
}

function openTwoTabs() {
  const storage = new FakeStorage();
  return [new WorkStore(storage, "/course/"), new WorkStore(storage, "/course/"), storage];
}

test("the key and the value have the released form", () => {
  const [tab, , storage] = openTwoTabs();
  tab.saveAnswer("q1", ["1"]);
  tab.saveVerdict("q1", ["1"], { ...CORRECT, html: "<b>" });
  const json = '{"answer":["1"],"verdict":{"code":"correct","message":"Three of four."}}';
  assert.deepEqual([...storage], [["apteach 1 /course/ q1", json]]);
});

test("only a changed answer drops the verdict", () => {
  const [tab] = openTwoTabs();
  tab.saveAnswer("a", ["3/4"]);
  tab.saveVerdict("a", ["3/4"], CORRECT);
  tab.saveAnswer("a", ["3/4"]);
  assert.deepEqual(tab.getEntry("a"), { answer: ["3/4"], verdict: CORRECT });
  tab.saveAnswer("a", ["3/45"]);
  assert.deepEqual(tab.getEntry("a"), { answer: ["3/45"] });
});

test("tabs keep each other's entries, and a late verdict does not restore its answer", () => {
  const [first, second] = openTwoTabs();
  first.saveAnswer("a", ["old"]);
  second.saveAnswer("a", ["new"]);
  second.saveAnswer("b", 0);
  first.saveAnswer("c", 2);
  assert.equal(first.saveVerdict("a", ["old"], CORRECT), false);
  const expected = { a: { answer: ["new"] }, b: { answer: 0 }, c: { answer: 2 } };
  assert.deepEqual(Object.fromEntries(first.getEntries()), expected);
});

test("a subscriber is called at once, and then once per change of its entry", () => {
  const [first, second] = openTwoTabs();
  const answers = [];
  const unsubscribe = first.subscribe("a", (entry) => answers.push(entry?.answer));
  first.saveAnswer("a", 1);
  first.saveAnswer("b", 5);
  second.saveAnswer("a", 2);
  first.notifySubscribers();
  first.notifySubscribers();
  first.removeEntries(["a"]);
  unsubscribe();
  first.saveAnswer("a", 3);
  assert.deepEqual(answers, [undefined, 1, 2, undefined]);
});

test("other sites, other versions and damaged values are neither read nor removed", () => {
  const [tab, , storage] = openTwoTabs();
  for (const sitePath of ["/", "/course/old/", "/course-2/"]) new WorkStore(storage, sitePath).saveAnswer("a", 1);
  storage.set("apteach 2 /course/ a", '{"answer":1}').set("theme", "dark");
  storage.set("apteach 1 /course/ b", '{"answer":').set("apteach 1 /course/ c", "null");
  const expected = [...storage];
  assert.equal(tab.getEntries().size, 0);
  tab.saveAnswer("a", 0);
  tab.removeEntries(tab.getEntries().keys());
  assert.deepEqual([...storage], expected);
});

test("without a storage, entries stay in memory", () => {
  const tab = new WorkStore(null, "/");
  tab.saveAnswer("a", ["1"]);
  assert.equal(tab.saveVerdict("a", ["1"], CORRECT), true);
  assert.deepEqual([...tab.getEntries()], [["a", { answer: ["1"], verdict: CORRECT }]]);
  assert.equal(tab.hasUnsavedEntries, true);
});

test("a full storage keeps its entries, and gets the refused ones once it has room", () => {
  const [first, second, storage] = openTwoTabs();
  first.saveAnswer("a", ["stored"]);
  storage.isFull = true;
  first.saveAnswer("a", ["refused"]);
  first.saveAnswer("b", ["refused"]);
  assert.equal(first.hasUnsavedEntries, true);
  assert.deepEqual([first.getEntry("a").answer, second.getEntry("a").answer], [["refused"], ["stored"]]);

  storage.isFull = false;
  second.saveAnswer("b", ["later"]);
  first.saveAnswer("c", 0);
  assert.equal(first.hasUnsavedEntries, false);
  assert.deepEqual([second.getEntry("a").answer, second.getEntry("b").answer], [["refused"], ["later"]]);
});
