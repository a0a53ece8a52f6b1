// Ties the list, the photo, the buttons and the keys together.

import { get } from "./api.js";
import { drawList, label } from "./list.js";
import { Photo } from "./photo.js";
import { attachPointer } from "./pointer.js";
import { View } from "./view.js";

const $ = (id) => document.getElementById(id);
const HELP =
  "Click a box to remove it, or drag its corner. Click or drag elsewhere to add one. " +
  "Scroll to zoom. Hold Space, Shift or the right button and drag to move.";
const CLASS_HELP = " Press a class's number to give it to the box under the pointer.";
const REGION_HELP =
  "Drag around a part in which every box is right and none is missing. Click a region to drop it.";

const view = new View($("view"));
const tools = { region: false, space: false, classId: 0, onRegion: () => actions.region() };
let rows = [];
let current = null; // a row
let opening = 0;
let listIsStale = false;

const blind = () => $("blind").checked;
const showList = () => drawList($("photos"), rows, current, blind(), open);

function complain(message, button, action) {
  $("problem").hidden = !message;
  $("problem").firstChild.textContent = message ?? "";
  Object.assign($("problem").lastChild, { textContent: button ?? "", onclick: action });
}

/** Fetch counts and classes again, but keep the order that the user is working through. */
async function loadList() {
  const listing = await get("photos");
  const order = new Map(rows.map((row, index) => [row.name, index]));
  rows = listing.photos.sort((a, b) => (order.get(a.name) ?? 1e9) - (order.get(b.name) ?? 1e9));
  current = rows.find((row) => row.name === current?.name) ?? null;
  const done = rows.filter((row) => ["confirmed", "excluded"].includes(row.state)).length;
  $("title").textContent = blind() ? "rootknot" : listing.title;
  $("progress").textContent = `${done} of ${rows.length} photos reviewed`;
  if (!$("class").length) $("class").append(...listing.classes.map((name, n) => new Option(`${n + 1} ${name}`)));
  $("class").hidden = listing.classes.length < 2;
  view.classes = listing.classes;
  showList();
}

function render() {
  const { photo } = view;
  view.redraw();
  $("help").textContent = tools.region ? REGION_HELP : HELP + (view.classes.length > 1 ? CLASS_HELP : "");
  $("region").setAttribute("aria-pressed", tools.region);
  $("hide").setAttribute("aria-pressed", view.hidden);
  $("undo").disabled = !photo?.history.length;
  $("name").textContent = current ? (blind() ? label(current, true) : current.name) : "";
  if (!photo || !current) {
    $("count").textContent = $("saved").textContent = "";
    return;
  }
  const { boxes, confirmed, excluded } = photo.edits;
  const uncounted = excluded || (photo.needs_confirming && !(confirmed && boxes.length));
  const count = uncounted ? "No count" : `Count: ${boxes.length}`;
  $("count").textContent = `${count} (model: ${photo.model_count ?? "none"})`;
  $("confirm").firstChild.textContent = confirmed ? "Unconfirm" : "Confirm";
  $("exclude").firstChild.textContent = excluded ? "Include" : "Exclude";
  const flags = Object.entries(current.flags).filter(([flag]) => flag !== "excluded");
  const notes = [excluded && `Excluded: ${excluded}`, ...flags.map(([, meaning]) => meaning)];
  $("flags").textContent = notes.filter(Boolean).join(" ");
  $("flags").hidden = !$("flags").textContent;
  $("saved").textContent = photo.error ? "Not saved" : photo.unsaved ? "Saving…" : "Saved";
  if (photo.error?.stale) {
    const message = `Not saved. ${photo.error.message}`;
    complain(message, "Load the newer version", () => {
      photo.savedEdits = photo.edits;
      location.reload();
    });
  } else if (photo.error) complain(`Not saved: ${photo.error.message}`, "Try again", () => photo.save());
  else complain(null);
}

function onChange() {
  render();
  listIsStale = true;
}

