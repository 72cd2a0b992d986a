// Shows the frame that belongs to the controls, and asks ahead for those that it may need.
// It knows nothing of Jupyter: widget.js and page.js give it controls and a source of frames.
//
// A frame's key is the values last settled, then the gestures since: [values, [slider, 3],
// [button], [move, 2, 5]]. Python works out what those lead to, and the frame says where each
// control ends up. Only the frame of the present key is ever shown, so a late one can do no harm.
const MOST_CHARACTERS = 6e6; // kept for one explorer: some hundreds of frames
const NEIGHBOURS = 3; // steps each way, for the sliders that the reader is not at
const REST_MS = 150;
const SWEEP_MS = 60;

const tidy = (value) => (typeof value === "number" ? Number(value.toFixed(7)) : value);
const element = (tag, className, properties) =>
  Object.assign(document.createElement(tag), { className }, properties);

// Nodes that stay the same are kept, since laying out text anew takes much of a screen refresh.
function patch(parent, wanted) {
  const children = [...wanted.childNodes];
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(child);
    else if (old.isEqualNode(child)) return;
    else if (["svg", "g"].includes(old.nodeName) && old.cloneNode().isEqualNode(child.cloneNode())) patch(old, child);
    else old.replaceWith(child);
  });
}

class Player {
  #frames = new Map();
  #characters = 0;
  #views = new Set();
  #key = [null];
  #shown;
  #held = false;
  #applying = false;
  #near;
  #expected = [];
  #heading = 0;
  #resting;
  #giveUp;
  #sweeping;

  // controls: {name: {get(), set(value, limit), choices(), visible()}}
  // about: {description, svg, presets, actions, moves, sweep, foresees}, and on a page also {narrow}
  // order({now, ahead}): asks for the frames with these keys, which come back through add()
  constructor(controls, about, order) {
    Object.assign(this, { controls, about, order });
  }

  add(frames) {
    for (const [key, frame] of Object.entries(frames)) if (frame) this.#keep(key, frame);
    if (this.key in frames) this.#show();
  }

  // Code is about to move the controls. Those moves are no gestures.
  hold() {
    this.#held = true;
    // The release may get lost on the way.
    if (this.about.foresees) this.#giveUp = setTimeout(() => this.release(), 2000);
    this.#sweep(false);
    this.#show();
  }

