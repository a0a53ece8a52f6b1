// Every edit goes through here, so that it is saved and can be undone from anywhere.

import { openPhoto } from "./navigation.js";
import { state, update } from "./state.js";
import { saveAll, sync } from "./syncing.js";

function take(step, side) {
  for (const change of step.changes) state.photos.get(change.id).edits = change[side];
  update({ skipped: step.skipped[side], selected: null, problem: null });
  saveAll().then(sync);
}

/** Gives photos new edits, as one step. `edited` holds pairs of a photo and its edits. */
export function commit(edited, skipped = state.skipped) {
  const { view, currentId, focus, page, cursor } = state;
  const step = {
    changes: [...edited].map(([{ id, edits }, after]) => ({ id, before: edits, after })),
    skipped: { before: state.skipped, after: skipped },
    place: { view, currentId, focus, page, cursor },
  };
  update({ undo: [...state.undo, step], redo: [] });
  take(step, "after");
}

/** Goes to where the step was made, so that no change is out of sight. */
function travel(from, to, side) {
  const step = state[from].at(-1);
  if (!step) return;
  update({ [from]: state[from].slice(0, -1), [to]: [...state[to], step] });
  take(step, side);
  const { view, currentId, focus, page, cursor } = step.place;
  if (view === "grid") update({ view, page, cursor });
  else if (state.view !== view || state.currentId !== currentId) openPhoto(currentId, focus);
}

export const undo = () => travel("undo", "redo", "before");

export const redo = () => travel("redo", "undo", "after");
