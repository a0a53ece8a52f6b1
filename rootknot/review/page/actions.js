// What the buttons, the keys and the pointer do.

import { ask } from "./api.js";
import { accepted, rejected, undecided, verdict } from "./edits.js";
import { listed } from "./filtering.js";
import { same } from "./geometry.js";
import { commit } from "./history.js";
import { nextPage, openGrid, openPhoto, step } from "./navigation.js";
import { currentPhoto, shownPhoto, state, update } from "./state.js";
import { sync } from "./syncing.js";

export const DOUBLE_MS = 500; // the longest double click, by Windows' default

/** Whether this is the second half of a double click or a double Enter. */
function isEcho() {
  const echo = performance.now() - state.confirmedAt < DOUBLE_MS;
  if (!echo) update({ confirmedAt: performance.now() });
  return echo;
}

/** Changes the edits of the photo on screen. */
export function edit(change) {
  const photo = shownPhoto();
  if (photo) commit([[photo, change(photo.edits)]]);
}

export function confirm() {
  const photo = shownPhoto();
  if (!photo || isEcho()) return;
  if (state.focus) return openGrid(); // she has seen only a corner of it
  if (state.boxesHidden) return toggleBoxes();
  const { confirmed, excluded } = photo.edits;
  if (!confirmed && !excluded) edit((edits) => ({ ...edits, confirmed: true }));
  step(1);
}

export const unconfirm = () => edit((edits) => ({ ...edits, confirmed: false }));

export const askToExclude = () =>
  currentPhoto()?.edits.excluded === null && update({ excluding: true });

/** Needs no image, so that a photo whose file is gone can be excluded too. */
export function exclude(excluded) {
  const photo = currentPhoto();
  if (photo) commit([[photo, { ...photo.edits, excluded }]]);
}

export function removeSelected() {
  const { selected } = state;
  if (selected) edit((edits) => rejected(edits, selected));
}

export function acceptSelected() {
  const { selected } = state;
  if (selected && !selected.mine) edit((edits) => accepted(edits, selected));
}

/** Gives the selected box a class, or else the next one that is clicked. */
export function chooseClass(class_id) {
  const { selected, chosenClass } = state;
  if (!selected) return update({ chosenClass: chosenClass === class_id ? null : class_id });
  edit((edits) => accepted(edits, { ...selected, class_id }));
  // Whoever chose the class first goes on so. Else the box stays selected, to mend a wrong key.
  update({
    chosenClass: null,
    selected: chosenClass === null ? shownPhoto()?.edits.boxes.at(-1) : null,
  });
}

export const chooseTool = (tool) =>
  update({ tool: tool === state.tool ? "select" : tool, selected: null, boxesHidden: false });

export function cancel() {
  if (state.focus && state.tool === "select") openGrid();
  update({ tool: "select", selected: null, chosenClass: null });
}

export const toggleBoxes = () => update({ boxesHidden: !state.boxesHidden, selected: null });

export function setFilter(changes) {
  update({ filter: { ...state.filter, ...changes } });
  update({ order: listed() });
}

export const openFirstFound = () => state.order.length && !isEcho() && openPhoto(state.order[0]);

export async function setBlind(blind) {
  await ask("blind", { blind }).catch((error) => update({ problem: { message: error.message } }));
  await sync();
}

const isSame = (a, b) => a.id === b.id && same(a.box.xyxy, b.box.xyxy);

export const isSkipped = (question) =>
  !question.crop || state.skipped.some((other) => isSame(other, question));

/** Whether a question can still be answered: not once its photo is confirmed or counted anew. */
export function isAsked({ id, key }) {
  const photo = state.photos.get(id);
  return photo?.key === key && !photo.edits.confirmed && !photo.edits.excluded;
}

/** Says of a crop that it is a gall (true), is none (false), or that she cannot tell (null). */
export function answer(index, isGall) {
  const question = state.page?.[index];
  if (!question?.crop || !isAsked(question)) return;
  const [photo, { box, counted }] = [state.photos.get(question.id), question];
  update({ cursor: index }); // where undo brings it back to
  if (isGall !== (isSkipped(question) ? null : verdict(photo.edits, box))) {
    const others = state.skipped.filter((other) => !isSame(other, question));
    if (isGall === null)
      commit([[photo, undecided(photo.edits, box, counted)]], [...others, question]);
    else commit([[photo, (isGall ? accepted : rejected)(photo.edits, box)]], others);
  }
  update({ cursor: index + 1 }); // past the last crop, one key too many changes nothing
}

/** Takes every crop of the page as it is shown. */
export function acceptPage() {
  if (!state.page?.length || isEcho()) return;
  const edited = new Map();
  for (const { id, box, counted } of state.page.filter((q) => isAsked(q) && !isSkipped(q))) {
    const photo = state.photos.get(id);
    const edits = edited.get(photo) ?? photo.edits;
    if (verdict(edits, box) === undefined)
      edited.set(photo, (counted ? accepted : rejected)(edits, box));
  }
  commit(edited, [...state.skipped, ...state.page.filter((question) => !question.crop)]);
  nextPage();
}

export function moveCursor(by) {
  if (state.page?.[state.cursor + by]) update({ cursor: state.cursor + by });
}
