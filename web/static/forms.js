// What every form does: questions before it is sent, limits on files, and name completion.
"use strict";

addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

let completing;
addEventListener("input", ({ target }) => {
  if (target.dataset.mostFiles) {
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
