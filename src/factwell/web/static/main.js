import { isShortcut } from "./common.js";
import { attachFinder } from "./finder.js";
import { attachJudging } from "./judging.js";
import { attachPicture } from "./picture.js";
import { attachQueue } from "./queue.js";

/** Pointing at a fact beside a document brings out its sentences. */
function attachStated(row) {
  const light = (on) => row.dataset.at.split(" ").forEach((at) => document.getElementById(`at-${at}`)?.classList.toggle("lit", on));
  row.onpointerenter = () => light(true);
  row.onpointerleave = () => light(false);
}

function attachWithin(root) {
  root.querySelectorAll("[data-finder]").forEach(attachFinder);
  root.querySelectorAll("[data-picture]").forEach(attachPicture);
  root.querySelectorAll("[data-queue]").forEach(attachQueue);
  root.querySelectorAll("[data-at]").forEach(attachStated);
}

attachWithin(document);
attachJudging();
addEventListener("refreshed", () => attachWithin(document.querySelector("main")));

const followed = document.querySelector(".stated.focused");
followed?.parentElement.scrollTo(0, followed.offsetTop - followed.parentElement.clientHeight / 2);

addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change] select")) target.form.requestSubmit();
});
addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!target.closest(".menu summary")) menu.open = false;
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || !isShortcut(event)) return;
  event.preventDefault();
  document.getElementById("search").select();
  document.getElementById("search").focus();
});
