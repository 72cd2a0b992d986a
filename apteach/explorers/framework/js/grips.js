// Lets the reader take hold of things in the picture, by pointer, finger or keyboard.
// Python says where each grip is and which gesture each place stands for: see drag_handles.py.
const SLOP = 5; // screen pixels that a click may wander
const TENTHS = Array.from({ length: 10 }, (_, tenth) => tenth / 10);
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, -1], ArrowUp: [1, 1] };

const drawn = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
const update = (node, name, value) => node.getAttribute(name) === `${value}` || node.setAttribute(name, value);
const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
const movesVertically = ({ tracks }) => tracks.some(({ points }) => points.some(([, y]) => y !== points[0][1]));
const least = (list, cost) => list.reduce((best, next) => (cost(next) < cost(best) ? next : best));

function placeOf({ points, span: [first, last] }, value) {
  const along = ((value - first) / (last - first || 1)) * (points.length - 1);
  const index = Math.max(0, Math.min(points.length - 2, Math.floor(along)));
  return points[index].map((start, axis) => start + (along - index) * (points[index + 1][axis] - start));
}

class Grips {
  #player;
  #held; // {grip, tracks, node, key}, and during a drag also {from, locked}

  constructor(player, picture) {
    this.#player = player;
    this.layer = drawn("svg");
    this.layer.setAttribute("viewBox", picture.getAttribute("viewBox"));
    this.layer.classList.add("apteach-grips");
  }

  paint(grips) {
    const nodes = this.layer.children;
    while (nodes.length > grips.length) this.layer.lastChild.remove();
    if (this.#held?.node.isConnected === false) this.#held = null;
    while (nodes.length < grips.length) this.layer.append(this.#newNode());
    grips.forEach((grip, index) => {
      const node = Object.assign(nodes[index], { grip });
      const { stops, at } = this.#player.completed(grip.tracks[0]);
      const told = { label: grip.label, valuenow: at, valuemin: stops[0], valuemax: stops.at(-1) };
      for (const [name, value] of Object.entries(told)) update(node, `aria-${name}`, value);
      node.toggleAttribute("data-vertical", movesVertically(grip));
      update(node.firstChild, "d", grip.outline);
      update(node.lastChild, "d", grip.knob);
    });
    this.#followItem();
  }

  #newNode() {
    const node = Object.assign(drawn("g"), { role: "slider", tabIndex: 0 });
    node.append(drawn("path"), drawn("path"));
    node.onfocus = node.onpointerenter = () => this.#isHeld(node) || this.#announce(this.#take(node));
    node.onpointerdown = (event) => {
      if (event.button || !event.isPrimary || this.#held?.from) return;
      node.setPointerCapture(event.pointerId);
      event.pointerType === "mouse" ? this.#press(node, event) : this.#touch(node, event);
    };
    node.onclick = () => {}; // or Safari reports no tap
    node.onpointermove = (event) => (this.#held?.from ? this.#drag(event) : this.#hover(node, event));
    node.onpointerup = node.onpointercancel = node.onlostpointercapture = (event) => this.#letGo(event);
    node.onkeydown = (event) => this.#key(node, event);
    // Otherwise JupyterLab moves the focus to the cell.
    node.onmousedown = (event) => (event.preventDefault(), event.stopPropagation());
    // Once a drag has begun, a vertical move does not scroll.
    node.addEventListener("touchmove", (event) => this.#held?.from && event.cancelable && event.preventDefault(), { passive: false });
    return node;
  }

  #take(node) {
    const tracks = node.grip.tracks.map((track) => ({
      ...this.#player.completed(track),
      start: this.#player.startFor(node.grip.jumps || node.grip.free ? [] : track.gesture),
    }));
    return { node, tracks, grip: node.grip, key: this.#player.key };
  }

  #isHeld = (node) => this.#held?.from || (this.#held?.node === node && this.#held.key === this.#player.key);

  // Nearest places first, over all its tracks.
  #announce({ grip, tracks }) {
    const ways = tracks.map(({ stops, at, start, gesture }) => {
      const here = stops.indexOf(at);
      return stops.map((value, index) => [Math.abs(index - here), [...start, [...gesture, value]]]);
    });
    const both = ([far, key]) => ways[1].map(([further, other]) => [far + further, [...key, other.at(-1)]]);
    const keys = [...ways.flat(), ...(grip.free ? ways[0].flatMap(both) : [])];
    this.#player.expect(keys.sort(([a], [b]) => a - b).map(([, key]) => key));
  }

  #point({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.layer.getScreenCTM().inverse());
    return [x, y];
  }

  #keyAt(tracks, aim) {
    const nearest = (track) => least(track.stops, (value) => distance(placeOf(track, value), aim(track)));
    return [...tracks[0].start, ...tracks.map((track) => [...track.gesture, nearest(track)])];
  }

  #hover(node, event) {
    if (node.grip.jumps) this.#player.expect([this.#keyAt(this.#take(node).tracks, () => this.#point(event))]);
  }

