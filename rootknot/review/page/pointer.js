// What the mouse and fingers do on the photo. Only a chosen tool changes a count.

import { DOUBLE_MS, chooseClass, edit } from "./actions.js";
import { accepted, offers, rejected, resized, usualBox } from "./edits.js";
import { area, between, contains, corners } from "./geometry.js";
import { shownPhoto, state, update } from "./state.js";

const SLIP = 12; // screen pixels by which a click may move, or miss its box
const GRIP = 7; // screen pixels around a corner

const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);
const middle = ([x0, y0], [x1, y1]) => [(x0 + x1) / 2, (y0 + y1) / 2];

function under(boxes, point, slack = 0) {
  return boxes
    .filter((box) => contains(box.xyxy, point, slack))
    .sort((a, b) => area(a.xyxy) - area(b.xyxy))[0];
}

function add(box) {
  edit((edits) => accepted(edits, { ...box, class_id: state.chosenClass ?? box.class_id ?? 0 }));
}

function click(photo, point, slack) {
  const { boxes, regions } = photo.edits;
  const box = under(boxes, point) ?? under(boxes, point, slack / 4);
  const offer = under(offers(photo), point, slack / 4);
  if (state.tool === "region") {
    const region = regions.findLast((xyxy) => contains(xyxy, point));
    if (region)
      edit((edits) => ({ ...edits, regions: regions.filter((other) => other !== region) }));
  } else if (state.tool === "remove") {
    if (box) edit((edits) => rejected(edits, box));
  } else if (state.tool === "add" && !box) {
    const missed = under(boxes, point, slack / 2);
    const xyxy = contains([0, 0, photo.width, photo.height], point) && usualBox(photo, point);
    if (offer || (xyxy && !missed)) add(offer ?? { xyxy });
  } else {
    update({ selected: box ?? offer ?? under(boxes, point, slack) ?? null });
    if (state.selected && state.chosenClass !== null) chooseClass(state.chosenClass);
  }
}

function finishSketch({ box }, xyxy) {
  if (box) edit((edits) => resized(edits, box, xyxy));
  else if (state.tool === "add") add({ xyxy });
  else {
    edit((edits) => ({ ...edits, regions: [...edits.regions, xyxy] }));
    update({ tool: "select" });
  }
}

export function attachPointer(camera) {
  const { canvas } = camera;
  const fingers = new Map();
  let drag = null;
  let lastClick = { at: [0, 0], time: -Infinity }; // anywhere: a button may vanish from over the photo
  const onScreen = (event) => [event.clientX, event.clientY];
  addEventListener("pointerup", (event) => {
    if (event.target !== canvas || !drag?.moved)
      lastClick = { at: onScreen(event), time: event.timeStamp };
  });

  const place = (event) => [event.offsetX, event.offsetY];

  /** If a corner of the selected box is at `point`: the box, and the corner that stays put. */
  function grip(point) {
    const { selected } = state;
    if (!shownPhoto()?.edits.boxes.includes(selected)) return null;
    // On a box that is tiny on screen, every click would be on a corner.
    if (Math.sqrt(area(selected.xyxy)) * camera.zoom < 3 * GRIP) return null;
    const found = corners(selected.xyxy).find(
      ([corner]) => distance(corner, point) * camera.zoom <= GRIP,
    );
    return found && { box: selected, anchor: found[1] };
  }

  function begin(event) {
    const point = camera.toPhoto(place(event));
    const touch = event.pointerType === "touch";
    // With the boxes hidden, an edit would be blind.
    const onlyMoves = event.button !== 0 || event.shiftKey || state.spaceHeld || state.boxesHidden;
    const gripped = !onlyMoves && !touch && grip(point);
    const sketches =
      !onlyMoves && (gripped || state.tool === "region" || (state.tool === "add" && !touch));
    return {
      first: place(event),
      point,
      anchor: point,
      onlyMoves,
      sketches,
      moved: false,
      ...gripped,
    };
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (!shownPhoto()) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, place(event));
    drag = fingers.size === 1 ? begin(event) : { moved: true };
    update({ sketch: null });
  });

  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [fingers.get(event.pointerId), place(event)];
    if (!before || !shownPhoto()) {
      canvas.classList.toggle("on-corner", Boolean(grip(camera.toPhoto(now))));
      return;
    }
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (!drag.moved && distance(drag.first, now) <= SLIP) return;
    drag.moved = true;
    fingers.set(event.pointerId, now);
    if (other) {
      camera.pan((now[0] - before[0]) / 2, (now[1] - before[1]) / 2);
      camera.zoomBy((distance(now, other) + 1) / (distance(before, other) + 1), middle(now, other));
    } else if (drag.sketches)
      update({ sketch: between(drag.anchor, camera.toPhoto(now), shownPhoto()) });
    else camera.pan(now[0] - before[0], now[1] - before[1]);
  });

  function finish(event) {
    const [photo, { sketch }] = [shownPhoto(), state];
    if (!fingers.delete(event.pointerId)) return;
    update({ sketch: null });
    if (event.type === "pointercancel" || !photo || drag.onlyMoves) return;
    if (drag.moved) {
      const thinnest =
        sketch && Math.min(sketch[2] - sketch[0], sketch[3] - sketch[1]) * camera.zoom;
      if (thinnest > SLIP / 2) finishSketch(drag, sketch);
      return;
    }
    const double =
      event.timeStamp - lastClick.time < DOUBLE_MS &&
      distance(lastClick.at, onScreen(event)) <= SLIP / 2;
    if (!double) click(photo, drag.point, SLIP / camera.zoom);
  }

  canvas.addEventListener("pointerup", finish);
  canvas.addEventListener("pointercancel", finish);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      // A pinch on a touchpad arrives as a wheel with Ctrl, in small steps.
      const rate = event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.002;
      camera.zoomBy(Math.exp(-pixels * rate), place(event));
    },
    { passive: false },
  );
}
