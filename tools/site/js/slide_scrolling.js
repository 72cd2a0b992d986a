// On a phone a slide may be taller than the screen. Each step then scrolls to what it shows.
function scrollToCurrentStep() {
  const lastFragment = [...document.querySelectorAll('.present [data-step]:not(.later, [data-step="0"])')].at(-1);
  if (lastFragment) lastFragment.scrollIntoView({ block: "nearest" });
  else document.querySelector("main").scrollTo(0, 0);
}

for (const button of document.querySelectorAll("nav :is(#back, #forward)")) {
  button.addEventListener("click", () => requestAnimationFrame(scrollToCurrentStep));
}