  // If code has just made this frame, it overrules any gesture that crossed it on the way.
  release(frame, overrules = false) {
    clearTimeout(this.#giveUp);
    this.#held = false;
    if (!this.about.foresees) this.#forget(); // a menu's index may now mean something else
    if (frame) this.#keep(this.#settledKey(frame.values), frame);
    const values = overrules && this.about.foresees ? frame.values : this.#values();
    this.#go(JSON.parse(this.#settledKey(values)), !frame || this.about.foresees);
  }

  moved(name) {
    if (this.#held || this.#applying) return;
    if (!this.about.foresees) return this.#go(JSON.parse(this.#settledKey(this.#values())), false);
    const value = tidy(this.controls[name].get());
    const [lastName, lastValue] = this.#key.length > 1 ? this.#key.at(-1) : [];
    if (name === this.about.sweep?.[0] && value !== this.#sweeping?.value) this.#sweep(false);
    this.#heading = name === lastName ? Math.sign(value - lastValue) : 0;
    [this.#near, this.#expected] = [name, []];
    this.#go(this.#after([name, value]));
  }

  // The pointer or the focus has come to this control.
  approach(name) {
    if (name === this.#near) return;
    [this.#near, this.#heading, this.#expected] = [name, 0, []];
    this.#plan();
  }

  // These five serve the grips, whose gestures move the controls only once their frame shows.
  get key() {
    return JSON.stringify(this.#key);
  }

  startFor = (gesture) => this.#after(gesture).slice(0, -1);

  completed(track) {
    const control = this.controls[track.gesture[0]];
    if (!control) return track;
    const late = this.#frames.has(this.key) ? [] : this.#key.slice(1);
    const at = late.findLast(([name]) => name === track.gesture[0])?.[1] ?? tidy(control.get());
    return { ...track, stops: control.choices().map(tidy), at };
  }

  expect(keys) {
    if (String(keys) === String(this.#expected)) return;
    [this.#near, this.#expected] = [null, keys];
    this.#plan();
  }

  go(key) {
    this.#sweep(false);
    if (!this.#held) this.#go(key);
  }

  // With a text, the controls are frozen and the text says why.
  stop(why) {
    if (why) this.#sweep(false);
    for (const view of this.#views) {
      view.notice.textContent = why;
      view.buttons.inert = view.grips.layer.parentNode.inert = Boolean(why);
    }
  }

  mount(root) {
    const view = {
      root,
      buttons: element("div", "apteach-buttons"),
      notice: element("p", "apteach-notice", { role: "alert" }),
      picture: element("div", "apteach-picture", { innerHTML: this.about.svg }),
      caption: element("div", "apteach-caption", { ariaLive: "polite" }),
    };
    const svg = view.picture.firstChild;
    Object.assign(svg, { role: "img", ariaLabel: this.about.description });
    [view.axes, view.strokes] = svg.children;
    view.grips = new Grips(this, svg);
    view.picture.append(element("div", "apteach-over"));
    view.picture.lastChild.append(view.grips.layer);
    root.append(view.buttons, view.notice, view.picture, view.caption);
    this.#views.add(view);
    this.makeButtons();
    const wideViewBox = svg.getAttribute("viewBox");
    svg.removeAttribute("height"); // it follows from the viewBox
    const narrowScreen = matchMedia(this.about.narrow?.media ?? "not all");
    const layOut = () => {
      view.isNarrow = narrowScreen.matches;
      view.picture.classList.toggle("apteach-narrow", view.isNarrow);
      for (const layer of [svg, view.grips.layer]) layer.setAttribute("viewBox", view.isNarrow ? this.about.narrow.viewBox : wideViewBox);
      view.frame = null;
      if (this.#shown) this.#paint(view, this.#shown);
    };
    narrowScreen.addEventListener("change", layOut);
    layOut();
    this.#show();
    const watcher = new IntersectionObserver((entries) => {
      view.inSight = entries.at(-1).isIntersecting;
      if (view.inSight) this.#plan();
    });
    watcher.observe(root);
    return () => {
      watcher.disconnect();
      narrowScreen.removeEventListener("change", layOut);
      this.#views.delete(view);
      if (!this.#views.size) this.#sweep(false), this.#forget();
    };
  }

  makeButtons() {
    const { presets, actions, sweep } = this.about;
    const button = (textContent, onclick, kind = "") =>
      element("button", `jupyter-widgets jupyter-button ${kind}`, { textContent, onclick });
    const sweeper = () => button("▶ Sweep", () => this.#sweep(!this.#sweeping), "apteach-sweep");
    for (const view of this.#views) {
      if (view.frame) view.grips.paint(this.#usable(view.frame.grips));
      view.buttons.replaceChildren(
        ...(sweep ? [sweeper()] : []),
        ...actions.map((name) => button(name, () => this.#press(name), "apteach-action")),
        ...presets.map((name) => button(name, () => this.#press(name))),
      );
    }
  }

  #press(name) {
    this.#sweep(false);
    this.#go(this.#after([name]));
  }

  #sweep(on) {
    if (!on && !this.#sweeping) return;
    clearInterval(this.#sweeping?.timer);
    this.#sweeping = on ? {} : null;
    for (const { buttons } of this.#views) {
      buttons.querySelector(".apteach-sweep")?.replaceChildren(on ? "■ Stop" : "▶ Sweep");
    }
    if (!on) return;
    const [name, way] = this.about.sweep;
    const control = this.controls[name];
    const left = control.choices().map(tidy);
    if (way === "up") left.reverse();
    const step = () => {
      if (!left.length) return this.#sweep(false);
      control.set((this.#sweeping.value = left.pop()));
    };
    this.#sweeping.timer = setInterval(step, SWEEP_MS);
    step();
  }

  #values = () => Object.values(this.controls).map((control) => control.get());
  #settledKey = (values) => JSON.stringify([values.map(tidy)]);

  // The key that one more gesture would lead to.
  #after(gesture) {
    if (this.about.presets.includes(gesture[0])) return [null, gesture];
    const sameControl = gesture[0] in this.controls && this.#key.length > 1 && this.#key.at(-1)[0] === gesture[0];
    if (sameControl) return [...this.#key.slice(0, -1), gesture];
    const frame = this.#frames.get(this.key);
    return frame ? [frame.values.map(tidy), gesture] : [...this.#key, gesture];
  }

  #go(key, mayAsk = true) {
    this.#key = key;
    clearTimeout(this.#resting);
    if (this.#show()) this.#resting = setTimeout(() => this.#plan(), REST_MS);
    else if (mayAsk) this.#plan();
  }

  #show() {
    const frame = !this.#held && this.#frames.get(this.key);
    for (const view of this.#views) view.root.ariaBusy = String(!frame);
    if (!frame) return false;
    this.#applying = true;
    Object.entries(this.controls).forEach(([name, control], index) => {
      control.set(frame.values[index], frame.limits[name]);
    });
    this.#applying = false;
    this.#shown = frame;
    for (const view of this.#views) this.#paint(view, frame);
    return true;
  }

  #paint(view, frame) {
    const panels = view.isNarrow && frame.narrow.panels;
    if (panels) {
      const axes = frame.narrow.axes ?? this.about.first[1].narrow.axes;
      frame = { ...frame, axes, grips: frame.grips.map((grip) => transformHandle(grip, panels)) };
    }
    for (const part of ["axes", "strokes", "caption"]) {
      if (view.frame?.[part] === frame[part]) continue;
      const content = Object.assign(view[part].cloneNode(), { innerHTML: frame[part] });
      if (panels && part === "strokes") applyNarrowLayout(content, panels);
      patch(view[part], content);
    }
    view.frame = frame;
    view.grips.paint(this.#usable(frame.grips));
  }

  #usable(grips) {
    const offered = ([name]) => this.about.moves.includes(name) || this.controls[name]?.visible();
    return grips.filter(({ tracks }) => tracks.every(({ gesture }) => offered(gesture)));
  }

  #plan() {
    if (this.#held || !this.#views.size) return;
    const missing = (keys) =>
      keys.map((key) => JSON.stringify(key)).filter((key) => !this.#frames.has(key));
    const gestures = this.about.foresees && [...this.#views].some((view) => view.inSight);
    const now = missing([this.#key]);
    const likely = () => this.#likelyGestures().map((next) => this.#after(next));
    const ahead = missing(gestures ? [...this.#expected, ...likely()] : []);
    if (now.length || ahead.length) this.order({ now, ahead });
  }

  // Every value of the control that the reader is at, nearest first, and a few of each other.
  #likelyGestures() {
    const nearestFirst = (name, heading) => {
      const here = this.controls[name].get();
      const distance = (value) => Math.abs(value - here) * ((value - here) * heading < 0 ? 4 : 1);
      const values = this.controls[name].choices().sort((a, b) => distance(a) - distance(b));
      return values.map((value) => [name, tidy(value)]);
    };
    const others = Object.keys(this.controls).filter((name) => this.controls[name].visible());
    return [
      ...(this.#near ? nearestFirst(this.#near, this.#heading) : []),
      ...this.#usable(this.#shown?.grips ?? []).flatMap(({ click }) => (click ? [click] : [])),
      ...[...this.about.actions, ...this.about.presets].map((name) => [name]),
      ...others.flatMap((name) =>
        name === this.#near ? [] : nearestFirst(name, 0).slice(0, 2 * NEIGHBOURS + 1),
      ),
    ];
  }

  #keep(key, frame) {
    if (frame.axes === this.#shown?.axes) frame.axes = this.#shown.axes; // one copy for all
    const size = ({ strokes, caption, grips }) => strokes.length + caption.length + 400 * grips.length;
    const drop = (old) => {
      this.#characters -= this.#frames.has(old) ? size(this.#frames.get(old)) : 0;
      this.#frames.delete(old);
    };
    drop(key);
    const present = this.key;
    for (const oldest of this.#frames.keys()) {
      if (this.#characters + size(frame) <= MOST_CHARACTERS) break;
      if (oldest !== present) drop(oldest);
    }
    this.#frames.set(key, frame);
    this.#characters += size(frame);
  }

  #forget() {
    this.#frames.clear();
    this.#characters = 0;
  }
}
