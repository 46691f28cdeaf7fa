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

// The page's own search box, or else the one that searches everything.
function focusSearch() {
  const own = document.querySelector(".search .input");
  if (own?.offsetParent) return own.focus();
  const menu = document.getElementById("find-menu");
  menu?.toggleAttribute("open", true);
  menu?.querySelector("input").focus();
}
document.getElementById("find-menu")?.addEventListener("toggle", ({ target }) => target.querySelector("input").focus());

// Filters change the address without a new page, so the way back is read as the form is sent.
document.addEventListener("submit", ({ target }) => {
  const back = target.closest("[data-returns-here]") && target.elements.back;
  if (back) back.value = back.value.split("?")[0] + location.search;
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    focusSearch();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    // As Enter would, it presses the first button. With none, an import's form would skip its preview.
    const { form } = event.target;
    form?.requestSubmit([...form.elements].find(({ type }) => type === "submit"));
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

// A new secret replaces the mask, rather than being added to it.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input") && target.value === "********") target.select();
});

// An input method's unfinished spelling is not something to search for.
document.addEventListener("input", (event) => event.isComposing && event.stopPropagation(), true);
document.addEventListener("compositionend", ({ target }) => target.dispatchEvent(new Event("input", { bubbles: true })));

// A proxy's error page lacks our policy. It must not replace a part of the page, which may hold what was typed.
const warnOffline = (offline) => document.getElementById("offline")?.toggleAttribute("hidden", !offline);
document.addEventListener("htmx:sendError", () => warnOffline(true));
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const foreign = detail.xhr.status >= 400 && !detail.xhr.getResponseHeader("Content-Security-Policy");
  warnOffline(foreign);
  if (foreign) detail.shouldSwap = false;
});

// In a low window the sidebar scrolls, and would hide the page's own link.
const currentLink = document.querySelector(".sidebar [aria-current]");
if (currentLink) currentLink.parentElement.scrollTop = currentLink.offsetTop + 3 * currentLink.offsetHeight - innerHeight;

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
