// All that the page knows. Views only read it, and are drawn again after each `update`.

export const NO_FILTER = { search: "", flag: "", grade: "", state: "", sort: "attention" };

export const state = {
  trial: null, // the server's listing
  rows: new Map(), // its photos, by ID
  filter: NO_FILTER,
  order: [], // the IDs in the list. Only the user changes it, so that no row moves away from her.
  photos: new Map(), // those that were opened, by ID, each with its `edits` and `savedEdits`

  view: "photos", // or "grid"
  currentId: null,
  image: null, // of the current photo, once it can be edited
  focus: null, // a crop's box, while the photo is open only to judge that
  selected: null, // a box
  tool: "select", // or "add", "remove", "region"
  chosenClass: null, // for the next box that is clicked or drawn
  boxesHidden: false,
  spaceHeld: false,
  sketch: null, // a rectangle being dragged
  excluding: false,

  page: null, // the questions in the grid, each with its photo's `id`, its `box` and its `crop`
  cursor: 0,
  skipped: [], // the questions that the user could not tell

  undo: [],
  redo: [],
  confirmedAt: -Infinity,

  reports: "",
  reportsOf: null, // the version of the results that `reports` speaks of
  offline: null, // why the server does not answer
  problem: null, // a `message`, with a `retry` or none
};

const views = [];
let queued = false;

export const watch = (view) => views.push(view);

export function update(changes = {}) {
  Object.assign(state, changes);
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    for (const view of views) view();
  });
}

export const currentPhoto = () =>
  state.view === "photos" ? state.photos.get(state.currentId) : undefined;

/** The photo that is on screen and can be edited, if any. */
export const shownPhoto = () => (state.image ? currentPhoto() : undefined);

export const isUnsaved = (photo) => photo.edits !== photo.savedEdits;
