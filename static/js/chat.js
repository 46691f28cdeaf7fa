// Shows a reply as it is written, and sends the chat's forms without leaving the page.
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
  const load = (url, options) => {
    const loaded = queue.then(async () => {
      const response = await fetch(url, options);
      if (response.status === 401) return showSignedOut(await response.text());
      const fresh = (await parse(response)).querySelector("#chat");
      if (!fresh) throw new Error(`no chat in a ${response.status}`);
      morph(one("#chat"), fresh);
      htmx.trigger("#chat", "htmx:load", { elt: one("#chat") });
      return response.ok;
    });
    queue = loaded.catch(() => warn(true));
    return loaded;
  };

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

  document.addEventListener("click", ({ target }) => {
    const listed = target.closest("[data-model]");
    if (listed) Object.assign(listed.form.elements.model, { value: listed.dataset.model }).focus();
  });
}
