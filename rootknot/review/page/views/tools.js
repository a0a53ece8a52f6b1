// The buttons around the photo, and the line of help below it.

import { chooseClass } from "../actions.js";
import { $, element, fill, words } from "../dom.js";
import { currentPhoto, shownPhoto, state } from "../state.js";

const HELP = {
  select: "Click a box to select it. Drag to move the photo, and scroll or pinch to zoom.",
  crop: "Y says that the framed box is a gall, and N that it is none. Enter goes back to the crops.",
  add: "Click to add a box, or drag around the object. Hold Space and drag to move. Esc ends adding.",
  remove: "Click each box that is wrong. Esc ends removing.",
  region:
    "Drag around a part in which every box is right and none is missing. Click a region to drop it.",
};

const classButton = (name, index) =>
  element(
    "button",
    { onclick: () => chooseClass(index) },
    `${words(name)} `,
    element("kbd", {}, `${index + 1}`),
  );

export function drawTools() {
  const { tool, selected, chosenClass, trial } = state;
  const photo = shownPhoto();
  const { confirmed, excluded, boxes = [] } = currentPhoto()?.edits ?? {};
  for (const name of ["add", "remove", "region"]) $(name).ariaPressed = tool === name;
  for (const button of $("tools").querySelectorAll(".edits")) button.disabled = !photo;
  $("hide").ariaPressed = state.boxesHidden;
  $("confirm").firstChild.textContent = state.focus
    ? "Back "
    : confirmed || excluded
      ? "Go on "
      : "Confirm ";
  $("unconfirm").hidden = !confirmed || excluded;
  $("exclude").hidden = excluded !== null;
  $("include").hidden = !excluded;
  $("remove-selected").hidden = !boxes.includes(selected);
  $("accept-selected").hidden = !selected || boxes.includes(selected);
  fill($("classes"), trial.classes.length > 1 ? trial.classes : [], (names) =>
    names.map(classButton),
  );
  for (const [index, button] of [...$("classes").children].entries()) {
    button.ariaPressed = index === (selected?.class_id ?? chosenClass);
  }
  $("view").dataset.tool = state.spaceHeld ? "select" : tool;
  const choosing = chosenClass !== null && tool === "select";
  const help = HELP[state.focus && tool === "select" ? "crop" : tool];
  $("help").textContent = choosing
    ? `Click the box that is ${words(trial.classes[chosenClass])}.`
    : help;
}
