// Suggestions as a name is typed. A finder opens the entity, or, if it names a field, puts the id there.

import { api, entityUrl, html, icon, typeName } from "./common.js";

let finders = 0;

export function attachFinder(finder) {
  const input = finder.querySelector("input");
  const field = finder.dataset.finder && finder.querySelector("input[type=hidden]");
  const list = html("div", { class: "suggestions", role: "listbox", id: `suggestions-${++finders}`, hidden: "" });
  let hits = [];
  let chosen = 0;
  let request;
  let answered = Promise.resolve();
  finder.append(list);
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-controls", list.id);
  show(false);

  function show(open) {
    list.hidden = !open;
    input.setAttribute("aria-expanded", open);
  }

  function choose(index) {
    const options = [...list.querySelectorAll("[role=option]")];
    chosen = (index + options.length) % options.length;
    options.forEach((option, each) => option.setAttribute("aria-selected", each === chosen));
    input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  }

  function take(hit) {
    show(false);
    if (!field) return location.assign(entityUrl(hit.id));
    [input.value, field.value] = [hit.name, hit.id];
    const empty = [...input.form.querySelectorAll("input[type=search]")].find((other) => !other.value);
    empty ? empty.focus() : input.form.requestSubmit();
  }

  function option(hit, index) {
    const link = html(
      "a",
      { class: "hit", role: "option", id: `${list.id}-${index}`, href: entityUrl(hit.id), tabindex: -1 },
      html("span", { class: `badge ${hit.type}` }, icon(hit.type)),
      html("span", {}, html("bdi", {}, hit.name), html("small", {}, hit.summary || typeName(hit.type))),
      html("span", { class: "amount" }, hit.documents.toLocaleString("en"), icon("document")),
    );
    if (field) link.onclick = (event) => (event.preventDefault(), take(hit));
    return link;
  }

  async function suggest() {
    request?.abort();
    request = new AbortController();
    hits = [];
    if (!input.value.trim()) return show(false);
    let message = "Nothing goes by that name.";
    try {
      hits = (await api(`/search?${new URLSearchParams({ q: input.value })}`, { signal: request.signal })) ?? [];
    } catch (error) {
      if (error.name === "AbortError") return;
      message = error.message;
    }
    list.replaceChildren(...(hits.length ? hits.map(option) : [html("p", { class: "hint" }, message)]));
    choose(0);
    show(document.activeElement === input);
  }

  function typed() {
    if (field) field.value = "";
    answered = suggest();
  }

  // Typing may have begun before this script arrived.
  if (document.activeElement === input && input.value !== input.defaultValue) typed();
  input.addEventListener("input", typed);
  input.addEventListener("keydown", async (event) => {
    if (event.key === "Escape") return list.hidden ? input.blur() : (event.preventDefault(), show(false));
    if (event.key === "Enter" && request && !event.isComposing) {
      // A quick typist gets what the whole name finds, not what its first letters did.
      event.preventDefault();
      await answered;
      return hits.length && !list.hidden && !event.shiftKey ? take(hits[chosen]) : input.form.requestSubmit();
    }
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && hits.length) {
      event.preventDefault();
      list.hidden ? show(true) : choose(chosen + step);
    }
  });
  input.addEventListener("blur", () => show(false));
  list.addEventListener("mousedown", (event) => event.preventDefault());
}
