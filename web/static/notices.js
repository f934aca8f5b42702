// Keeps a job's progress fresh, and says when Cutline does not answer.
"use strict";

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
