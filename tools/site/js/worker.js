// The worker that runs session.py. Its first message has the assets, and each later one a request.
import { info } from "pyodide/pyodide-lock.json";
import { createScriptUrl, decompress } from "./gzip.js";

const MAX_MEMORY_BYTES = 512 * 2 ** 20;
const WASM_PAGE_BYTES = 2 ** 16;
const BASE_URL = `${location.origin}/`;

// Past the limit, Python raises MemoryError. Otherwise a phone would close the whole tab.
let isMemoryExhausted = false;
const growMemory = WebAssembly.Memory.prototype.grow;
WebAssembly.Memory.prototype.grow = function (pageCount) {
  if (this.buffer.byteLength + pageCount * WASM_PAGE_BYTES > MAX_MEMORY_BYTES) {
    isMemoryExhausted = true;
    throw new RangeError("The memory limit is reached.");
  }
  return growMemory.call(this, pageCount);
};

async function loadSession(assets) {
  // Pyodide fetches its files by name. They are already here, so the worker never uses the network.
  globalThis.fetch = async (url) => decompress(assets[`${url}`.slice(BASE_URL.length)], "application/wasm");
  const importAsset = async (name) => import(await createScriptUrl(assets[name]));
  const readAsset = (name) => decompress(assets[name]).arrayBuffer();
  const archives = Promise.all(["wheels.zip", "course.zip"].map(readAsset));
  const [loader, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(importAsset));
  const pyodide = await loader.loadPyodide({
    indexURL: BASE_URL,
    packageBaseUrl: BASE_URL,
    stdLibURL: `${BASE_URL}stdlib.zip`,
    lockFileContents: { info, packages: {} },
    createPyodideModule: core.default,
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of await archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  const pagesJson = pyodide.FS.readFile(`${extractDir}/pages.json`, { encoding: "utf8" });
  return pyodide.pyimport("tools.site.session").Session.from_json(pagesJson);
}

let session;
onmessage = async ({ data }) => {
  try {
    if (session) {
      const reply = JSON.parse(session.handle_request(JSON.stringify(data), (printed) => postMessage({ printed })));
      postMessage({ reply, isMemoryExhausted });
    } else {
      session = await loadSession(data);
      postMessage({ reply: {} });
    }
  } catch (error) {
    console.error(error);
    postMessage({ error: `${error.message ?? error}`.trim().split("\n").at(-1) });
  }
};
