// The review queues, worked by keyboard.

import { isShortcut, toast } from "./common.js";
import { OUTCOMES, judge, requestOf, undo } from "./judging.js";

const KEPT_ABOVE = 2;
const KEYS = { ArrowDown: "j", ArrowUp: "k" };

export function attachQueue(queue) {
  const cards = () => [...queue.querySelectorAll(".card")];
  const current = () => queue.querySelector(".current");
  const made = [];
  // Keys may come faster than answers, and each must act on the card that follows the last.
  let turn = Promise.resolve();

  function go(card) {
    if (!card) return;
    current()?.classList.remove("current");
    card.classList.add("current");
    const all = cards();
    all.forEach((each, index) => (each.hidden = index < all.indexOf(card) - KEPT_ABOVE));
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }

  function mark(card, kind) {
    const left = document.querySelector("[data-left]");
    left.dataset.left = Number(left.dataset.left) + card.classList.contains("done") - Boolean(kind);
    left.textContent = Number(left.dataset.left).toLocaleString("en");
    card.classList.toggle("done", Boolean(kind));
    const outcome = card.querySelector(".outcome");
    outcome.textContent = kind ? OUTCOMES[kind].toLowerCase() : "";
    outcome.className = `outcome tag ${["accept", "merge"].includes(kind) ? "good" : "bad"}`;
  }

  /** Add the next cards. Verdicts reorder the queue, so the server's pages are read until one holds something new. */
  async function extend() {
    const known = new Set(cards().map((card) => card.dataset.id));
    const address = new URL(location.href);
    let offset = Number(queue.dataset.offset) + cards().filter((card) => !card.classList.contains("done")).length;
    for (let found = true; found; offset += found) {
      address.searchParams.set("offset", offset);
      const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
      const listed = [...page.querySelectorAll(".card")];
      const fresh = listed.filter((card) => !known.has(card.dataset.id));
      for (const card of fresh) card.classList.remove("current");
      queue.append(...fresh);
      found = fresh.length ? 0 : listed.length;
    }
  }

  async function advance() {
    if (!current().nextElementSibling) await extend();
    current().nextElementSibling ? go(current().nextElementSibling) : toast("That was the last one.");
  }

  async function press(key) {
    const card = current();
    if (key === "j") return advance();
    if (key === "k") return go(card.previousElementSibling);
    if (key === "u") {
      if (!made.length) return toast("Nothing to undo here. Earlier ones are under Your judgements.");
      await undo(made.at(-1).id);
      const undone = made.pop().card;
      mark(undone, made.findLast((each) => each.card === undone)?.kind);
      return go(undone);
    }
    const request = requestOf(card.querySelector(`[data-key="${key}"]`));
    const { id } = await judge(request);
    if (!made.some((each) => each.id === id)) made.push({ id, card, kind: request.kind });
    mark(card, request.kind);
    return advance();
  }

  function enqueue(key) {
    turn = turn.then(() => press(key)).catch((error) => toast(error.message));
  }

  queue.addEventListener("click", (event) => {
    const [button, card] = [event.target.closest("[data-key]"), event.target.closest(".card")];
    if (button) enqueue(button.dataset.key);
    else if (card !== current()) go(card);
  });
  addEventListener("keydown", (event) => {
    const key = KEYS[event.key] ?? event.key.toLowerCase();
    const button = /^[a-z]$/.test(key) && isShortcut(event) && current()?.querySelector(`[data-key="${key}"]`);
    // A key that is held down must not judge facts unseen.
    if (!button || (event.repeat && !"jk".includes(key))) return;
    event.preventDefault();
    enqueue(key);
  });
}
