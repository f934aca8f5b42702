// What the other scripts share. Users' text is only ever set as text.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

function complain(message) {
  const note = Object.assign(document.createElement("div"), { className: "note bad", role: "alert", textContent: message });
  $("main").prepend(note);
  note.scrollIntoView({ block: "nearest" });
  return note;
}
