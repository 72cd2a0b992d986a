// The lecture's clock. Every window of the lecture holds it, so it runs on while any one is open.
// A clock is { startTime, restartCount }.
const MAX_AGE_MS = 4 * 60 * 60 * 1000; // An older clock is from a rehearsal or another lecture.

const isCurrent = (clock) => Date.now() - clock?.startTime < MAX_AGE_MS;

/** Whether `clock` overrides `other`: by a later restart, or else by an earlier start. */
export function overridesClock(clock, other) {
  if (!isCurrent(clock) || !isCurrent(other)) return isCurrent(clock);
  return (clock.restartCount - other.restartCount || other.startTime - clock.startTime) > 0;
}

function openChannel() {
  try {
    return new BroadcastChannel(`apteach clock ${location.pathname}`);
  } catch {
    return new MessageChannel().port1; // Firefox throws if storage is blocked. This port reaches nobody.
  }
}

/** Exchange the clock with the other windows. Return { get, set } for it. */
export function shareClock() {
  const channel = openChannel();
  let clock = history.state?.clock; // It survives a reload, even with storage blocked.
  const saveClock = () => history.replaceState({ clock }, "");
  const set = (newClock) => {
    clock = newClock;
    saveClock();
    channel.postMessage(clock ?? null);
  };
  channel.onmessage = ({ data }) => {
    if (overridesClock(data, clock)) set(data);
    else if (overridesClock(clock, data)) channel.postMessage(clock);
  };
  addEventListener("hashchange", saveClock); // A new history entry has no state.
  set(clock);
  return { get: () => clock, set };
}

/** Start `sharedClock` unless it is running, and show it in the <time> of `container`. */
export function showClock(sharedClock, container) {
  const renderTime = () => {
    const seconds = Math.floor((Date.now() - sharedClock.get().startTime) / 1000);
    const elapsedTime = `${Math.floor(seconds / 60)} min ${String(seconds % 60).padStart(2, "0")} s`;
    const timeOfDay = new Date().toLocaleTimeString([], { timeStyle: "short" });
    container.querySelector("time").textContent = `${elapsedTime} · ${timeOfDay}`;
  };
  container.querySelector("button").onclick = (event) => {
    event.target.blur();
    sharedClock.set({ startTime: Date.now(), restartCount: sharedClock.get().restartCount + 1 });
    renderTime();
  };
  if (!isCurrent(sharedClock.get())) sharedClock.set({ startTime: Date.now(), restartCount: 0 });
  renderTime();
  setInterval(renderTime, 250);
}
