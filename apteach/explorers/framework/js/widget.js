// Joins the Player of player.js to ipywidgets' controls and to the kernel.
const MOST_UNANSWERED = 3; // orders. More would queue up in a busy kernel, and go stale there
const STOPPED = "The kernel has stopped. To wake the controls, choose Run ▸ Run All Cells.";

const stepsOf = (min, max, step) =>
  Array.from({ length: Math.round((max - min) / step) + 1 }, (_, index) => min + index * step);

function controlFor(model, isMenu) {
  const attribute = isMenu ? "index" : "value";
  const get = () => model.get(attribute);
  return {
    attribute,
    model,
    get,
    visible: () => model.get("layout").get("display") !== "none",
    choices() {
      if (isMenu) return stepsOf(0, isMenu - 1, 1);
      if (model.has("step")) return stepsOf(model.get("min"), model.get("max"), model.get("step"));
      return typeof get() === "boolean" ? [false, true] : [];
    },
    set(value, limit = model.get("max")) {
      if (tidy(value) === tidy(get()) && limit === model.get("max")) return;
      // In this order the value never lies outside the range, where the slider would clamp it.
      if (limit > model.get("max")) model.set("max", limit);
      model.set(attribute, value);
      if (limit < model.get("max")) model.set("max", limit);
      model.save_changes();
    },
  };
}

async function connect(model) {
  const controls = {};
  for (const [name, id, nOptions] of model.get("about").controls) {
    controls[name] = controlFor(await model.widget_manager.get_model(id), nOptions);
  }
  let [unanswered, next] = [0, null];
  const order = (keys) => {
    next = unanswered < MOST_UNANSWERED ? null : keys;
    if (!next) unanswered++, model.send(keys);
  };
  const player = new Player(controls, model.get("about"), order);
  model.on("msg:custom", async ({ answers }, [packed]) => {
    const text = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    player.add(await new Response(text).json());
    if (answers) unanswered = Math.max(0, unanswered - 1);
    if (answers && next) order(next);
  });
  for (const [name, control] of Object.entries(controls)) {
    control.model.on(`change:${control.attribute}`, () => player.moved(name));
  }
  const follow = (isNew) => (model.get("frame") ? player.release(model.get("frame"), isNew) : player.hold());
  model.on("change:frame", () => follow(true));
  model.on("change:about", () => ((player.about = model.get("about")), player.makeButtons()));
  follow(false);

  // A kernel that is shut down tells its widgets nothing, so someone has to look.
  const manager = model.widget_manager;
  const kernelId = manager.kernel?.id;
  const isCutOff = () =>
    !Object.values(controls)[0].model.comm_live ||
    (kernelId && (manager.kernel?.id !== kernelId || manager.kernel.status === "dead")) ||
    (kernelId && manager.kernel.connectionStatus !== "connected");
  let wasCutOff = false;
  const checkKernel = () => {
    if (wasCutOff && !isCutOff()) (unanswered = 0), player.release();
    return (wasCutOff = Boolean(isCutOff()));
  };
  return { player, checkKernel };
}

export default () => {
  let owner, connection;
  return {
    initialize({ model }) {
      owner = model; // a view's own model stops listening with it
      const { context } = model.widget_manager;
      if (context?.model?.cells) trackNotebook(context);
    },
    async render({ el }) {
      const { player, checkKernel } = await (connection ??= connect(owner));
      el.classList.add("apteach-player");
      // The saved copy is the next output, and shows only where the widget cannot. The empty
      // image is for lectures saved by release 0.1.0, whose slides hide any output without one.
      el.innerHTML = `<style>.${owner.get("about").still} { display: none }</style><img hidden>`;
      const unmount = player.mount(el);

      const approach = ({ target }) => {
        const control = target.closest?.(".apteach-controls > *");
        if (!control?.closest(".apteach").contains(el)) return;
        const name = Object.keys(player.controls)[[...control.parentNode.children].indexOf(control)];
        if (name) player.approach(name);
      };
      const listening = new AbortController();
      for (const type of ["pointerover", "focusin"]) {
        document.addEventListener(type, approach, { signal: listening.signal });
      }
      let stopped = false;
      const watch = setInterval(() => {
        if (stopped === (stopped = checkKernel())) return;
        player.stop(stopped ? STOPPED : "");
        el.closest(".apteach")?.querySelector(".apteach-controls").toggleAttribute("inert", stopped);
      }, 300);
      return () => (unmount(), listening.abort(), clearInterval(watch));
    },
  };
};
