// Downloads the runtime in chunks: in the background, one at a time and never while a picture is in
// use; once someone waits for it, all at once. The chunks of one page are in the cache for the next.
import { getRuntimeUrl, manifest } from "./manifest.js";

const EXPLORER_PAUSE_MS = 1500;
const STALL_TIMEOUT_MS = 60_000;
const OFFLINE_MESSAGE = "Python could not be downloaded. Check your connection, then try again.";
const OUTDATED_MESSAGE =
  "Python could not be downloaded, probably because the site was updated. Reload the page.";

export class DownloadError extends Error {}

const blobsByName = new Map();
const urgency = Promise.withResolvers();
let isUrgent = false;
let resumeTime = 0;
let receivedByteCount = 0;

for (const type of ["pointerover", "pointermove", "input", "keydown"]) {
  const pause = ({ target }) => {
    if (target.closest?.(".apteach")) resumeTime = performance.now() + EXPLORER_PAUSE_MS;
  };
  addEventListener(type, pause, { capture: true, passive: true });
}

const listChunks = () => Object.values(manifest.assets).flat();

export function getDownloadedFraction() {
  return receivedByteCount / listChunks().reduce((total, [, size]) => total + size, 0);
}

export function prioritizeDownload() {
  isUrgent = true;
  urgency.resolve();
}

async function waitForIdleLink() {
  while (!isUrgent && performance.now() < resumeTime) {
    const delay = new Promise((resolve) => setTimeout(resolve, resumeTime - performance.now()));
    await Promise.race([delay, urgency.promise]);
  }
}

// Aborts the requests of one attempt when none of them has received a byte for a while.
class Watchdog extends AbortController {
  #timer;

  restart() {
    this.cancel();
    this.#timer = setTimeout(() => this.abort(), STALL_TIMEOUT_MS);
  }

  cancel() {
    clearTimeout(this.#timer);
  }
}

async function fetchChunk([name, size], cache, watchdog) {
  let byteCount = 0;
  const countBytes = (bytes, controller) => {
    watchdog.restart();
    byteCount += bytes.length;
    receivedByteCount += bytes.length;
    controller.enqueue(bytes);
  };
  try {
    const priority = isUrgent ? "auto" : "low";
    const response = await fetch(getRuntimeUrl(name), { cache, priority, signal: watchdog.signal });
    if (!response.ok) throw new DownloadError(response.status === 404 ? OUTDATED_MESSAGE : OFFLINE_MESSAGE);
    const body = response.body.pipeThrough(new TransformStream({ transform: countBytes }));
    const blob = await new Response(body).blob();
    if (blob.size !== size) throw new DownloadError(OFFLINE_MESSAGE); // such as a Wi-Fi login page
    blobsByName.set(name, blob);
  } catch (error) {
    receivedByteCount -= byteCount;
    // A name is a digest, so a cached copy is never stale. It can be a cached failure, though.
    if (cache === "force-cache") return fetchChunk([name, size], "reload", watchdog);
    return error instanceof DownloadError ? error : new DownloadError(OFFLINE_MESSAGE);
  }
}

/** Return each gzipped asset as a Blob, by name. A later call fetches only what is missing. */
export async function downloadAssets() {
  const watchdog = new Watchdog();
  const attempts = [];
  for (const chunk of listChunks().filter(([name]) => !blobsByName.has(name))) {
    await waitForIdleLink();
    watchdog.restart();
    attempts.push(fetchChunk(chunk, "force-cache", watchdog));
    if (await Promise.race([urgency.promise, attempts.at(-1)])) break;
    if (!isUrgent) watchdog.cancel();
  }
  const error = (await Promise.all(attempts)).find(Boolean);
  watchdog.cancel();
  if (error) throw error;
  const joinChunks = ([name, chunks]) => [name, new Blob(chunks.map(([chunk]) => blobsByName.get(chunk)))];
  return Object.fromEntries(Object.entries(manifest.assets).map(joinChunks));
}
