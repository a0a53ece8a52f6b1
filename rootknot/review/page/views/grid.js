// The page of enlarged crops, each of one box that could change a class.

import { answer, isAsked, isSkipped } from "../actions.js";
import { $, drawing, element, fill } from "../dom.js";
import { verdict } from "../edits.js";
import { iou, same, surroundings } from "../geometry.js";
import { openPhoto } from "../navigation.js";
import { state } from "../state.js";

const ANSWERS = [
  [true, "Gall"],
  [false, "No gall"],
  [null, "?", "Cannot tell"],
];
const SETTLED = "No uncertain gall is left that could change a class.";
const UNTOLD = "Only crops that you could not tell are left. Open their photos, and confirm those.";

const rectangle = ([x0, y0, x1, y1], name, grown = 0) =>
  drawing("rect", {
    x: x0 - grown,
    y: y0 - grown,
    width: x1 - x0 + 2 * grown,
    height: y1 - y0 + 2 * grown,
    class: name,
  });

/** With the counted boxes around it, so that she sees whether a gall has one already. */
function crop({ id, box, crop: href, why }, photo) {
  if (!href) return element("p", {}, why);
  const { x, y, side } = surroundings(box.xyxy, photo);
  const others = photo.edits.boxes.filter(
    ({ xyxy }) => !same(xyxy, box.xyxy) && iou(xyxy, [x, y, x + side, y + side]),
  );
  const picture = drawing(
    "svg",
    { viewBox: `${x} ${y} ${side} ${side}` },
    drawing("image", { href, x, y, width: side, height: side }),
    ...others.map(({ xyxy }) => rectangle(xyxy, "other")),
    rectangle(box.xyxy, "asked", side / 40),
  );
  const properties = {
    className: "crop",
    title: "Show it in its photo",
    onclick: () => openPhoto(id, box),
  };
  return element("button", properties, picture);
}

function tile(question, index) {
  const buttons = ANSWERS.map(([isGall, text, title = ""]) =>
    element("button", { title, onclick: () => answer(index, isGall) }, text),
  );
  return element(
    "li",
    {},
    element("div", { className: "picture" }),
    element("div", { className: "answers" }, ...buttons),
  );
}

function drawTile(node, question, index) {
  const photo = state.photos.get(question.id);
  if (!photo) return;
  const given = isSkipped(question) ? null : verdict(photo.edits, question.box);
  const shown = given === undefined ? question.counted : given;
  fill(node.firstChild, [question.crop, photo.edits.boxes.length], () => [crop(question, photo)]);
  node.dataset.answer = shown;
  node.classList.toggle("answered", given !== undefined);
  node.ariaCurrent = index === state.cursor;
  for (const [number, button] of [...node.lastChild.children].entries()) {
    button.ariaPressed = ANSWERS[number][0] === shown;
    button.disabled = !question.crop || !isAsked(question);
  }
}

export const gridColumns = () => getComputedStyle($("crops")).gridTemplateColumns.split(" ").length;

export function drawGrid() {
  const { page, trial } = state;
  fill($("crops"), page ?? [], (questions) => questions.map(tile));
  page?.forEach((question, index) => drawTile($("crops").children[index], question, index));
  $("accept-page").disabled = !page?.length;
  $("no-crops").hidden = page?.length;
  const open = trial.open_plants + trial.open_cultivars;
  $("no-crops").textContent = !page ? "Loading…" : open && state.skipped.length ? UNTOLD : SETTLED;
}
