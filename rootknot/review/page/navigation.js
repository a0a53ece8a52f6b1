// Moving between photos, and between pages of uncertain galls.

import { ask, picture } from "./api.js";
import { same, surroundings } from "./geometry.js";
import { state, update } from "./state.js";
import { load, saveAll } from "./syncing.js";

let opening = 0;

/** Shows a photo: whole, or zoomed in on the `box` of a crop. */
export async function openPhoto(id, box = null) {
  const turn = ++opening;
  state.image?.close();
  update({ view: "photos", currentId: id, image: null, focus: box, problem: null });
  update({ selected: null, tool: "select", chosenClass: null, sketch: null, boxesHidden: false });
  if (!state.rows.get(id)?.opens) return;
  history.replaceState(null, "", `#${id}`);
  try {
    await load(id);
    const image = await createImageBitmap(await picture(`photos/${id}/image`));
    const selected =
      box && (state.photos.get(id).edits.boxes.find(({ xyxy }) => same(xyxy, box.xyxy)) ?? box);
    if (turn === opening) update({ image, selected });
    else image.close();
  } catch (error) {
    if (turn === opening)
      update({ problem: { message: error.message, retry: () => openPhoto(id, box) } });
  }
}

export function step(direction) {
  const next = state.order[state.order.indexOf(state.currentId) + direction];
  if (next) openPhoto(next);
}

/** The question with the address of its crop, or without one if its photo's file is gone. */
async function withCrop(question) {
  const at = surroundings(question.box.xyxy, state.photos.get(question.id));
  try {
    const blob = await picture(`photos/${question.id}/crop?${new URLSearchParams(at)}`);
    return { ...question, crop: URL.createObjectURL(blob) };
  } catch (error) {
    if (error.status === 400) return { ...question, crop: null, why: error.message };
    throw error;
  }
}

/** Shows the next page only when all its crops are there, so that none is accepted unseen. */
export async function nextPage() {
  update({ page: null, cursor: 0, problem: null });
  if (!(await saveAll()))
    return update({ problem: { message: "Your answers are not saved yet.", retry: nextPage } });
  const skipped = {};
  for (const { id, box } of state.skipped) (skipped[id] ??= []).push(box.xyxy);
  try {
    const questions = await ask("questions", { skipped });
    await Promise.all([...new Set(questions.map(({ id }) => id))].map((id) => load(id)));
    const page = await Promise.all(questions.map(withCrop));
    if (!state.page) update({ page }); // or an undo has brought an earlier one back
  } catch (error) {
    update({ problem: { message: error.message, retry: nextPage } });
  }
}

/** Leaves a photo or a page that a new count has done away with. */
export function keepValid() {
  const { view, rows, currentId, page, order, trial } = state;
  if (view === "grid" && page?.some(({ id, key }) => key !== trial.key || !rows.has(id)))
    nextPage();
  if (view === "photos" && !rows.has(currentId) && order.length) {
    const wanted = location.hash.slice(1);
    openPhoto(rows.has(wanted) ? wanted : order[0]);
  }
}

export function openGrid() {
  // Photos that were gone may be back.
  update({
    view: "grid",
    problem: null,
    skipped: state.skipped.filter((question) => question.crop),
  });
  // She comes back to the page from which she opened a crop's photo.
  if (!state.focus || !state.page) nextPage();
}
