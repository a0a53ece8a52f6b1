// Changes to a photo's edits. Each gives new edits, and leaves the old ones for undo.

import { area, between, centre, contains, iou, same } from "./geometry.js";

const SAME_OBJECT = 0.3; // IoU

/** What she confirmed was the photo as it stood, so any change of a box takes that back. */
const changed = (edits, fields) => ({ ...edits, ...fields, confirmed: false });

const without = (edits, { xyxy }) =>
  changed(edits, {
    boxes: edits.boxes.filter((box) => !same(box.xyxy, xyxy)),
    removed: edits.removed.filter((other) => !same(other, xyxy)),
  });

/** Puts a box back as the model gave it, whether `counted` or not. */
export function undecided(edits, box, counted) {
  const rest = without(edits, box);
  return counted ? { ...rest, boxes: [...rest.boxes, box] } : rest;
}

export const accepted = (edits, box) =>
  undecided(edits, { confidence: null, ...box, mine: true }, true);

export function rejected(edits, box) {
  const rest = without(edits, box);
  // One that she drew herself says nothing of the model.
  return box.confidence === null ? rest : { ...rest, removed: [...rest.removed, box.xyxy] };
}

/** The old place counts as rejected, so that no later model brings it back. */
export const resized = (edits, box, xyxy) => accepted(rejected(edits, box), { ...box, xyxy });

/** True or false if the user has said whether this box is right, and else undefined. */
export function verdict({ boxes, removed }, { xyxy }) {
  if (boxes.some((box) => box.mine && same(box.xyxy, xyxy))) return true;
  return removed.some((other) => same(other, xyxy)) ? false : undefined;
}

/** A square of the photo's usual size around a point. */
export function usualBox(photo, [x, y]) {
  const sides = photo.edits.boxes.map((box) => Math.sqrt(area(box.xyxy))).sort((a, b) => a - b);
  const half = (sides[sides.length >> 1] ?? Math.max(photo.width, photo.height) / 100) / 2;
  return between([x - half, y - half], [x + half, y + half], photo);
}

/** The faint candidates that the user has not yet decided on. */
export function offers({ faint, edits: { boxes, removed, regions, confirmed } }) {
  const decided = [...boxes.filter((box) => box.mine).map((box) => box.xyxy), ...removed];
  return faint.filter(
    ({ xyxy }) =>
      !confirmed &&
      !regions.some((region) => contains(region, centre(xyxy))) &&
      !decided.some((other) => iou(other, xyxy) > SAME_OBJECT),
  );
}
