// Draws the photo, its boxes and its diseased parts on the canvas.

import { Camera } from "../camera.js";
import { $, words } from "../dom.js";
import { offers } from "../edits.js";
import { corners, surroundings } from "../geometry.js";
import { shownPhoto, state } from "../state.js";

const [MODEL, MINE, FAINT, REGION] = ["#ff28c8", "#3cff3c", "#ffffff", "#00c8ff"];
const [GALLED, LESIONS] = ["#ffeb00", "#3c78ff"]; // yellow would not show on a lesion
const CLASSES = [MODEL, "#ff8c1a", "#ffffff", "#9d7bff"];
const REDUCED_SIDE = 2000;

const canvas = $("view");
const context = canvas.getContext("2d");
export const camera = new Camera(canvas, redraw);
let shown = {}; // the image, and a smaller copy of it
let queued = false;

/** Scaling a whole 24 MP photo down for every frame would stutter. */
function reducedCopy(image) {
  const shrink = Math.min(REDUCED_SIDE / Math.max(image.width, image.height), 1);
  const reduced = new OffscreenCanvas(
    Math.ceil(image.width * shrink),
    Math.ceil(image.height * shrink),
  );
  Object.assign(reduced.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(
    image,
    0,
    0,
    reduced.width,
    reduced.height,
  );
  return reduced;
}

function stroke(colour, width, dashes, trace) {
  context.strokeStyle = colour;
  context.lineWidth = width / camera.zoom;
  context.setLineDash(dashes.map((dash) => dash / camera.zoom));
  context.beginPath();
  trace();
  context.stroke();
}

function outline(rectangles, colour, width, dashes = []) {
  stroke(colour, width, dashes, () =>
    rectangles.forEach(([x0, y0, x1, y1]) => context.rect(x0, y0, x1 - x0, y1 - y0)),
  );
}

function name([x, y], text, colour) {
  const { zoom } = camera;
  context.font = `${13 / zoom}px system-ui, sans-serif`;
  context.fillStyle = "black";
  context.fillRect(x, y, context.measureText(text).width + 8 / zoom, 18 / zoom);
  context.fillStyle = colour;
  context.fillText(text, x + 4 / zoom, y + 13 / zoom);
}

function drawFindings(photo) {
  const { classes } = state.trial;
  const diseased = classes.length > 1 ? LESIONS : GALLED;
  document.querySelector(".key.diseased").style.color = diseased;
  stroke(diseased, 1.2, [], () => {
    for (const points of photo.diseased) {
      context.moveTo(...points.at(-1));
      for (const point of points) context.lineTo(...point);
    }
  });
  outline(photo.edits.regions, REGION, 3);
  if (shown.edits !== photo.edits)
    Object.assign(shown, { edits: photo.edits, offers: offers(photo) });
  outline(
    shown.offers.map((box) => box.xyxy),
    FAINT,
    1,
    [4, 3],
  );
  for (const { xyxy, class_id, mine } of photo.edits.boxes) {
    const colour = CLASSES[class_id % CLASSES.length];
    outline([xyxy], mine ? MINE : colour, 1.5);
    if (classes.length > 1) name(xyxy, words(classes[class_id]), colour);
  }
  if (state.sketch) outline([state.sketch], MINE, 2);
  const marked = (state.selected ?? state.focus)?.xyxy;
  if (!marked) return;
  outline([marked], "white", 2.5);
  context.fillStyle = "white";
  const half = 3.5 / camera.zoom;
  for (const [[x, y]] of state.selected ? corners(marked) : [])
    context.fillRect(x - half, y - half, 2 * half, 2 * half);
}

function paint() {
  const [photo, ratio, { zoom, x, y }] = [shownPhoto(), devicePixelRatio, camera];
  const size = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * ratio));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  context.resetTransform();
  context.clearRect(0, 0, ...size);
  if (!photo) return;
  context.setTransform(zoom * ratio, 0, 0, zoom * ratio, x * ratio, y * ratio);
  const enough = shown.reduced.width >= photo.width * zoom * ratio;
  context.drawImage(enough ? shown.reduced : shown.image, 0, 0, photo.width, photo.height);
  if (!state.boxesHidden) drawFindings(photo);
}

function redraw() {
  if (queued) return;
  queued = true;
  requestAnimationFrame(() => {
    queued = false;
    paint();
  });
}

export function drawPhoto() {
  const [photo, { image, focus }] = [shownPhoto(), state];
  if (photo && shown.image !== image) {
    shown = { image, reduced: reducedCopy(image) };
    camera.size = photo;
    const { x, y, side } = focus ? surroundings(focus.xyxy, photo) : {};
    camera.frame(focus ? [x - side, y - side, x + 2 * side, y + 2 * side] : undefined);
  }
  redraw();
}
