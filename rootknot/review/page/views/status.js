// The top and bottom bars: which view, how far the review is, and whether all is saved.

import { $, several } from "../dom.js";
import { isUnsaved, state, update } from "../state.js";
import { sync } from "../syncing.js";

function drawProblem(unsaved) {
  const failure = unsaved.find((photo) => photo.error)?.error;
  const lasting = failure ? `Not saved yet. ${failure}` : state.offline;
  const { message, retry } = lasting ? { message: lasting, retry: sync } : (state.problem ?? {});
  $("problem").hidden = !message;
  $("problem").firstElementChild.textContent = message ?? "";
  $("problem").lastElementChild.textContent = retry ? "Try again" : "OK";
  $("problem").lastElementChild.onclick = retry ?? (() => update({ problem: null }));
  $("saved").textContent = failure
    ? "Not saved"
    : unsaved.length
      ? "Saving…"
      : state.offline
        ? ""
        : "Saved";
}

export function drawStatus() {
  const { trial, view } = state;
  const unsaved = [...state.photos.values()].filter(isUnsaved);
  drawProblem(unsaved);
  // The server's word on the workbook may be older than the last edit.
  const ahead =
    unsaved.length ||
    state.reportsOf !== trial?.version ||
    [...state.photos.values()].some((p) => p.revision > state.rows.get(p.id)?.revision);
  $("reports").textContent = $("reports").title =
    ahead && !state.offline ? "Updating the workbook…" : state.reports;
  if (!trial) return;
  document.body.dataset.view = view;
  $("to-photos").ariaPressed = view === "photos";
  $("to-grid").ariaPressed = view === "grid";
  $("to-grid").hidden = $("open").hidden = !trial.grades.length;
  $("title").textContent = trial.title;
  $("blind").checked = trial.blind;
  const open = [several(trial.open_plants, "plant"), several(trial.open_cultivars, "cultivar")];
  $("open").textContent = `Classes still open: ${open.join(", ")}`;
  $("undo").disabled = !state.undo.length;
  $("redo").disabled = !state.redo.length;
}
