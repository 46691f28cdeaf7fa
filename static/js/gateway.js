// Polish for the server, route and spec editors and the playground, which all work without it.
"use strict";

function blankRow(row) {
  for (const input of row.querySelectorAll("input")) {
    input.value = "";
    input.ariaInvalid = null;
  }
  row.querySelectorAll(".problem").forEach((problem) => problem.remove());
}

// Rows are named LIST.N.FIELD, and are read until a number is missing.
function renumberRows(rows) {
  [...rows.children].forEach((row, number) => {
    for (const input of row.querySelectorAll("input")) {
      input.name = input.name.replace(/\.\d+\./, `.${number}.`);
      input.id = input.previousElementSibling.htmlFor = `field-${input.name}`;
    }
  });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-add-row], [data-remove-row]");
  if (!button) return;
  const rows = button.closest("fieldset").querySelector(".field-rows");
  let row = button.closest(".field-rows > *");
  if (!row) row = rows.appendChild(rows.lastElementChild.cloneNode(true));
  else if (rows.children.length > 1) row.remove();
  blankRow(row);
  renumberRows(rows);
  rows.lastElementChild.querySelector("input").focus();
});

// Enter presses a form's first button; in the row of a new parameter, it should add that instead.
document.addEventListener("click", (event) => {
  if (event.target.id !== "enter-button" || !document.activeElement.matches(".new-parameter input")) return;
  event.preventDefault();
  document.getElementById("add-parameter").click();
});

// An argument that is written into the URL's path is seldom wanted in the query or body as well.
document.addEventListener("change", ({ target }) => {
  if (target.name !== "routeRule.url") return;
  for (const row of document.querySelectorAll(".field-rows.places > *")) {
    const template = `{{${row.querySelector("code").textContent}}}`;
    const place = row.querySelector('[name$=".in"]');
    if (!place.value && target.value.split("?")[0].includes(template) && !target.defaultValue.includes(template)) place.value = "path";
  }
});

htmx.onLoad((root) => {
  const tool = root.querySelector('.tool-picker [aria-current="true"]');
  if (tool) tool.parentElement.scrollTop = tool.offsetTop - tool.parentElement.clientHeight / 3;
  if (root.querySelector('[aria-invalid="true"]')) return;
  if (root.id === "schema-editor") root.querySelector("input").focus();
  root.querySelector("#outcome:has(.attempt)")?.scrollIntoView({ block: "nearest" });
});

// A preset's results are small already, so the proposed budget comes and goes with the choice. A typed one stays.
document.addEventListener("change", ({ target }) => {
  const budget = target.name === "preset" && target.form.querySelector("[data-proposed]");
  if (!budget) return;
  const { proposed } = budget.dataset;
  if (budget.value === (target.value ? proposed : "")) budget.value = target.value ? "" : proposed;
});
