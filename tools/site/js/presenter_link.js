// Keeps the presenter's and the audience's window on the same step and frames. Each sends its
// state regularly and the later change wins, so either may reload at any time.
const POLL_INTERVAL_MS = 30;
const HEARTBEAT_INTERVAL_MS = 300;
const MAX_UNANSWERED_HEARTBEATS = 6;

export class WindowLink {
  #slideshow;
  #peer = window.opener;
  #unansweredCount = 0;
  #state;
  #changeTime;
  #received;
  #isFollowing = false;

  /** `onStatus` is called regularly, with whether the other window answers. */
  constructor(slideshow, onStatus = () => {}) {
    this.#slideshow = slideshow;
    this.#state = this.#readState();
    // A window that has just loaded follows the other. If both have, the audience's leads.
    this.#changeTime = slideshow.isPresenter ? 0 : 1;
    addEventListener("message", (event) => this.#receive(event));
    setInterval(() => this.#synchronize(), POLL_INTERVAL_MS);
    setInterval(() => {
      this.#unansweredCount++;
      this.#send({ expectsReply: true });
      onStatus(this.#isConnected);
    }, HEARTBEAT_INTERVAL_MS);
    this.#send({ expectsReply: true });
  }

  /** Use `peer`, a window that this one has opened, or null if the browser blocked it. */
  connect(peer) {
    this.#peer = peer;
    this.#unansweredCount = 0;
    this.#changeTime = Date.now();
  }

  get #isConnected() {
    return this.#peer?.closed === false && this.#unansweredCount <= MAX_UNANSWERED_HEARTBEATS;
  }

  #readState() {
    const frameNumbers = this.#slideshow.getExplorers().map((explorer) => explorer.frameNumber());
    return { stepIndex: this.#slideshow.getStepIndex(), frameNumbers };
  }

  #send({ expectsReply }) {
    const { isPresenter } = this.#slideshow;
    // A file:// page has no origin to name as the target.
    this.#peer?.postMessage({ isPresenter, expectsReply, state: this.#state, changeTime: this.#changeTime }, "*");
  }

  #receive({ source, data }) {
    if (data?.isPresenter !== !this.#slideshow.isPresenter) return;
    const isRelated = source === window.opener || source?.opener === window;
    if (source !== this.#peer && (this.#isConnected || !isRelated)) return;
    [this.#peer, this.#unansweredCount, this.#received] = [source, 0, data];
    this.#synchronize();
    // A hidden window's timers are throttled, but its replies are not.
    if (data.expectsReply) this.#send({ expectsReply: false });
  }

  async #synchronize() {
    if (this.#isFollowing) return;
    const state = this.#readState();
    if (JSON.stringify(state) !== JSON.stringify(this.#state)) {
      [this.#state, this.#changeTime] = [state, Math.max(Date.now(), this.#changeTime + 1)];
      this.#send({ expectsReply: false });
    } else if (this.#received?.changeTime > this.#changeTime) {
      await this.#follow(this.#received);
      this.#synchronize();
    }
  }

  async #follow({ state: { stepIndex, frameNumbers }, changeTime }) {
    this.#isFollowing = true;
    if (stepIndex !== this.#state.stepIndex) this.#slideshow.showStep(stepIndex);
    const updates = this.#slideshow.getExplorers().map((explorer, index) => {
      const frameNumber = frameNumbers[index]; // undefined while the other window loads the frame
      return frameNumber === undefined || frameNumber === explorer.frameNumber() || explorer.showFrame(frameNumber);
    });
    await Promise.allSettled(updates);
    // If a key has changed the step meanwhile, that remains a change of this window's.
    [this.#state, this.#changeTime] = [{ ...this.#readState(), stepIndex }, changeTime];
    this.#isFollowing = false;
  }
}
