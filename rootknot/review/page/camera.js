// Which part of the photo the canvas shows.

const MOST_ZOOM = 20;

export class Camera {
  zoom = 1;
  x = 0;
  y = 0;
  size = { width: 1, height: 1 }; // of the photo
  #framed = null; // the rectangle that fills the canvas, until the user moves away

  constructor(canvas, onMove) {
    Object.assign(this, { canvas, onMove });
    new ResizeObserver(() => (this.#framed ? this.frame(this.#framed) : onMove())).observe(canvas);
  }

  #zoomFor([x0, y0, x1, y1]) {
    return Math.min(this.canvas.clientWidth / (x1 - x0), this.canvas.clientHeight / (y1 - y0));
  }

  get #whole() {
    return [0, 0, this.size.width, this.size.height];
  }

  frame(xyxy = this.#whole) {
    this.zoom = this.#zoomFor(xyxy);
    this.x = (this.canvas.clientWidth - (xyxy[0] + xyxy[2]) * this.zoom) / 2;
    this.y = (this.canvas.clientHeight - (xyxy[1] + xyxy[3]) * this.zoom) / 2;
    this.#framed = xyxy;
    this.onMove();
  }

  pan(dx, dy) {
    [this.x, this.y, this.#framed] = [this.x + dx, this.y + dy, null];
    this.onMove();
  }

  /** Zooms around a point of the canvas. */
  zoomBy(factor, [x, y] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]) {
    const zoom = Math.min(Math.max(this.zoom * factor, this.#zoomFor(this.#whole) / 2), MOST_ZOOM);
    const grown = zoom / this.zoom;
    this.zoom = zoom;
    this.pan((this.x - x) * (grown - 1), (this.y - y) * (grown - 1));
  }

  toPhoto([x, y]) {
    return [(x - this.x) / this.zoom, (y - this.y) / this.zoom];
  }
}
