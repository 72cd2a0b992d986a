// Sends a file in pieces: Jupyter drops the connection on any one message over 10 MB.
const PIECE = 4_000_000;

function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  const label = document.createElement("label");
  label.style.display = "block";
  label.append(`Your CSV file, up to ${model.get("limit") / 1e6} MB: `, input);
  el.append(label);
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const about = { name: file.name, size: file.size, start: 0 };
    if (!file.size || file.size > model.get("limit")) {
      model.send(about);
    } else {
      for (let start = 0; start < file.size; start += PIECE) {
        const piece = await file.slice(start, start + PIECE).arrayBuffer();
        model.send({ ...about, start }, undefined, [piece]);
      }
    }
    input.value = ""; // so that the same file, once mended, can be chosen again
  };

  const asker = Math.random(); // another view of this widget must not save the file too
  for (const button of model.get("buttons")) {
    const element = document.createElement("button");
    element.className = "jupyter-widgets jupyter-button widget-button";
    element.textContent = button;
    element.onclick = () => model.send({ button, asker });
    el.append(element);
  }
  model.on("msg:custom", (about, [content]) => {
    if (about.asker !== asker) return;
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: about.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

export default { render };
