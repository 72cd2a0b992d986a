// Tells a tap or a drag from a vertical swipe, which only scrolls. See touch-action in explorer.css.
const TOUCH_SLOP = 10; // pixels that a finger moves before its direction counts
const HOLD_MS = 400; // after which a resting finger may drag in any direction. explorer.css repeats this

// Calls `listener` for this pointer's events, ahead of their target's own listeners.
export function addPointerListener(press, type, listener, signal) {
  const filterEvent = (event) => event.pointerId === press.pointerId && listener(event);
  window.addEventListener(type, filterEvent, { capture: true, signal });
}

// Calls at most one of the callbacks. `press` is the pointerdown event.
export function classifyTouch(press, { allowsHold, onDrag, onTap }) {
  const listeners = new AbortController();
  const { signal } = listeners;
  const classifyMove = (event) => {
    const [dx, dy] = [Math.abs(event.x - press.x), Math.abs(event.y - press.y)];
    const isHeld = allowsHold && event.timeStamp - press.timeStamp >= HOLD_MS;
    if (!isHeld && Math.hypot(dx, dy) < TOUCH_SLOP) return;
    listeners.abort();
    if (isHeld || dx > dy) onDrag(event);
  };
  // Not pointerup: a touch that only stops a scrolling page has no click.
  const handleClick = (event) => {
    listeners.abort();
    const isFromKeyboard = event.detail === 0;
    if (!isFromKeyboard) onTap();
  };
  addPointerListener(press, "pointermove", classifyMove, signal);
  addPointerListener(press, "pointercancel", () => listeners.abort(), signal);
  window.addEventListener("pointerdown", () => listeners.abort(), { capture: true, signal });
  window.addEventListener("click", handleClick, { capture: true, signal });
}
