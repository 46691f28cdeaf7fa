// Previews and progress for imports.
"use strict";

// What gets confirmed must be what was previewed, so a change to any import's form takes its preview away.
// A choice in the preview is previewed at once.
document.addEventListener("input", ({ target }) => {
  const preview = target.form?.querySelector("#import-result:has(.import-verdict, .import-choice)");
  if (target.closest(".import-choice")) target.form.requestSubmit();
  preview?.replaceChildren();
});

// Posts the files in place, so that they are still there to confirm after the preview.
(() => {
  const form = document.getElementById("import");
  if (!form) return;
  const meter = form.querySelector(".import-progress");
  const bar = meter.querySelector("progress");
  const result = () => document.getElementById("import-result");
  const maxUpload = 64 << 20;
  let request;

  function show(stage, done, total, counted) {
    meter.hidden = false;
    bar.hidden = !total;
    bar.value = total ? done / total : 0;
    meter.querySelector("span").textContent = meter.dataset[stage] + (counted ? ` ${done} / ${total}` : "");
  }

  function finish() {
    const page = new DOMParser().parseFromString(request.responseText, "text/html");
    const part = page.querySelector("#import-result, #content");
    const elsewhere = request.getResponseHeader("HX-Redirect");
    form.ariaBusy = null;
    if (elsewhere) return location.assign(elsewhere);
    if (!part) return show("lost");
    meter.hidden = true;
    result().replaceChildren(...part.childNodes);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    const body = new FormData(form, event.submitter);
    if (!event.submitter) body.set("dryRun", "true");
    // A server that refuses in mid-upload looks, to a browser, like a lost connection.
    if ([...body.values()].reduce((sum, value) => sum + (value.size ?? 0), 0) > maxUpload) return show("large");
    form.ariaBusy = "true";
    request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => show("uploading", loaded, total);
    request.onprogress = () => {
      const last = [...request.responseText.matchAll(/<!--(reading|writing) (\d+) (\d+)-->/g)].pop();
      if (last) show(last[1], Number(last[2]), Number(last[3]), true);
    };
    request.onloadend = finish;
    request.open("POST", form.action);
    request.setRequestHeader("HX-Request", "true");
    request.send(body);
  });

  form.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("dropping");
  });
  form.addEventListener("dragleave", () => form.classList.remove("dropping"));
  form.addEventListener("drop", (event) => {
    form.classList.remove("dropping");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    form.elements.files.files = event.dataTransfer.files;
    form.requestSubmit();
  });
})();
