// Polish for the logs and charts, which work without it.
"use strict";
{
  // An instant as the reader's clock shows it: 2030-01-31T12:00:00.
  const localTime = (text) => {
    const at = new Date(text);
    return isNaN(at) ? "" : new Date(at - at.getTimezoneOffset() * 60000).toISOString().slice(0, 19);
  };

  // The URL holds UTC, so that a shared link means the same everywhere; the picker shows the reader's zone.
  const addPicker = (field) => {
    if (field.value && !localTime(field.value)) return;
    const picker = Object.assign(document.createElement("input"), { type: "datetime-local", className: "input", id: field.id, max: "9999-12-31T23:59" });
    picker.value = localTime(field.value);
    picker.addEventListener("change", () => (field.value = picker.value && new Date(picker.value).toISOString().replace(".000", "")));
    field.type = "hidden";
    field.removeAttribute("id");
    field.after(picker);
  };

  // The tip repeats a row of the chart's table.
  const addTip = (chart) => {
    const [drawing, cursor, tip] = chart.querySelector(".chart-plot").children;
    const [heading, ...rows] = chart.querySelector("table").rows;
    const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
    let shown = rows.length - 1;
    const show = (step) => {
      shown = Math.max(0, Math.min(rows.length - 1, step));
      const [time, ...figures] = rows[shown].cells;
      tip.replaceChildren(element("div", time.textContent), ...figures.map((figure, i) => {
        const series = heading.cells[i + 1], line = element("p", series.textContent);
        line.dataset.tone = series.dataset.tone;
        line.append(element("strong", figure.textContent));
        return line;
      }));
      const width = 100 / rows.length, early = shown < rows.length / 2;
      Object.assign(cursor.style, { left: `${shown * width}%`, width: `${width}%` });
      Object.assign(tip.style, { left: early ? `${(shown + 1) * width + 2}%` : "", right: early ? "" : `${102 - shown * width}%` });
      cursor.hidden = tip.hidden = false;
    };
    drawing.parentElement.onpointermove = ({ clientX }) => {
      const { left, width } = drawing.parentElement.getBoundingClientRect();
      show(Math.floor(((clientX - left) / width) * rows.length));
    };
    drawing.onfocus = () => show(shown);
    drawing.onkeydown = ({ key }) => show(shown + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0));
    drawing.onblur = drawing.parentElement.onpointerleave = () => (cursor.hidden = tip.hidden = true);
  };

  htmx.onLoad((root) => {
    root.querySelectorAll("[data-instant]").forEach(addPicker);
    root.querySelectorAll(".chart").forEach(addTip);
    for (const tick of root.querySelectorAll('[data-tick="clock"]')) tick.textContent = localTime(tick.dataset.at).slice(11, 16);
    for (const tick of root.querySelectorAll('[data-tick="date"]')) tick.textContent = localTime(tick.dataset.at).slice(5, 10);
  });

  // A live log waits while its tab is hidden, text is selected, or the keyboard is among its rows.
  const isBeingRead = () =>
    document.hidden || getSelection().type === "Range" || document.activeElement.matches("#results :is(table, .pager) :focus-visible");

  // The keyboard may have arrived while the rows were on their way.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if ("follows" in detail.requestConfig.elt.dataset && isBeingRead()) detail.shouldSwap = false;
  });

  // Leaving a field redraws the rows, and an export link with them, so a press on one leaves the focus alone.
  document.addEventListener("mousedown", (event) => event.target.closest("a[data-format]") && event.preventDefault());

  // An export takes the filters as they are typed, which the rows may not show yet.
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[data-format]");
    if (!link) return;
    const filters = [...new FormData(document.querySelector(".log-filters"))].filter(([name, value]) => value && name !== "live" && name !== "_ns");
    link.search = new URLSearchParams([...filters, ["format", link.dataset.format]]);
  });

  document.addEventListener("htmx:configRequest", (event) => {
    const { elt, formData } = event.detail;
    if ("follows" in elt.dataset && isBeingRead()) event.preventDefault();
    if (elt.matches(".log-filters, #overview-filter")) {
      for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
    }
  });
}
