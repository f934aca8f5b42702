// Keeps a job's progress fresh, and says when Cutline does not answer or the login has ended.
"use strict";

const LOGGED_OUT = "Your login has ended. Log in again in another tab, and this page goes on.";
const UNANSWERED = "Cutline does not answer. This notice goes away once it does.";

// There is one such notice at most. Without a message, it is taken away.
function lostTouch(message) {
  if ($("#lost")?.textContent === message) return;
  $("#lost")?.remove();
  if (message) complain(message).id = "lost";
}

async function poll() {
  const live = $("[data-poll]");
  if ((live || $("#lost")) && !document.hidden) {
    const response = await fetch(live?.dataset.poll ?? $("a.who").href).catch(() => null);
    const page = response && (await parsed(response).catch(() => null));
    if (page && $("input[name=password]", page) && !$("header.top", page)) lostTouch(LOGGED_OUT);
    else if (!page || !response.ok) lostTouch((page && $("[role=alert]", page)?.textContent) ?? UNANSWERED);
    else {
      lostTouch();
      const next = live && $("#live", page);
      if (next && (next.textContent !== live.textContent || !next.dataset.poll)) live.replaceWith(next);
      if (next) $("#live [data-follow]")?.click();
    }
  }
  setTimeout(poll, 1000);
}
setTimeout(poll, 1000);
