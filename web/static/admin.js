// Keys, quick page swaps, name completion and polling. Users' text is only ever set as text.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
const editor = () => $("[data-editor] textarea");
const isEdited = () => Boolean(editor()) && editor().value.trim() !== editor().defaultValue.trim();
const mayLeave = () => !isEdited() || confirm("Drop the words that you have typed?");

function complain(message) {
  const note = Object.assign(document.createElement("div"), { className: "note bad", role: "alert", textContent: message });
  $("main").prepend(note);
  note.scrollIntoView({ block: "nearest" });
}

// Puts another page's <main> in place of this one. If that fails, what was typed stays.
async function swap(url, options) {
  const main = $("main");
  if (main.ariaBusy) return;
  main.ariaBusy = "true";
  try {
    const response = await fetch(url, options);
    const page = await parsed(response);
    if (!$("header.top", page) || (!response.ok && !$("[data-editor]", page))) {
      return complain($("[role=alert]", page)?.textContent ?? "Your login has ended. Log in again in another tab.");
    }
    const focused = document.activeElement.ariaLabel;
    main.replaceWith($("main", page));
    document.title = page.title;
    if (response.ok && response.url !== location.href.split("#")[0]) {
      history.pushState(null, "", response.url);
      scrollTo(0, 0);
    }
    const same = [...document.querySelectorAll("main [role=switch]")].find((one) => one.ariaLabel === focused);
    (same ?? $("main")).focus({ preventScroll: true });
  } catch {
    complain("Cutline does not answer. Try again once it runs.");
  } finally {
    main.ariaBusy = null;
  }
}

addEventListener("popstate", () => location.reload());
addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());

addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) return event.preventDefault();
  if (!("swap" in form.dataset)) return;
  event.preventDefault();
  if ("editor" in form.dataset || mayLeave()) {
    swap(form.action, { method: "POST", body: new URLSearchParams(new FormData(form, event.submitter)) });
  }
});

addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  if (!target) event.target.closest(".news")?.remove();
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if ("swap" in target.dataset) {
    event.preventDefault();
    if (mayLeave()) swap(target.href);
  } else if ("opens" in target.dataset) {
    event.preventDefault();
    const details = $(target.hash);
    details.open = true;
    $("summary", details).focus();
  } else if ("edits" in target.dataset) {
    for (const part of document.querySelectorAll("#editor, [data-with-editor]")) part.hidden = false;
    editor().focus();
    editor().form.scrollIntoView({ block: "nearest" });
    editor().selectionStart = editor().value.length;
  }
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const command = event.ctrlKey || event.metaKey;
  if (event.isComposing) return;
  if (target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && target.matches("textarea") && (command || target === editor())) {
      event.preventDefault();
      target.form.requestSubmit();
    }
    return;
  }
  if (command || event.altKey) return;
  const wanted = key.length === 1 ? key.toLowerCase() : key;
  const control = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key.split(" ").includes(wanted));
  // A key that is held down may turn pages, but must not accept captions unread.
  if (!control || (event.repeat && !control.matches("a"))) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
});

let completing;
addEventListener("input", ({ target }) => {
  if (target === editor()) {
    for (const label of document.querySelectorAll("[data-edited]")) {
      label.dataset.plain ??= label.textContent;
      label.textContent = isEdited() ? label.dataset.edited : label.dataset.plain;
    }
  } else if (target.dataset.mostFiles) {
    const files = [...target.files];
    const { mostFiles, mostMb } = target.dataset;
    const fits = files.length <= mostFiles && files.reduce((sum, file) => sum + file.size, 0) < mostMb * 1e6;
    target.setCustomValidity(fits ? "" : `An upload may have ${mostFiles} files and ${mostMb} MB.`);
  } else if (target.dataset.complete && target.value.length > 1) {
    clearTimeout(completing);
    completing = setTimeout(() => complete(target), 120);
  }
});

// The roster's names are in the list already, and stay there.
async function complete(input) {
  const response = await fetch(`${input.dataset.complete}?${new URLSearchParams({ q: input.value })}`);
  if (!response.ok || response.redirected) return;
  const names = await response.json();
  const list = $("#names");
  list.querySelectorAll(".found").forEach((option) => option.remove());
  const listed = new Set([...list.options].map((option) => option.value));
  for (const value of names.filter((name) => !listed.has(name))) {
    list.append(Object.assign(document.createElement("option"), { value, className: "found" }));
  }
}

async function poll() {
  const live = $("[data-poll]");
  if (!live) return;
  if (!document.hidden) {
    const page = await fetch(live.dataset.poll).then(parsed, () => null);
    const next = page && $("#live", page);
    if (next && next.textContent !== live.textContent) live.replaceWith(next);
    if (!next && !$("[role=alert]")) complain((page && $("[role=alert]", page)?.textContent) ?? "Cutline does not answer.");
  }
  setTimeout(poll, 1000);
}
setTimeout(poll, 1000);
