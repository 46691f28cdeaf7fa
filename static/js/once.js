// A page that shows a secret once is the answer to a post, which reloading would send again.
"use strict";

const shownOnce = document.querySelector("[data-reload-to]");
if (shownOnce) history.replaceState(null, "", shownOnce.dataset.reloadTo);
