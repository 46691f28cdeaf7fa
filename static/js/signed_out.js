// Keeps a form that was sent after its sign-in had ended.
"use strict";

// Puts the server's notice above the page, which still holds what was typed.
function showSignedOut(html) {
  const notice = new DOMParser().parseFromString(html, "text/html").getElementById("signed-out");
  if (!notice) return;
  document.getElementById("signed-out")?.remove();
  document.getElementById("content").prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status !== 401) return document.getElementById("signed-out")?.remove();
  detail.shouldSwap = false;
  showSignedOut(detail.xhr.responseText);
});

document.getElementById("send-again")?.addEventListener("click", () => location.reload());
