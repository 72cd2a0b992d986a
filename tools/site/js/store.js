// A student's work, by exercise name. An entry is { answer, verdict }, where `answer` is a text per
// input or an option's index, and the optional `verdict` is { code, message } in plain text.

export const FORMAT_VERSION = 1;
const VERDICT_CODES = ["correct", "blank", "unreadable", "rounding", "mistake", "incorrect"];

export const isSameAnswer = (first, second) => JSON.stringify(first) === JSON.stringify(second);

export const isBlankAnswer = (answer) => Array.isArray(answer) && !answer.join("").trim();

/** Return a copy of `value` with only an entry's fields, or undefined if it is not an entry. */
export function toEntry(value) {
  const { answer, verdict } = value ?? {};
  const isAnswer = Array.isArray(answer)
    ? answer.every((text) => typeof text === "string")
    : Number.isInteger(answer) && answer >= 0;
  if (!isAnswer) return undefined;
  if (verdict === undefined) return { answer };
  const { code, message } = verdict ?? {};
  const isVerdict = VERDICT_CODES.includes(code) && typeof message === "string";
  return isVerdict ? { answer, verdict: { code, message } } : undefined;
}

function parseEntry(json) {
  try {
    return toEntry(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/**
 * Each entry has its own key and is read afresh before a write, so a tab never writes back a stale
 * copy. The key includes the format's version, so data of another version is never touched.
 */
export class WorkStore extends EventTarget {
  #storage;
  #keyPrefix;
  #unsavedEntries = new Map(); // by name: its JSON, and the stored JSON that it is to replace
  #subscriptions = new Set();

  /** `storage` is a Storage, or null to keep the entries in memory. */
  constructor(storage, sitePath) {
    super();
    this.#storage = storage;
    this.#keyPrefix = `apteach ${FORMAT_VERSION} ${sitePath} `; // A URL's path has no space.
  }

  get hasUnsavedEntries() {
    return this.#unsavedEntries.size > 0;
  }

  getEntry(name) {
    return parseEntry(this.#readJson(name));
  }

  /** Return a Map of all of this site's entries, sorted by name. */
  getEntries() {
    const names = new Set([...this.#listStoredNames(), ...this.#unsavedEntries.keys()]);
    const entries = [...names].sort().map((name) => [name, this.getEntry(name)]);
    return new Map(entries.filter(([, entry]) => entry));
  }

  saveAnswer(name, answer) {
    if (!isSameAnswer(this.getEntry(name)?.answer, answer)) this.saveEntries([[name, { answer }]]);
  }

  /** Return false, and save nothing, if the stored answer has changed since `answer` was checked. */
  saveVerdict(name, answer, { code, message }) {
    if (!isSameAnswer(this.getEntry(name)?.answer, answer)) return false;
    this.saveEntries([[name, { answer, verdict: { code, message } }]]);
    return true;
  }

  removeVerdict(name) {
    const entry = this.getEntry(name);
    if (entry?.verdict) this.saveEntries([[name, { answer: entry.answer }]]);
  }

  /** Save each [name, entry]. One that the storage refuses stays in memory, until the next save. */
  saveEntries(entries) {
    for (const [name, entry] of entries) {
      const storedJson = this.#readStoredJson(name);
      this.#unsavedEntries.set(name, { json: JSON.stringify(entry), storedJson });
    }
    for (const name of this.#storage ? this.#unsavedEntries.keys() : []) {
      try {
        const json = this.#readJson(name);
        if (json !== null) this.#storage.setItem(this.#keyPrefix + name, json);
        this.#unsavedEntries.delete(name);
      } catch {
        // The quota is exceeded, which hasUnsavedEntries reports.
      }
    }
    this.notifySubscribers();
  }

  removeEntries(names) {
    for (const name of names) {
      this.#unsavedEntries.delete(name);
      this.#storage?.removeItem(this.#keyPrefix + name);
    }
    this.notifySubscribers();
  }

  /** Call `listener` with the entry now and after each change. Return a function that unsubscribes. */
  subscribe(name, listener) {
    const subscription = { name, listener, json: this.#readJson(name) };
    this.#subscriptions.add(subscription);
    listener(parseEntry(subscription.json));
    return () => this.#subscriptions.delete(subscription);
  }

  /** Call the listeners whose entry has changed since their last call, then dispatch "change". */
  notifySubscribers() {
    for (const subscription of this.#subscriptions) {
      const json = this.#readJson(subscription.name);
      if (json === subscription.json) continue;
      subscription.json = json;
      subscription.listener(parseEntry(json));
    }
    this.dispatchEvent(new Event("change"));
  }

  #listStoredNames() {
    const keys = Array.from({ length: this.#storage?.length }, (_, index) => this.#storage.key(index));
    return keys
      .filter((key) => key.startsWith(this.#keyPrefix))
      .map((key) => key.slice(this.#keyPrefix.length));
  }

  #readStoredJson(name) {
    return this.#storage?.getItem(this.#keyPrefix + name) ?? null;
  }

  #readJson(name) {
    const storedJson = this.#readStoredJson(name);
    const unsaved = this.#unsavedEntries.get(name);
    // What another tab has stored since then is newer than the unsaved entry.
    return unsaved?.storedJson === storedJson ? unsaved.json : storedJson;
  }
}
