// Keeps the page and the results folder alike: saves edits, and fetches what has changed.

import { ask } from "./api.js";
import { listed } from "./filtering.js";
import { NO_FILTER, isUnsaved, state, update } from "./state.js";

const POLL_MS = 1000;
const STALE = [404, 409];

/** Ends the history at a photo that has changed elsewhere: undo must neither skip nor overwrite. */
function forget(id) {
  const since = (steps) =>
    steps.slice(steps.findLastIndex((step) => step.changes.some((c) => c.id === id)) + 1);
  update({ undo: since(state.undo), redo: since(state.redo) });
  if (id === state.currentId) update({ selected: null });
}

const essence = ({ key, edits: { boxes, removed, regions, confirmed, excluded } }) =>
  JSON.stringify([
    key,
    boxes.map((box) => [box.xyxy, box.class_id, box.mine]),
    removed,
    regions,
    confirmed,
    excluded,
  ]);

/** Fetches a photo's boxes. Edits that wait to be saved stay, unless they are `refused`. */
export async function load(id, refused = false) {
  const before = state.photos.get(id)?.revision;
  const fresh = await ask(`photos/${id}`);
  const known = state.photos.get(id);
  if (known && !refused && (isUnsaved(known) || known.revision !== before)) return;
  if (known && !refused && essence(known) === essence(fresh)) {
    Object.assign(known, { revision: fresh.revision, diseased: fresh.diseased });
    return update();
  }
  state.photos.set(id, { ...fresh, id, savedEdits: fresh.edits });
  forget(id);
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
    forget(photo.id);
    const name = state.rows.get(photo.id)?.name ?? "it";
    update({
      problem: {
        message: `${error.message} Your latest edits to ${name} were not saved: check it again.`,
      },
    });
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
  const sameRows =
    alike && rows.size === state.rows.size && trial.photos.every(({ id }) => state.rows.has(id));
  update({ trial, rows, filter: alike ? state.filter : NO_FILTER });
  if (!sameRows) update({ order: listed() });
  for (const { id } of state.photos.values()) if (!rows.has(id)) forget(id);
  const outdated = ({ id, key, revision }) =>
    rows.get(id)?.opens &&
    (id === state.currentId || key !== trial.key || revision !== rows.get(id).revision);
  await Promise.all([...state.photos.values()].filter(outdated).map(({ id }) => load(id)));
}

async function exchange() {
  try {
    await saveAll();
    const { version, reports_current, notes } = await ask("status");
    if (version !== state.trial?.version) await loadList();
    const progress = reports_current ? "The workbook is up to date." : "Updating the workbook…";
    if (state.offline) state.problem?.retry?.();
    update({ offline: null, reports: notes.join(" ") || progress, reportsOf: version });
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
