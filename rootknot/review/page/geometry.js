// Rectangles are [x0, y0, x1, y1], in pixels of the photo.

export const area = ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);

export const centre = ([x0, y0, x1, y1]) => [(x0 + x1) / 2, (y0 + y1) / 2];

export const contains = ([x0, y0, x1, y1], [x, y], slack = 0) =>
  x >= x0 - slack && x <= x1 + slack && y >= y0 - slack && y <= y1 + slack;

export function iou(a, b) {
  const side = (axis) => Math.min(a[axis + 2], b[axis + 2]) - Math.max(a[axis], b[axis]);
  const shared = Math.max(side(0), 0) * Math.max(side(1), 0);
  return shared / (area(a) + area(b) - shared);
}

/** The rectangle between two corners and inside the photo, or null if it is a sliver. */
export function between(p, q, { width, height }) {
  const fit = (value, limit) => Math.round(Math.min(Math.max(value, 0), limit) * 10) / 10;
  const [x0, x1] = [fit(p[0], width), fit(q[0], width)].sort((a, b) => a - b);
  const [y0, y1] = [fit(p[1], height), fit(q[1], height)].sort((a, b) => a - b);
  return x1 - x0 >= 1 && y1 - y0 >= 1 ? [x0, y0, x1, y1] : null;
}

/** Each corner, with the one across from it. */
export const corners = ([x0, y0, x1, y1]) => [
  [
    [x0, y0],
    [x1, y1],
  ],
  [
    [x1, y0],
    [x0, y1],
  ],
  [
    [x0, y1],
    [x1, y0],
  ],
  [
    [x1, y1],
    [x0, y0],
  ],
];

export const same = (a, b) => a.every((value, index) => value === b[index]);

/** The square that shows a box with enough root around it to judge it by. */
export function surroundings(xyxy, { pixel }) {
  const side = Math.max(2.5 * (xyxy[2] - xyxy[0]), 2.5 * (xyxy[3] - xyxy[1]), 110 * pixel);
  const [x, y] = centre(xyxy);
  return { x: x - side / 2, y: y - side / 2, side };
}
