// The caption editor. The browser keeps typed words until they are saved or discarded.
"use strict";

const editorFields = () => [...document.querySelectorAll("[data-editor] [data-saved]")];
const editedFields = () => editorFields().filter((field) => field.value.trim() !== field.dataset.saved.trim());
const wordsKey = () => `cutline words ${$("[data-editor]").dataset.editor}`;
const forgetWords = () => localStorage.removeItem(wordsKey());

function mayLeave() {
  return !editedFields().length || confirm("Go on without saving? Your words will be here when you come back.");
}

function openEditor() {
  for (const part of document.querySelectorAll("#editor, [data-with-editor]")) part.hidden = false;
}

function keepWords() {
  const edited = editedFields();
  if (edited.length) localStorage.setItem(wordsKey(), JSON.stringify(edited.map(({ name, value }) => [name, value])));
  else forgetWords();
  for (const label of document.querySelectorAll("[data-edited]")) {
    label.dataset.plain ??= label.textContent;
    label.textContent = edited.length ? label.dataset.edited : label.dataset.plain;
  }
}

function bringBackWords() {
  const form = $("[data-editor]");
  if (!form) return;
  for (const [name, value] of JSON.parse(localStorage.getItem(wordsKey()) ?? "[]")) form.elements[name].value = value;
  keepWords();
  $("#unsaved").hidden = !editedFields().length;
  if (editedFields().length) openEditor();
}

addEventListener("beforeunload", (event) => editedFields().length && event.preventDefault());
addEventListener("input", ({ target }) => "saved" in target.dataset && keepWords());

addEventListener("click", ({ target }) => {
  if (target.closest("[data-edits]")) {
    openEditor();
    const [caption] = editorFields();
    caption.focus();
    caption.form.scrollIntoView({ block: "nearest" });
    caption.selectionStart = caption.value.length;
  } else if (target.closest("[data-discards]")) {
    for (const field of editorFields()) field.value = field.dataset.saved;
    keepWords();
    $("#unsaved").hidden = true;
  }
});
