// Moves a frame's elements into the narrow layout, so that a phone needs no frames of its own.
// Python computes each panel's transform: see plots/narrow.py and SvgCanvas.encode_narrow_panel.

const transformPoint = ([x, y], { scale, offset }) => [x * scale[0] + offset[0], y * scale[1] + offset[1]];
const formatNumber = (number) => Number(number.toFixed(2));

// Absolute commands are positions. Relative commands are the shape of a marker.
function transformPathData(pathData, panel, shapeScale = 1) {
  return pathData.replace(/([a-z])([^a-z]+)/gi, (_, command, text) => {
    const numbers = text.split(" ").map(Number);
    const isAbsolute = command === command.toUpperCase();
    const result = isAbsolute ? transformPoint(numbers, panel) : numbers.map((number) => number * shapeScale);
    return command + result.map(formatNumber).join(" ");
  });
}

function setNumericAttributes(node, attributes) {
  for (const [name, number] of Object.entries(attributes)) node.setAttribute(name, formatNumber(number));
}

const getNumericAttributes = (node, ...names) => names.map((name) => Number(node.getAttribute(name)));

function transformPath(path, panel) {
  const pathData = path.getAttribute("d");
  path.setAttribute("d", transformPathData(pathData, panel, panel.markerScale));
  const isMarker = /[a-z]/.test(pathData);
  if (isMarker) path.style.strokeWidth = parseFloat(path.style.strokeWidth) * panel.markerScale;
}

function transformText(text, panel) {
  if (text.dataset.narrow === "hidden") return text.replaceChildren();
  if (text.dataset.narrow) {
    const [x, y, anchor] = text.dataset.narrow.split(" ");
    setNumericAttributes(text, { x: Number(x), y: Number(y) });
    text.style.textAnchor = anchor;
  }
  const [x, y] = transformPoint(getNumericAttributes(text, "x", "y"), panel);
  const fontSize = parseFloat(text.style.fontSize);
  const fontScale = Math.max(1, panel.minFontSize / fontSize);
  setNumericAttributes(text, { x, y, dy: fontScale * text.getAttribute("dy") });
  text.style.fontSize = `${fontScale * fontSize}px`;
}

function transformImage(image, panel) {
  const [x, y] = transformPoint(getNumericAttributes(image, "x", "y"), panel);
  const [width, height] = getNumericAttributes(image, "width", "height");
  setNumericAttributes(image, { x, y, width: width * panel.scale[0], height: height * panel.scale[1] });
}

const TRANSFORM_BY_TAG = { path: transformPath, text: transformText, image: transformImage };

// The children of `content` are an <svg> per panel, and then a <g> per panel for what is not clipped.
export function applyNarrowLayout(content, panels) {
  panels.forEach((panel, index) => {
    const [clipped, unclipped] = [content.children[index], content.children[panels.length + index]];
    const [x, y, width, height] = panel.bounds;
    setNumericAttributes(clipped, { x, y, width, height });
    clipped.setAttribute("viewBox", panel.bounds.join(" "));
    for (const node of [...clipped.children, ...unclipped.children]) TRANSFORM_BY_TAG[node.tagName](node, panel);
  });
}

export function transformHandle(handle, panels) {
  const panel = panels[handle.panel];
  const transformTrack = (track) => ({ ...track, points: track.points.map((point) => transformPoint(point, panel)) });
  return {
    ...handle,
    outline: transformPathData(handle.outline, panel),
    knob: transformPathData(handle.knob, panel),
    tracks: handle.tracks.map(transformTrack),
  };
}
