// Polish only: every page works without this file.
"use strict";

async function copy(button) {
  const source = button.parentElement.querySelector("code");
  // Browsers offer the clipboard only to HTTPS and loopback pages; elsewhere the text is left selected.
  if (!navigator.clipboard) return getSelection().selectAllChildren(source);
  await navigator.clipboard.writeText(source.textContent);
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  const button = target.closest(".copy");
  if (button) copy(button);
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  const search = document.querySelector(".search .input");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.requestSubmit();
  }
});

// A posted form shows that it is at work, and a second click does not post it again.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post" || "download" in form.dataset) return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

// The server writes times in UTC; only the browser knows the reader's zone.
htmx.onLoad((root) => {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const at = new Date(time.dateTime);
    const two = (number) => String(number).padStart(2, "0");
    const clock = [at.getHours(), at.getMinutes(), ...("seconds" in time.dataset ? [at.getSeconds()] : [])];
    time.textContent = `${at.getFullYear()}-${two(at.getMonth() + 1)}-${two(at.getDate())} ${clock.map(two).join(":")}`;
  }
  root.querySelector('[aria-invalid="true"]')?.focus();
});
