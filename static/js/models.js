// Fills a model's form in place, so that what is already typed stays.
"use strict";

document.addEventListener("click", ({ target }) => {
  const listed = target.closest("[data-model]");
  if (listed) Object.assign(listed.form.elements.model, { value: listed.dataset.model }).focus();
});

document.addEventListener("click", (event) => {
  const preset = event.target.closest("form a.preset");
  if (!preset) return;
  event.preventDefault();
  const form = preset.closest("form");
  const { base_url: address, provider, context_size: size } = form.elements;
  const former = form.querySelector('.preset[aria-current="true"]');
  address.value = preset.dataset.url;
  provider.value = preset.dataset.provider;
  if (size.value === "" || size.value === former?.dataset.size) size.value = preset.dataset.size ?? "";
  former?.setAttribute("aria-current", "false");
  preset.setAttribute("aria-current", "true");
});
