// Make and undo judgements, and say so while one is being applied.

import { api, refresh, toast } from "./common.js";

export const OUTCOMES = { accept: "Accepted", reject: "Rejected", merge: "Merged", keep_apart: "Kept apart", split: "Split" };
const POLL_MS = 1500;
let polling;

export async function judge(body) {
  const judgement = await api("/judgements", { method: "POST", body });
  if (judgement.state === "pending") watchProgress();
  return judgement;
}

export async function undo(id) {
  await api(`/judgements/${id}`, { method: "DELETE" });
  watchProgress();
}

export function requestOf(button) {
  const { judge: kind, fact = "", entities } = button.dataset;
  return { kind, fact, entities: entities?.split(" ") ?? [] };
}

export async function watchProgress() {
  clearTimeout(polling);
  const notice = document.getElementById("progress");
  const progress = await api("/progress").catch(() => null);
  if (!progress) return;
  const applied = progress.complete && notice.dataset.updating;
  notice.hidden = progress.complete;
  notice.dataset.updating = progress.updating ? "yes" : "";
  if (progress.updating) notice.textContent = "Linking names again with your judgement. You can carry on meanwhile.";
  else if (progress.failure) notice.textContent = `Your judgement is saved but not applied (${progress.failure}). Run factwell build.`;
  else notice.textContent = "A build is running or was stopped, so some facts may be missing.";
  if (!progress.complete) polling = setTimeout(watchProgress, POLL_MS);
  // A queue or a form holds the reader's place, which new content would lose.
  else if (applied && !document.querySelector("[data-queue], [data-split]")) refresh();
}

async function undoAndShow(id) {
  await undo(id);
  await refresh();
  toast("Undone.");
}

function announce({ id, message }) {
  toast(message, () => undoAndShow(id).catch((error) => toast(error.message)));
}

async function judgeAndShow(body, next) {
  const judgement = await judge(body);
  const news = { id: judgement.id, message: `${OUTCOMES[body.kind]}: ${judgement.about}` };
  if (!next) return refresh().then(() => announce(news));
  sessionStorage.setItem("news", JSON.stringify(news));
  // A split may retire the id that the page had.
  location.assign(body.kind === "split" && judgement.entities.length ? `/entities/${judgement.entities[0]}` : next);
}

async function busy(button, work) {
  button.disabled = true;
  await work.catch((error) => toast(error.message));
  button.disabled = false;
}

export function attachJudging() {
  addEventListener("click", (event) => {
    const button = event.target.closest("[data-judge], [data-undo]");
    if (!button || button.closest("[data-queue]")) return;
    const { undo: id, then } = button.dataset;
    busy(button, id ? undoAndShow(id) : judgeAndShow(requestOf(button), then));
  });
  addEventListener("submit", (event) => {
    const entity = event.target.dataset.split;
    if (!entity) return;
    event.preventDefault();
    const body = { kind: "split", entities: [entity], documents: new FormData(event.target).getAll("document") };
    busy(event.target.querySelector("button"), judgeAndShow(body, `/entities/${entity}`));
  });
  const news = sessionStorage.getItem("news");
  sessionStorage.removeItem("news");
  if (news) announce(JSON.parse(news));
  if (!document.getElementById("progress").hidden) watchProgress();
}