async function open(row) {
  if (!row) return;
  if (view.photo?.unsaved) await view.photo.save();
  if (view.photo?.unsaved) return; // leaving would lose the edits
  const turn = ++opening;
  current = row;
  history.replaceState(null, "", `#${row.id}`);
  view.show(null);
  showList();
  render();
  $("photos").querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  try {
    const photo = await Photo.open(row.id, onChange);
    if (turn !== opening) return;
    view.show(photo);
    render();
  } catch (error) {
    if (turn === opening) complain(error.message, "Try again", () => open(row));
  }
}

function step(direction) {
  const usable = rows.filter((row) => row.id);
  return open(usable[usable.indexOf(current) + direction]);
}

function chooseClass(classId) {
  $("class").selectedIndex = tools.classId = classId;
  const { photo, hovered } = view;
  if (photo?.edits.boxes.includes(hovered) && hovered.class_id !== classId && !view.hidden) {
    view.hovered = photo.reclassify(hovered, classId);
  }
}

const actions = {
  previous: () => step(-1),
  next: () => step(1),
  undo: () => view.photo?.undo(),
  fit: () => view.fit(),
  zoomIn: () => view.photo && view.zoomBy(1.4),
  zoomOut: () => view.photo && view.zoomBy(1 / 1.4),
  hide() {
    view.hidden = !view.hidden;
    render();
  },
  region() {
    tools.region = !tools.region;
    render();
  },
  confirm() {
    if (!view.photo) return;
    const confirmed = !view.photo.edits.confirmed;
    view.photo.change({ confirmed, excluded: null });
    if (confirmed) step(1);
  },
  exclude() {
    if (view.photo?.edits.excluded) view.photo.change({ excluded: null });
    else if (view.photo) {
      $("exclusion").returnValue = "";
      $("exclusion").showModal();
    }
  },
};
const KEYS = {
  arrowleft: "previous",
  arrowright: "next",
  p: "previous",
  n: "next",
  enter: "confirm",
  r: "region",
  x: "exclude",
  z: "undo",
  h: "hide",
  f: "fit",
  "+": "zoomIn",
  "=": "zoomIn",
  "-": "zoomOut",
};

for (const [name, action] of Object.entries(actions)) $(name)?.addEventListener("click", action);
// A clicked button gives up the focus, so that Enter and Space keep their meaning.
addEventListener("click", (event) => event.detail && event.target.closest("nav button, aside *")?.blur());
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const onControl = event.target.matches("button, select, input") && [" ", "enter"].includes(key);
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && key !== "z";
  const isClass = key - 1 in view.classes;
  if ($("exclusion").open || onControl || shortcut || !(key in KEYS || key === " " || isClass)) return;
  event.preventDefault();
  if (key === " ") tools.space = true;
  else if (isClass) chooseClass(key - 1);
  else if (!(event.repeat && key === "enter")) actions[KEYS[key]]();
});
addEventListener("keyup", (event) => (tools.space &&= event.key !== " "));
addEventListener("blur", () => (tools.space = false));
addEventListener("beforeunload", (event) => view.photo?.unsaved && event.preventDefault());
$("exclusion").addEventListener("close", () => {
  if ($("exclusion").returnValue === "exclude") view.photo.change({ excluded: $("reason").value.trim() });
});
$("class").addEventListener("change", () => (tools.classId = $("class").selectedIndex));
$("blind").checked = sessionStorage.blind === "true";
$("blind").addEventListener("change", () => {
  sessionStorage.blind = blind();
  render();
  loadList();
});
attachPointer(view, tools);

async function watchReports() {
  try {
    if (listIsStale) {
      listIsStale = false;
      await loadList();
    }
    const { current: upToDate, notes } = await get("reports");
    const state = upToDate ? "The workbook is up to date." : "Updating the workbook…";
    $("reports").textContent = notes.join(" ") || state;
  } catch (error) {
    $("reports").textContent = error.message;
  }
  setTimeout(watchReports, 1000);
}

try {
  await loadList();
  await open(rows.find((row) => `#${row.id}` === location.hash) ?? rows.find((row) => row.id));
} catch (error) {
  complain(error.message, "Try again", () => location.reload());
}
watchReports();
