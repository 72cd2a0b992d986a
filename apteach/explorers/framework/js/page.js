// Joins the Player of player.js to plain controls, and to the frames that frame_graph.py drew ahead.
const PACKS_AT = document.currentScript?.src;
const PACKS_KEPT_OPEN = 12;
const PACKS_AT_ONCE = 6; // as many as a browser would fetch

const loading = new Map();
async function unpack(name) {
  if (!window.apteachPacks?.[name]) {
    const load = (onload, onerror) =>
      document.head.append(element("script", "", { src: new URL(`packs/${name}.js`, PACKS_AT), onload, onerror }));
    if (!loading.has(name)) loading.set(name, new Promise(load).finally(() => loading.delete(name)));
    await loading.get(name);
  }
  const bytes = Uint8Array.from(atob(apteachPacks[name]), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function controlFor(field, stops) {
  let held; // by a control that is not on the page
  if (!field) return { get: () => held, set: (value) => (held = value), visible: () => false };
  const place = { range: "valueAsNumber", checkbox: "checked" }[field.type] ?? "selectedIndex";
  const decimals = Math.max(...stops.map((stop) => `${stop}`.split(".")[1]?.length ?? 0));
  return {
    get: () => stops[+field[place]],
    set(value) {
      field[place] = stops.indexOf(tidy(value));
      if (field.type !== "range") return;
      field.nextSibling.value = field.ariaValueText = value.toFixed(decimals).replace("-", "−");
    },
    choices: () => [...stops],
    visible: () => true,
  };
}

// Finds the frame for a key, by following each gesture's link from frame to frame.
function reelOf({ gestures, packs, packSize, first: [firstNumber, first] }) {
  const column = new Map(gestures.map((gesture, index) => [JSON.stringify(gesture), index]));
  const [met, open] = [new Map(), new Map()];
  const meet = (number, { values, next }) => met.set(String(values.map(tidy)), { number, next });
  meet(firstNumber, first);

  async function frameAt(number) {
    const name = packs[Math.floor(number / packSize)];
    const pack = open.get(name) ?? unpack(name).catch((error) => (open.delete(name), Promise.reject(error)));
    open.delete(name);
    open.set(name, pack);
    if (open.size > PACKS_KEPT_OPEN) open.delete(open.keys().next().value);
    const frame = (await pack)[number % packSize];
    frame.axes ??= first.axes;
    meet(number, frame);
    return frame;
  }

  async function frameFor([start, ...since]) {
    let { number, next } = met.get(String(start ?? first.values.map(tidy)));
    for (const gesture of since) {
      number += next[column.get(JSON.stringify(gesture))] ?? 0;
      ({ next } = await frameAt(number));
    }
    return frameAt(number);
  }
  return { frameAt, frameFor, numberOf: (values) => met.get(String(values.map(tidy)))?.number };
}

function wake(root) {
  const about = JSON.parse(root.querySelector("script").textContent);
  const [reel, controls] = [reelOf(about), {}];
  let wanted = [];
  let working = 0;
  const bring = async (key) => player.add({ [key]: await reel.frameFor(JSON.parse(key)) });
  const bringAhead = async () => {
    for (working++; wanted.length; ) await bring(wanted.shift()).catch(() => (wanted = []));
    working--;
  };
  const player = new Player(controls, about, ({ now, ahead }) => {
    const say = (text) => (root.querySelector(".apteach-notice").textContent = text);
    for (const key of now) bring(key).then(() => say(""), () => say("That picture could not be loaded. Are you offline?"));
    wanted = ahead;
    while (wanted.length && working < PACKS_AT_ONCE) bringAhead();
  });
  for (const [name, stops] of about.controls) {
    const field = root.querySelector(`[name="${name}"]`);
    const control = (controls[name] = controlFor(field, stops));
    if (!field) continue;
    field.setAttribute("autocomplete", "off"); // Otherwise Back restores the control, without its picture.
    field.oninput = () => player.moved(name);
    field.onfocus = field.parentNode.onpointerover = () => player.approach(name);
    const set = control.set; // as a widget does, it reports a move by code too: a sweep's
    control.set = (value) => (set(value), player.moved(name));
  }
  player.release(about.first[1], true);
  player.mount(root.querySelector(".apteach-player"));
  // For slides, which start afresh each time and show the same in two windows.
  root.frameNumber = () => reel.numberOf(Object.values(controls).map((control) => control.get()));
  root.rewind = () => player.release(about.first[1], true);
  root.showFrame = async (number) => player.release(await reel.frameAt(number), true);
}

document.querySelectorAll(".apteach:has(> script)").forEach(wake);
