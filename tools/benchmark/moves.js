// Times gestures in a notebook, and saves the milliseconds beside it.
// Its cells are: the set-up, our explorer, a label-only slider, and interact.
(main) => {
  const [OURS, LABEL, INTERACT] = [1, 2, 3];
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const refresh = () => new Promise(requestAnimationFrame);
  const painted = () => refresh().then(refresh); // the first refresh paints, and the second proves it
  const panel = jupyterapp.shell.currentWidget;
  const cell = (index) => panel.content.widgets[index].node;
  const player = () => cell(OURS).querySelector(".apteach-player");
  const controls = (index, query) => [...cell(index).querySelectorAll(query)].filter((c) => c.offsetHeight && c.checkVisibility({ visibilityProperty: true }));
  const labelOf = (control) => control.querySelector("label").textContent;
  const labelled = (index, label) =>
    controls(index, ".widget-slider, .widget-dropdown").find((c) => labelOf(c) === label);
  const sliderOf = (control) => control.querySelector(".noUi-target")?.noUiSlider;
  const point = (control) => control.dispatchEvent(new Event("pointerover", { bubbles: true }));
  const times = {};
  const note = (name, time) => (times[name] ??= []).push(time);
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

  // A result is in the page once a picture has loaded, a label has changed or ours stops waiting.
  let arrived = () => {};
  panel.node.addEventListener("load", () => arrived(), true);
  const watch = new MutationObserver((changes) => changes.at(-1).target.ariaBusy === "true" || arrived());

  async function time(gesture) {
    await pause(30 + 17 * random()); // at any moment between two refreshes
    const result = new Promise((resolve) => (arrived = resolve));
    const start = performance.now();
    gesture();
    await result;
    await painted();
    return performance.now() - start;
  }

  async function visit(index) {
    await panel.content.scrollToItem(index, "start");
    cell(index).scrollIntoView();
    await pause(600);
    watch.disconnect();
    if (index === OURS) watch.observe(player(), { attributeFilter: ["aria-busy"] });
    if (index === LABEL) watch.observe(cell(index).querySelector(".floor"), { childList: true });
  }

  function step(control, count = 1) {
    const slider = sliderOf(control);
    const menu = control.querySelector("select");
    if (menu) {
      menu.selectedIndex = menu.selectedIndex === 1 ? 2 : 1;
      return menu.dispatchEvent(new Event("change", { bubbles: true }));
    }
    const { range, step } = slider.options;
    const places = Math.round((range.max - range.min) / step) + 1;
    const place = Math.round((slider.get() - range.min) / step);
    slider.set(range.min + step * ((place + (count < 1 ? Math.ceil(count * places) : count)) % places));
  }

  async function steps() {
    for (let round = 0; round < 3; round++) {
      for (const [name, index] of Object.entries({ OURS, LABEL, INTERACT })) {
        await visit(index);
        const control = labelled(index, index === LABEL ? "label only" : main);
        point(control);
        await pause(300);
        for (let turn = 0; turn < 7; turn++) note(name, await time(() => step(control)));
      }
    }
  }

  // Long jumps of two sliders in turn, with no pointer to announce them.
  async function surprises() {
    const labels = controls(OURS, ".widget-slider").map(labelOf).filter((label) => label !== "items N");
    if (labels.length < 2) return;
    const reset = () => controls(OURS, "button").find((b) => b.textContent === "Reset").click();
    await visit(OURS);
    for (let round = 0; round < 2; round++) {
      reset();
      await pause(300);
      const long = labelled(OURS, "items N");
      if (long) sliderOf(long).set(24);
      for (let turn = 0; turn < 8; turn++) {
        await pause(200);
        let late = true;
        const took = await time(() => {
          step(labelled(OURS, labels.at(turn % 2 ? 0 : -1)), 0.4 + 0.1 * round);
          late = player().ariaBusy === "true";
        });
        if (late) note("unforeseen", took);
      }
    }
    reset();
  }

  async function otherControls() {
    await visit(OURS);
    const type = (box) => {
      box.value = `1 ${Math.floor(random() * 1000).toString(2)}`;
      box.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const kinds = {
      menu: [".widget-dropdown", (menu) => step(menu)],
      checkbox: [".widget-checkbox", (box) => box.querySelector("input").click()],
      text: [".widget-text", (text) => type(text.querySelector("input"))],
      button: [".apteach-buttons button:not(.apteach-sweep)", (button) => button.click()],
    };
    for (const [kind, [query, gesture]] of Object.entries(kinds)) {
      const found = controls(OURS, query).slice(kind === "menu" ? -1 : 0);
      for (let turn = 0; found.length && turn < 7; turn++) {
        point(found[turn % found.length]);
        await pause(300);
        note(kind, await time(() => gesture(found[turn % found.length])));
      }
    }
  }

  // By its arrow keys, which ask for the same frames as a drag.
  async function grips() {
    for (const grip of [...cell(OURS).querySelectorAll(".apteach-grips g")].slice(0, 3)) {
      grip.focus({ preventScroll: true });
      await pause(300);
      for (let turn = 0; turn < 4; turn++) {
        const held = document.activeElement;
        const key = +held.ariaValueNow > +held.ariaValueMin ? "ArrowLeft" : "ArrowRight";
        note("grip", await time(() => held.dispatchEvent(new KeyboardEvent("keydown", { key }))));
      }
    }
  }

  // From one end to the other at 60 steps a second. A step counts from when it was due.
  async function drags() {
    await visit(OURS);
    const sliders = controls(OURS, ".widget-slider");
    for (const control of sliders) {
      const { range, step } = sliderOf(control).options;
      const count = Math.round((range.max - range.min) / step);
      const from = Math.round((sliderOf(control).get() - range.min) / step);
      const places = Array.from({ length: count + 1 }, (_, place) => place);
      if (from > count / 2) places.reverse();
      const route = [...places.slice(0, places.indexOf(from)).reverse(), ...places.slice(1)];
      point(control);
      await pause(300);
      const start = performance.now();
      for (const [turn, place] of route.entries()) {
        const due = start + (turn * 1000) / 60;
        await pause(due - performance.now());
        sliderOf(control).set(range.min + place * step);
        if (player().ariaBusy === "true") note("drag", 1e6);
        else refresh().then(() => setTimeout(() => note("drag", performance.now() - due)));
      }
      sliderOf(control).set(range.min + Math.floor(count * 0.7) * step);
      await pause(500);
    }
  }

  setTimeout(async () => {
    try {
      for (const part of [drags, steps, surprises, otherControls, grips]) await part();
    } catch (error) {
      times.error = error.stack;
    }
    await panel.sessionContext.shutdown();
    const file = { type: "file", format: "text", content: JSON.stringify(times) };
    await jupyterapp.serviceManager.contents.save(`${panel.context.path}.json`, file);
  }, 1500);
};
