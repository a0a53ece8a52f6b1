// Binds each button, by its ID, and its keys to an action.

import * as actions from "./actions.js";
import { $ } from "./dom.js";
import { redo, undo } from "./history.js";
import { openGrid, openPhoto, step } from "./navigation.js";
import { state, update } from "./state.js";
import { gridColumns } from "./views/grid.js";
import { camera } from "./views/photo.js";

const ZOOM_STEP = 1.4;

function openCrop() {
  const question = state.page?.[state.cursor];
  if (question) openPhoto(question.id, question.box);
}

/** For each view: the button's ID, its action, and its keys. */
const COMMANDS = {
  any: [
    ["undo", undo, "z", "ctrl+z"],
    ["redo", redo, "shift+z", "ctrl+shift+z", "ctrl+y"],
    ["to-photos", () => openPhoto(state.currentId)],
    ["to-grid", openGrid],
  ],
  photos: [
    ["previous", () => step(-1), "arrowleft"],
    ["next", () => step(1), "arrowright"],
    ["confirm", actions.confirm, "enter"],
    ["unconfirm", actions.unconfirm],
    ["exclude", actions.askToExclude, "x"],
    ["include", () => actions.exclude(null)],
    ["add", () => actions.chooseTool("add"), "a"],
    ["remove", () => actions.chooseTool("remove"), "d"],
    ["region", () => actions.chooseTool("region"), "r"],
    ["remove-selected", actions.removeSelected, "delete", "backspace", "n"],
    ["accept-selected", actions.acceptSelected, "y"],
    ["hide", actions.toggleBoxes, "h"],
    ["fit", () => camera.frame(), "f"],
    ["zoom-in", () => camera.zoomBy(ZOOM_STEP), "+", "="],
    ["zoom-out", () => camera.zoomBy(1 / ZOOM_STEP), "-"],
    [null, actions.cancel, "escape"],
    [null, () => update({ spaceHeld: true }), " "],
  ],
  grid: [
    ["accept-page", actions.acceptPage, "enter"],
    [null, () => actions.answer(state.cursor, true), "y", "g"],
    [null, () => actions.answer(state.cursor, false), "n"],
    [null, () => actions.answer(state.cursor, null), "?", "s"],
    [null, () => actions.moveCursor(-1), "arrowleft"],
    [null, () => actions.moveCursor(1), "arrowright"],
    [null, () => actions.moveCursor(-gridColumns()), "arrowup"],
    [null, () => actions.moveCursor(gridColumns()), "arrowdown"],
    [null, openCrop, "o"],
  ],
};
const REPEATING = ["arrowleft", "arrowright", "+", "=", "-"]; // a held key must not edit on

let pointing = false; // whether the last thing that she used was not the keyboard

function onKey(event) {
  pointing = false;
  const letter = event.key.toLowerCase();
  const modifiers = [
    (event.ctrlKey || event.metaKey) && "ctrl",
    event.shiftKey && letter === "z" && "shift",
  ];
  const key = [...modifiers.filter(Boolean), letter].join("+");
  const typing = event.target.matches("input:not([type=checkbox])");
  const onControl = event.target.matches("button, input, select") && [" ", "enter"].includes(key);
  if (state.excluding || typing || onControl || event.altKey || !state.trial) return;
  const isClass =
    state.view === "photos" && state.trial.classes.length > 1 && key - 1 in state.trial.classes;
  const command = [...COMMANDS.any, ...COMMANDS[state.view]].find(([, , ...keys]) =>
    keys.includes(key),
  );
  if (!command && !isClass) return;
  event.preventDefault();
  if (event.repeat && !REPEATING.includes(key)) return;
  if (command) command[1]();
  else actions.chooseClass(key - 1);
}

export function bindCommands() {
  for (const [id, action] of Object.values(COMMANDS).flat())
    $(id)?.addEventListener("click", () => action());
  addEventListener("keydown", onKey);
  addEventListener("keyup", (event) => event.key === " " && update({ spaceHeld: false }));
  addEventListener(
    "change",
    (event) => pointing && event.target.matches("select") && event.target.blur(),
  );
  addEventListener("pointerdown", () => (pointing = true));
  addEventListener("blur", () => update({ spaceHeld: false }));
  // A button may give way to another under the pointer, which a double click would then press.
  const isDouble = (event) => event.detail > 1 && event.target.closest("button:not(.repeats)");
  addEventListener("click", (event) => isDouble(event) && event.stopPropagation(), true);
  // A clicked control gives up the focus, so that Enter and Space keep their meaning.
  addEventListener(
    "click",
    (event) => event.detail && event.target.closest("button, [type=checkbox]")?.blur(),
    true,
  );
}
