// Calls to the API, and elements. Text from documents only ever enters a page as text nodes.

const SVG = "http://www.w3.org/2000/svg";
const TYPE_NAMES = { PER: "person", ORG: "organisation", CITY: "city", STATE: "state or region", COUNTRY: "country" };

export async function api(path, { body, ...options } = {}) {
  if (body) Object.assign(options, { body: JSON.stringify(body), headers: { "content-type": "application/json" } });
  const response = await fetch(`/api${path}`, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server doesn’t answer. Is factwell serve still running?");
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.error ?? `The server answered ${response.status}.`);
  return answer;
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
export const entityUrl = (id) => `/entities/${encodeURIComponent(id)}`;
export const typeName = (type) => TYPE_NAMES[type] ?? "place";
export const iconUrl = (type) => `/static/icons.svg#${["PER", "ORG", "document"].includes(type) ? type : "LOC"}`;
export const icon = (type) => svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: iconUrl(type) }));
export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea"));

let hiding;

export function toast(message, undo) {
  const box = document.getElementById("toast");
  box.replaceChildren(html("span", {}, message));
  if (undo) box.append(Object.assign(html("button", { type: "button" }, "Undo"), { onclick: undo }));
  box.hidden = false;
  clearTimeout(hiding);
  hiding = setTimeout(() => (box.hidden = true), 8000);
}

/** Fetch the page again and put its content in place, keeping what is open and where the reader is. */
export async function refresh(address = location.href) {
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [old, fresh] = [document, page].map((each) => each.querySelector("main"));
  for (const details of old.querySelectorAll("details[id]")) page.getElementById(details.id)?.toggleAttribute("open", details.open);
  const holder = document.activeElement.closest("main [id]")?.id;
  const [top, listTop] = [scrollY, old.querySelector(".follows .panel")?.scrollTop];
  old.replaceWith(fresh);
  document.title = page.title;
  if (response.url !== location.href.split("#")[0]) history.replaceState(null, "", response.url);
  scrollTo(0, top);
  fresh.querySelector(".follows .panel")?.scrollTo(0, listTop);
  document.getElementById(holder)?.querySelector("button")?.focus({ preventScroll: true });
  dispatchEvent(new Event("refreshed"));
}
