// What the mouse does on the canvas.

import { area, between, contains, corners } from "./geometry.js";

const CLICK = 4; // screen pixels that a click may slip
const GRIP = 6; // screen pixels around a corner

/** `tools` says whether a region is being marked, space is held, and the class of new boxes. */
export function attachPointer(view, tools) {
  const { canvas } = view;
  let drag = null;

  const under = (boxes, point, slack) =>
    boxes
      .filter((box) => contains(box.xyxy, point, slack / view.zoom))
      .sort((a, b) => area(a.xyxy) - area(b.xyxy))[0];

  /** The box whose corner is at `point`, and the corner that stays put as it is resized. */
  function grip(point) {
    const { boxes } = view.photo.edits;
    for (const box of boxes.includes(view.hovered) ? [view.hovered, ...boxes] : boxes) {
      for (const [[x, y], anchor] of corners(box.xyxy)) {
        if (Math.hypot(x - point[0], y - point[1]) * view.zoom <= GRIP) return { box, anchor };
      }
    }
    return null;
  }

  function click(point) {
    const { photo } = view;
    const { boxes, regions } = photo.edits;
    if (tools.region) {
      const region = regions.findLast((xyxy) => contains(xyxy, point));
      if (region) photo.change({ regions: regions.filter((other) => other !== region) });
      return;
    }
    const hit = under([...boxes, ...photo.offers], point, 0) ?? under([...boxes, ...photo.offers], point, 2);
    if (boxes.includes(hit)) photo.remove(hit);
    else if (hit) photo.add(hit);
    else if (contains([0, 0, photo.width, photo.height], point)) photo.addAt(point, tools.classId);
  }

  function finishDrag({ box }, xyxy) {
    const { photo } = view;
    if (box) photo.resize(box, xyxy);
    else if (!tools.region) photo.add({ xyxy, class_id: tools.classId });
    else {
      photo.change({ regions: [...photo.edits.regions, xyxy] });
      tools.onRegion();
    }
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (!view.photo) return;
    canvas.setPointerCapture(event.pointerId);
    const point = view.toPhoto(event);
    // With the boxes hidden, an edit would be blind.
    const panning = event.button !== 0 || event.shiftKey || tools.space || view.hidden;
    drag = { first: event, last: event, point, panning, anchor: point, moved: false };
    if (!panning && !tools.region) Object.assign(drag, grip(point));
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!view.photo) return;
    const point = view.toPhoto(event);
    if (!drag) {
      const gripped = !tools.region && !view.hidden && grip(point);
      view.hovered = gripped ? gripped.box : under(view.photo.edits.boxes, point, 2);
      canvas.style.cursor = gripped ? "nwse-resize" : view.hovered ? "pointer" : "crosshair";
    } else {
      const { first, last } = drag;
      drag.moved ||= Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) > CLICK;
      drag.last = event;
      if (drag.panning) view.pan(event.clientX - last.clientX, event.clientY - last.clientY);
      else if (drag.moved) view.sketch = between(drag.anchor, point, view.photo);
    }
    view.redraw();
  });

  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, () => {
      if (type === "pointerup" && view.photo && drag && !drag.panning) {
        if (!drag.moved) click(drag.point);
        else if (view.sketch) finishDrag(drag, view.sketch);
      }
      drag = view.sketch = null;
      view.redraw();
    });
  }

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      // A pinch on a touchpad arrives as a wheel with Ctrl, in small steps.
      const rate = event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.002;
      if (view.photo) view.zoomBy(Math.exp(-pixels * rate), event.offsetX, event.offsetY);
    },
    { passive: false },
  );
}
