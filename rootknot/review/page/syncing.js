// Keeps the page and the results folder alike: saves edits, and fetches what has changed.

import { ask } from "./api.js";
import { listed } from "./filtering.js";
import { NO_FILTER, isUnsaved, state, update } from "./state.js";

const POLL_MS = 1000;
const STALE = [404, 409];

/** Fetches a photo's boxes. Edits that wait to be saved stay, unless they are `refused`. */
export async function load(id, refused = false) {
  const before = state.photos.get(id)?.revision;
  const fresh = await ask(`photos/${id}`);
  const known = state.photos.get(id);
  if (known && !refused && (isUnsaved(known) || known.revision !== before)) return;
  if (known?.revision === fresh.revision && known.key === fresh.key && !refused) {
    known.diseased = fresh.diseased;
    return update();
  }
  state.photos.set(id, { ...fresh, id, savedEdits: fresh.edits });
  // To undo an older edit would undo the other tab's work too.
  const unaffected = (step) => !step.changes.some((change) => change.id === id);
  update({ undo: state.undo.filter(unaffected), redo: state.redo.filter(unaffected) });
  if (id === state.currentId) update({ selected: null });
}

async function send(photo) {
  try {
    while (isUnsaved(photo)) {
      const { id, key, revision, edits } = photo;
      photo.revision = (await ask(`photos/${id}`, { key, revision, edits })).revision;
      photo.savedEdits = edits;
    }
    photo.error = null;
  } catch (error) {
    photo.error = error.message;
    if (!STALE.includes(error.status)) return;
    await load(photo.id, true).catch(() => state.photos.delete(photo.id));
    update({ problem: { message: `${error.message} Your last edit was not saved: check it again.` } });
  }
}

/** Saves every edit so far. Resolves to whether that worked. */
export async function saveAll() {
  const unsaved = [...state.photos.values()].filter(isUnsaved);
  for (const photo of unsaved) photo.saving ??= send(photo).finally(() => (photo.saving = null));
  await Promise.all(unsaved.map((photo) => photo.saving));
  update();
  return !unsaved.some(isUnsaved);
}

async function loadList() {
  const [trial, before] = [await ask("photos"), state.trial];
  const rows = new Map(trial.photos.map((row) => [row.id, row]));
  const alike = before?.blind === trial.blind;
  const sameRows = alike && rows.size === state.rows.size && trial.photos.every(({ id }) => state.rows.has(id));
  update({ trial, rows, filter: alike ? state.filter : NO_FILTER });
  if (!sameRows) update({ order: listed() });
  const outdated = ({ id, key, revision }) =>
    rows.get(id)?.opens && (id === state.currentId || key !== trial.key || revision !== rows.get(id).revision);
  await Promise.all([...state.photos.values()].filter(outdated).map(({ id }) => load(id)));
}

async function exchange() {
  try {
    await saveAll();
    const { version, reports_current, notes } = await ask("status");
    if (version !== state.trial?.version) await loadList();
    const progress = reports_current ? "The workbook is up to date." : "Updating the workbook…";
    update({ offline: null, reports: notes.join(" ") || progress });
  } catch (error) {
    update({ offline: error.message, reports: "" });
  }
}

let running = null;
let waiting = null;

/** Saves, and then fetches. Calls that come meanwhile share one further round. */
export function sync() {
  if (running) return (waiting ??= running.then(() => ((waiting = null), sync())));
  return (running = exchange().finally(() => (running = null)));
}

export async function keepInSync() {
  await sync();
  setTimeout(keepInSync, POLL_MS);
}
