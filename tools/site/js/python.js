// Sends requests to session.py, one at a time, and replaces a worker that hangs or crashes.
import { downloadAssets, prioritizeDownload } from "./download.js";
import { createScriptUrl } from "./gzip.js";

export const TIMEOUT_SECONDS = 15;
const START_TIMEOUT_SECONDS = 120;
export const IS_FROM_DISK = location.protocol === "file:";
export const FROM_DISK_MESSAGE =
  "A page opened from disk cannot check answers. Serve the site with: python -m tools.site --serve";

export class UnavailableError extends Error {}
export class TimeoutError extends Error {}
export class CrashError extends Error {}

const queue = []; // of { request, onPrint, signal, isBackground, resolve, reject }
let worker;
let isProcessing = false;

export const isPythonReady = () => worker !== undefined;

function exchangeMessages(target, message, timeoutSeconds, { onPrint, signal } = {}) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const timer = setTimeout(() => reject(new TimeoutError()), 1000 * timeoutSeconds);
  signal?.addEventListener("abort", () => reject(signal.reason));
  target.onerror = (event) => {
    event.preventDefault();
    reject(new CrashError(event.message));
  };
  target.onmessage = ({ data }) => {
    if ("printed" in data) onPrint?.(data.printed);
    else if ("error" in data) reject(new CrashError(data.error));
    else resolve(data);
  };
  target.postMessage(message);
  return promise.finally(() => clearTimeout(timer));
}

async function startWorker() {
  if (IS_FROM_DISK) throw new UnavailableError(FROM_DISK_MESSAGE);
  const assets = await downloadAssets().catch((error) => {
    throw new UnavailableError(error.message);
  });
  let newWorker;
  try {
    newWorker = new Worker(await createScriptUrl(assets["worker.js"]), { type: "module" });
    await exchangeMessages(newWorker, assets, START_TIMEOUT_SECONDS);
    return newWorker;
  } catch (error) {
    newWorker?.terminate();
    throw new UnavailableError(`Python could not start. Try again, or use a newer browser. ${error.message}`);
  }
}

function discardWorker() {
  worker.terminate();
  worker = undefined;
}

async function processQueue() {
  if (isProcessing) return;
  isProcessing = true;
  while (queue.length > 0 || !worker) {
    try {
      worker ??= await startWorker();
    } catch (error) {
      for (const job of queue.splice(0)) job.reject(error);
      break;
    }
    const [job] = queue.splice(Math.max(queue.findIndex((queued) => !queued.isBackground), 0), 1);
    if (!job || job.signal?.aborted) continue;
    try {
      const { reply, isMemoryExhausted } = await exchangeMessages(worker, job.request, TIMEOUT_SECONDS, job);
      if (isMemoryExhausted) discardWorker(); // WebAssembly never returns memory.
      job.resolve(reply);
    } catch (error) {
      discardWorker();
      job.reject(error);
    }
  }
  isProcessing = false;
}

/**
 * Return the reply to `request`. A background request goes last, and does not prioritize the download.
 * `signal` cancels the request, at the cost of a new worker if it is running.
 */
export function requestPython(request, { onPrint, signal, isBackground = false } = {}) {
  const { promise, resolve, reject } = Promise.withResolvers();
  signal?.addEventListener("abort", () => reject(signal.reason));
  queue.push({ request, onPrint, signal, isBackground, resolve, reject });
  if (!isBackground) prioritizeDownload();
  processQueue();
  return promise;
}
