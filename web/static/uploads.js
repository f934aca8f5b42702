// Gathers dropped files and folders, and sends them ahead of their form, a few at a time.
"use strict";

const zone = $(".dropzone");
const BATCH = { files: 100, bytes: 50e6 };
const chosen = new Map(); // Each file by its path within what was chosen.

function choose(path, file) {
  if (path.split("/").some((part) => part.startsWith("."))) return;
  // A film or a document is only listed as unread, so its name is enough.
  const known = zone.dataset.endings.split(" ").some((ending) => path.toLowerCase().endsWith(ending));
  chosen.set(path, known ? file : new File([], file.name));
}

const megabytes = () => Math.ceil([...chosen.values()].reduce((sum, file) => sum + file.size, 0) / 1e6);

function showChosen() {
  const paths = [...chosen.keys()];
  const tops = [...new Set(paths.map((path) => path.split("/")[0]))];
  const count = `${paths.length.toLocaleString("en")} file${paths.length === 1 ? "" : "s"}`;
  const text = `${count}, ${megabytes().toLocaleString("en")} MB: ${tops.slice(0, 3).join(", ")}${tops.length > 3 ? ", …" : ""}`;
  $("[data-chosen]").textContent = paths.length ? text : "Nothing is chosen.";
  zone.classList.toggle("filled", paths.length > 0);
}

async function walk(entry) {
  if (entry.isFile) return choose(entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends)));
  const reader = entry.createReader();
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const inner of some) await walk(inner);
  }
}

function* batches() {
  let batch = [];
  let bytes = 0;
  for (const [path, file] of [...chosen]) {
    if (batch.length === BATCH.files || (batch.length && bytes + file.size > BATCH.bytes)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push([path, file]);
    bytes += file.size;
  }
  if (batch.length) yield batch;
}

// What has arrived stays there, so that pressing the button again goes on where it stopped.
async function sendAhead(form) {
  if (megabytes() > zone.dataset.mostMb) {
    complain(`An upload may have ${zone.dataset.mostMb} MB. Choose fewer files and add the rest afterwards, or raise that in the settings.`);
    chosen.clear();
    return false;
  }
  const bar = Object.assign($("progress", zone), { hidden: false, max: chosen.size, value: 0 });
  for (const batch of batches()) {
    const body = new FormData();
    for (const name of ["csrf_token", "arrival"]) body.append(name, form.elements[name].value);
    for (const [path, file] of batch) body.append("files", file, path);
    $("[data-chosen]").textContent = `Sending: ${bar.value.toLocaleString("en")} of ${bar.max.toLocaleString("en")} files.`;
    const response = await fetch(zone.dataset.sendTo, { method: "POST", body }).catch(() => null);
    if (!response || response.status === 401) return lostTouch(response ? LOGGED_OUT : UNANSWERED), false;
    if (!response.ok) return complain($("[role=alert]", await parsed(response))?.textContent ?? "A file is too large."), false;
    bar.value += batch.length;
    for (const [path] of batch) chosen.delete(path);
  }
  bar.removeAttribute("value");
  $("[data-chosen]").textContent = "Looking at the files…";
  return true;
}

if (zone) {
  const form = zone.closest("form");
  const button = $("button.primary", form);
  zone.addEventListener("change", ({ target }) => {
    for (const file of target.files) choose(file.webkitRelativePath || file.name, file);
    target.value = "";
    showChosen();
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", async (event) => {
    zone.classList.remove("over");
    if (event.target.matches("input") || !event.dataTransfer.files.length) return;
    event.preventDefault();
    const items = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    button.disabled = true;
    try {
      for (const item of items.filter(Boolean)) await (item instanceof File ? choose(item.name, item) : walk(item));
    } finally {
      button.disabled = false;
      showChosen();
    }
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    button.disabled = true;
    for (const note of document.querySelectorAll("main > .note.bad")) note.remove();
    if (await sendAhead(form)) return form.submit();
    $("progress", zone).hidden = true;
    button.disabled = false;
    showChosen();
  });
  addEventListener("pageshow", () => (button.disabled = false));
}
