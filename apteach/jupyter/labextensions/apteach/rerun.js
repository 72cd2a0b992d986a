// Runs all cells of a slideshow. Run All clears every output first and stops at the first
// exception, so here a cell's outputs are replaced only once its execution has finished.
const MAX_ATTEMPTS = 2; // a killed kernel looks idle until the server notices, which fails the first
const RESTART_TIMEOUT_MS = 5000;
const POLL_INTERVAL_MS = 50;
const RESTART_STATUSES = ["restarting", "autorestarting", "connecting", "unknown"];

// Resolves to the {index, errorName} of each cell that raised. Rejects if no kernel ran them all.
export async function rerunCells(panel) {
  for (let attempt = 1; ; attempt++) {
    const kernel = await getIdleKernel(panel);
    try {
      return await executeCells(panel.content.widgets, kernel);
    } catch (error) {
      if (attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

// The server restarts a dead kernel by itself. A shutdown in the middle of that can fail.
async function waitForRestart(sessionContext) {
  const deadline = performance.now() + RESTART_TIMEOUT_MS;
  const isRestarting = () =>
    sessionContext.session?.kernel && RESTART_STATUSES.includes(sessionContext.kernelDisplayStatus);
  while (isRestarting() && performance.now() < deadline) {
    await new Promise(resolve => setTimeout(resolve, POLL_INTERVAL_MS));
  }
}

async function getIdleKernel({ sessionContext, model }) {
  await waitForRestart(sessionContext);
  if (sessionContext.kernelDisplayStatus === "idle") return sessionContext.session.kernel;
  await sessionContext.shutdown().catch(error => {
    // fetch throws a TypeError if the server is unreachable. Other errors mean a dropped session.
    if (error instanceof TypeError) throw error;
  });
  return sessionContext.changeKernel({ name: model.defaultKernelName });
}

async function executeCells(cells, kernel) {
  const pendingFutures = new Set();
  const failures = [];

  async function executeCell(cell, index) {
    const { model } = cell;
    const code = model.sharedModel.getSource();
    if (model.type !== "code" || !code.trim()) return;
    const request = { code, stop_on_error: false, allow_stdin: false };
    const disposeOnDone = false; // it still receives update_display_data messages
    const metadata = { ...model.metadata, cellId: model.id, discardInput: true }; // see saved_work.py
    const future = kernel.requestExecute(request, disposeOnDone, metadata);
    const messages = [];
    future.onIOPub = message => void messages.push(message);
    pendingFutures.add(future);
    const { content } = await future.done;
    pendingFutures.delete(future);

    if (content.status !== "ok") failures.push({ index, errorName: content.ename ?? content.status });
    if (cell.isDisposed || (content.status !== "ok" && hasResults(model))) return future.dispose();
    model.clearExecution();
    cell.outputArea.future = future; // this installs the output area's own onIOPub
    for (const message of messages) future.onIOPub(message);
    model.executionCount = content.execution_count;
  }

  // Replies are lost with the connection, and their futures would never settle.
  function cancelOnDisconnect(_, status) {
    if (status !== "connected") pendingFutures.forEach(future => future.dispose());
  }

  kernel.connectionStatusChanged.connect(cancelOnDisconnect);
  try {
    await Promise.all(cells.map(executeCell));
  } finally {
    kernel.connectionStatusChanged.disconnect(cancelOnDisconnect);
  }
  return failures;
}

function hasResults(cellModel) {
  return cellModel.outputs.toJSON().some(output => output.output_type !== "error");
}
