// The entry point for the lecture's two windows. static/slides.js defines window.slideshow.
import { showClock, shareClock } from "./presenter_clock.js";
import { WindowLink } from "./presenter_link.js";

const { slideshow } = window;

if (slideshow.isPresenter) {
  document.body.classList.add("presenter");
  const notice = document.getElementById("disconnected");
  const link = new WindowLink(slideshow, (isConnected) => (notice.hidden = isConnected));
  notice.querySelector("button").onclick = (event) => {
    event.target.blur(); // Otherwise the space bar presses it again.
    link.connect(open(location.pathname + location.hash, "_blank", "width=1280,height=720"));
  };
} else {
  new WindowLink(slideshow);
}

const clock = shareClock();
if (slideshow.isPresenter) showClock(clock, document.getElementById("clock"));
