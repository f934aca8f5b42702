// Keys, quick page swaps and the caption editor.
"use strict";

const editor = () => $("[data-editor] textarea");
const isEdited = () => Boolean(editor()) && editor().value.trim() !== editor().defaultValue.trim();
const mayLeave = () => !isEdited() || confirm("Drop the words that you have typed?");

// Puts another page's <main> in place of this one. If that fails, what was typed stays.
async function swap(url, options) {
  const main = $("main");
  if (main.ariaBusy) return;
  main.ariaBusy = "true";
  try {
    const response = await fetch(url, options);
    const page = await parsed(response);
    if (!$("header.top", page) || (!response.ok && !$("[data-editor]", page))) {
      return $("header.top", page) ? complain($("[role=alert]", page)?.textContent) : lostTouch(LOGGED_OUT);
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
    lostTouch(UNANSWERED);
  } finally {
    main.ariaBusy = null;
  }
}

addEventListener("popstate", () => location.reload());
addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !("swap" in form.dataset)) return;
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

addEventListener("input", ({ target }) => {
  if (target === editor()) {
    for (const label of document.querySelectorAll("[data-edited]")) {
      label.dataset.plain ??= label.textContent;
      label.textContent = isEdited() ? label.dataset.edited : label.dataset.plain;
    }
  }
});
