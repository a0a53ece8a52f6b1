// Draws a photo and its boxes on the canvas, at any zoom.

import { corners } from "./geometry.js";

const MODEL = "#ff28c8";
const MINE = "#00c8ff";
const FAINT = "#ffd92e";
const REGION = "#3ddc84";
const CLASSES = [MODEL, "#ff8c1a", "#ffffff", "#9d7bff"];
const REDUCED_SIDE = 2000;

export class View {
  photo = null;
  classes = [];
  hidden = false;
  hovered = null; // a box
  sketch = null; // a rectangle being dragged
  #reduced = null;
  #queued = false;

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
    new ResizeObserver(() => (this.fitted ? this.fit() : this.redraw())).observe(canvas);
  }

  show(photo) {
    this.photo?.image.close();
    Object.assign(this, { photo, hovered: null, sketch: null });
    if (!photo) return this.redraw();
    // Scaling a whole 24 MP photo down for every frame would stutter.
    const { width, height } = photo.image;
    const shrink = Math.min(REDUCED_SIDE / Math.max(width, height), 1);
    this.#reduced = new OffscreenCanvas(Math.ceil(width * shrink), Math.ceil(height * shrink));
    const context = this.#reduced.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(photo.image, 0, 0, this.#reduced.width, this.#reduced.height);
    this.fit();
  }

  get #fitZoom() {
    const { clientWidth, clientHeight } = this.canvas;
    return Math.min(clientWidth / this.photo.width, clientHeight / this.photo.height);
  }

  fit() {
    if (!this.photo) return;
    this.zoom = this.#fitZoom;
    this.x = (this.canvas.clientWidth - this.photo.width * this.zoom) / 2;
    this.y = (this.canvas.clientHeight - this.photo.height * this.zoom) / 2;
    this.fitted = true;
    this.redraw();
  }

  pan(dx, dy) {
    Object.assign(this, { x: this.x + dx, y: this.y + dy, fitted: false });
    this.redraw();
  }

  /** Zoom around a point of the canvas. */
  zoomBy(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const zoom = Math.min(Math.max(this.zoom * factor, this.#fitZoom / 2), 20);
    const grown = zoom / this.zoom;
    this.zoom = zoom;
    this.pan((this.x - x) * (grown - 1), (this.y - y) * (grown - 1));
  }

  toPhoto({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(clientX - left - this.x) / this.zoom, (clientY - top - this.y) / this.zoom];
  }

  redraw() {
    if (this.#queued) return;
    this.#queued = true;
    requestAnimationFrame(() => {
      this.#queued = false;
      this.#draw();
    });
  }

  #draw() {
    const { canvas, context, photo, zoom } = this;
    const ratio = devicePixelRatio;
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * ratio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    context.resetTransform();
    context.clearRect(0, 0, ...size);
    if (!photo) return;
    context.setTransform(zoom * ratio, 0, 0, zoom * ratio, this.x * ratio, this.y * ratio);
    const enough = this.#reduced.width >= photo.width * zoom * ratio;
    context.drawImage(enough ? this.#reduced : photo.image, 0, 0, photo.width, photo.height);
    if (this.hidden) return;

    const { boxes, regions } = photo.edits;
    this.#outline(regions, REGION, 3);
    this.#outline(photo.offers.map((box) => box.xyxy), FAINT, 1, [4, 3]);
    for (const { xyxy, class_id, mine } of boxes) {
      const colour = mine && !class_id ? MINE : CLASSES[class_id % CLASSES.length];
      this.#outline([xyxy], colour, 1.5);
      if (this.classes.length > 1) this.#name(xyxy, this.classes[class_id], colour);
    }
    if (this.sketch) this.#outline([this.sketch], MINE, 2);
    else if (boxes.includes(this.hovered)) {
      context.fillStyle = "white";
      for (const [[x, y]] of corners(this.hovered.xyxy)) {
        context.fillRect(x - 3 / zoom, y - 3 / zoom, 6 / zoom, 6 / zoom);
      }
    }
  }

  #name([x, y], text, colour) {
    const { context, zoom } = this;
    context.font = `${13 / zoom}px system-ui, sans-serif`;
    context.fillStyle = "black";
    context.fillRect(x, y, context.measureText(text).width + 8 / zoom, 18 / zoom);
    context.fillStyle = colour;
    context.fillText(text, x + 4 / zoom, y + 13 / zoom);
  }

  #outline(rectangles, colour, width, dashes = []) {
    const { context, zoom } = this;
    context.strokeStyle = colour;
    context.lineWidth = width / zoom;
    context.setLineDash(dashes.map((dash) => dash / zoom));
    for (const [x0, y0, x1, y1] of rectangles) context.strokeRect(x0, y0, x1 - x0, y1 - y0);
  }
}
