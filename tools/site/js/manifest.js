// What the build says about this page and its runtime. It is in the page, so the two always match.
const element = document.getElementById("apteach-runtime");
export const manifest = element && JSON.parse(element.textContent);

export const getRuntimeUrl = (name) => new URL(`${manifest.directory}/${name}`, location);