  #touch(node, event) {
    classifyTouch(event, {
      allowsHold: movesVertically(node.grip),
      onDrag: () => this.#press(node, event),
      onTap: () => (this.#press(node, event), this.#letGo({ pointerId: event.pointerId, type: "pointerup" })),
    });
  }

  #press(node, event) {
    this.#held = { ...this.#take(node), from: event };
    node.focus({ preventScroll: true, focusVisible: false });
    node.grip.jumps ? this.#drag(event) : this.#announce(this.#held);
  }

  #drag(event) {
    const { grip, tracks, from } = this.#held;
    if (event.pointerId !== from.pointerId) return;
    const [now, then] = [this.#point(event), this.#point(from)];
    if (grip.jumps) return this.#go(this.#keyAt(tracks, () => now));
    if (!grip.free && !this.#held.locked && distance([event.x, event.y], [from.x, from.y]) < SLOP) return;
    const aim = (track) => placeOf(track, track.at).map((start, axis) => start + now[axis] - then[axis]);
    if (grip.free) return this.#go(this.#keyAt(tracks, aim));
    // Between its stops too, or a slow hand would be equally far from every track.
    const places = ({ stops }) => stops.flatMap((stop, at) => TENTHS.map((share) => stop + share * ((stops[at + 1] ?? stop) - stop)));
    const miss = (track) => Math.min(...places(track).map((value) => distance(placeOf(track, value), aim(track))));
    // One track per drag, since only along one can the frames be there ahead.
    const track = (this.#held.locked ??= least(tracks, miss));
    this.#go(this.#keyAt([track], aim));
  }

  #letGo(event) {
    if (event.pointerId !== this.#held?.from?.pointerId) return;
    const { grip, locked } = this.#held;
    this.#held = null;
    if (!locked && event.type === "pointerup") this.#click(grip);
  }

  #click({ click }) {
    if (click) this.#player.go([...this.#player.startFor(click), click]);
  }

  #key(node, event) {
    const [which, by] = ARROWS[event.key] ?? [];
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    if (node.grip.tracks[which]) {
      const goesOn = this.#isHeld(node) && this.#held.locked === this.#held.tracks[which];
      const track = (goesOn ? this.#held : (this.#held = this.#take(node))).tracks[which];
      const here = track.stops.indexOf(least(track.stops, (value) => Math.abs(value - track.at)));
      track.at = track.stops[here + by] ?? track.at;
      this.#held.locked = track;
      if (!goesOn) this.#announce(this.#held);
      this.#go([...track.start, [...track.gesture, track.at]]);
    } else if (node.grip.click && [" ", "Enter"].includes(event.key)) this.#click(node.grip);
    else return;
    event.preventDefault();
    event.stopPropagation(); // or JupyterLab acts on the key too
  }

  #go(key) {
    this.#held.key = JSON.stringify(key);
    if (this.#held.key !== this.#player.key) this.#player.go(key);
  }

  // An item that has moved may now be under another grip, and the focus goes with it.
  #followItem() {
    if (!this.#held?.locked || this.#held.key !== this.#player.key) return;
    if (!this.layer.contains(document.activeElement)) return;
    const gesture = JSON.parse(this.#held.key).at(-1);
    const isIt = ({ grip: { tracks: [track] } }) =>
      track.at === gesture.at(-1) && String(track.gesture.slice(0, -1)) === String(gesture.slice(0, -2));
    this.#held.node = [...this.layer.children].find(isIt) ?? this.#held.node;
    this.#held.node.focus({ preventScroll: true });
  }
}
