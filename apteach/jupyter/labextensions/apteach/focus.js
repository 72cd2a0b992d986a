// jupyterlab-slideshow focuses the active cell whenever the notebook is saved or becomes dirty.
// The arrow keys would then turn the slides instead of moving the slider that had the focus.

// Returns a function that removes the listeners.
export function keepFocusOnControls({ node, model }) {
  let blurredElement = null; // set until the end of the task, since either listener may be first

  function recordBlur(event) {
    blurredElement = event.target;
    queueMicrotask(() => (blurredElement = null));
  }

  function restoreFocus() {
    const element = blurredElement ?? document.activeElement;
    if (element?.closest(".jupyter-widgets")) queueMicrotask(() => element.focus({ preventScroll: true }));
  }

  node.addEventListener("focusout", recordBlur);
  model.stateChanged.connect(restoreFocus);
  return () => {
    node.removeEventListener("focusout", recordBlur);
    model.stateChanged.disconnect(restoreFocus);
  };
}
