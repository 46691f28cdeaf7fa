// What gets confirmed must be what was previewed, so a changed option takes the preview away.
"use strict";

document.getElementById("openapi")?.addEventListener("input", () => document.getElementById("import-result").replaceChildren());
