// Shows a reply as it is written and others' messages as they come, and sends the chat's forms without leaving the page.
"use strict";
{
  const one = (selector) => document.querySelector(selector);
  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
  const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

  // Changes only what differs, so that a selection, an open fold and what is being typed all stay.
  const morph = (old, fresh) => {
    if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
    if (!old.attributes) {
      if (fresh.data.startsWith(old.data)) old.appendData(fresh.data.slice(old.length));
      else old.data = fresh.data;
      return;
    }
    if (old.matches("textarea, select")) return;
    for (const { name } of [...old.attributes]) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
    freshes.forEach((child, i) => (olds[i] ? morph(olds[i], child) : old.append(child)));
    olds.slice(freshes.length).forEach((child) => child.remove());
  };

  const warn = (offline) => one("#chat-offline")?.toggleAttribute("hidden", !offline);

  // Requests for the whole chat go one at a time, so that an older answer never lands on a newer one.
  let queue = Promise.resolve();
  const inTurn = (request) => {
    const done = queue.then(request);
    queue = done.catch(() => warn(true));
    return done;
  };

  let shownDigest = "";
  const show = async (response) => {
    const fresh = (await parse(response)).querySelector("#chat");
    if (!fresh) throw new Error(`no chat in a ${response.status}`);
    morph(one("#chat"), fresh);
    htmx.trigger("#chat", "htmx:load", { elt: one("#chat") });
    shownDigest = response.headers.get("Chat-Digest");
  };

  const load = (url, options) => inTurn(async () => {
    const response = await fetch(url, options);
    if (response.status === 401) return showSignedOut(await response.text());
    await show(response);
    return response.ok;
  });

  let following = false;
  const follow = async () => {
    if (following) return;
    following = true;
    for (let body; (body = one("[data-follow]")); ) {
      const { follow: url, version } = body.dataset;
      try {
        const response = await fetch(`${url}?after=${version}`);
        const fresh = response.status === 200 && (await parse(response)).querySelector("[data-follow]");
        if (!fresh) await load(one("#chat").dataset.path);
        // Another node's copy can be behind this one.
        else if (body.dataset.follow === url && +fresh.dataset.version >= +body.dataset.version) morph(body, fresh);
        warn(false);
        await pause(40);
      } catch {
        warn(true);
        await pause(2000);
      }
    }
    following = false;
  };
  follow();

  // An older page is left alone, since new messages would move its own away.
  const catchUp = async () => {
    if (document.hidden || following || new URLSearchParams(location.search).has("page")) return;
    const headers = { "Chat-Digest": shownDigest };
    const response = await fetch(location.href, { headers, signal: AbortSignal.timeout(10000) }).catch(() => null);
    if (response?.status !== 200) return;
    await show(response);
    follow();
  };
  const watch = async () => {
    while (one("#chat")) {
      await pause(2000);
      await inTurn(catchUp).catch(() => {});
    }
  };
  watch();

  // The first click of a double click can put Stop, or the next call's Approve, under the second.
  let pressed = { timeStamp: -Infinity };
  document.addEventListener("click", (event) => {
    if (!event.target.closest("#chat button") || event.detail === 0) return;
    const near = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < 24;
    if (event.detail > 1 || (near && event.timeStamp - pressed.timeStamp < 500)) event.preventDefault();
    pressed = event;
  }, true);

  const sending = new WeakSet();
  const send = async (form, button) => {
    const body = new URLSearchParams(new FormData(form, button));
    const [box, server] = [form.elements.content, one("#composer [name=server]")];
    const sent = box?.value;
    if (server && body.has("server")) body.set("server", server.value);
    sending.add(form);
    const accepted = await load(button?.getAttribute("formaction") ?? form.action, { method: "POST", body }).catch(() => false);
    sending.delete(form);
    if (accepted) {
      // The box is emptied only now that the message is stored.
      if (box?.value.startsWith(sent)) box.value = box.value.slice(sent.length);
      history.replaceState(null, "", one("#chat").dataset.path);
      one(".chat-scroll").scrollTop = 0;
      if (!matchMedia("(pointer: coarse)").matches) one("#composer textarea").focus();
    }
    follow();
  };

  document.addEventListener("submit", (event) => {
    if (!event.target.closest("#chat")) return;
    event.preventDefault();
    if (!sending.has(event.target)) send(event.target, event.submitter);
  }, true);

  // Enter sends, except on a touch keyboard, and where it picks an input method's candidate (229 in Safari).
  document.addEventListener("keydown", (event) => {
    const plain = event.key === "Enter" && !(event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing || event.keyCode === 229);
    if (!plain || !event.target.matches("#composer textarea") || matchMedia("(pointer: coarse)").matches) return;
    event.preventDefault();
    if (event.target.value.trim() && !one("#send").hidden) event.target.form.requestSubmit();
  });
}
