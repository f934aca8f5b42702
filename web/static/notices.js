// Keeps a job's progress and a watched folder's photos fresh, and says when Cutline does not answer or the login has ended.
"use strict";

const LOGGED_OUT = "Your login has ended. Log in again in another tab, and this page goes on.";
const UNANSWERED = "Cutline does not answer. This notice goes away once it does.";

// There is one such notice at most. Without a message, it is taken away.
function lostTouch(message) {
  if ($("#lost")?.textContent === message) return;
  $("#lost")?.remove();
  if (message) complain(message).id = "lost";
}

// A page on which nothing is going on looks less often, and changes only once something is.
const IDLE_TICKS = 5;
const isIdle = (part) => "idle" in part.dataset;
const isTypedIn = (part) => part.contains(document.activeElement) && document.activeElement.matches("input, select");

async function poll(tick) {
  const live = $("[data-poll]");
  if (((live && (!isIdle(live) || tick % IDLE_TICKS === 0)) || $("#lost")) && !document.hidden) {
    const response = await fetch(live?.dataset.poll ?? $("a.who").href).catch(() => null);
    const page = response && (await parsed(response).catch(() => null));
    if (page && $("input[name=password]", page) && !$("header.top", page)) lostTouch(LOGGED_OUT);
    else if (!page || !response.ok) lostTouch((page && $("[role=alert]", page)?.textContent) ?? UNANSWERED);
    else {
      lostTouch();
      const next = live && $("#live", page);
      const changed = next && (next.textContent !== live.textContent || !next.dataset.poll || isIdle(next) !== isIdle(live));
      if (changed && !(isIdle(live) && isIdle(next)) && !isTypedIn(live)) live.replaceWith(next);
      if (next) $("#live [data-follow]")?.click();
    }
  }
  setTimeout(poll, 1000, tick + 1);
}
setTimeout(poll, 1000, 1);
