// One photo under review: its edits, their undo history, and saving them.

import { call, get } from "./api.js";
import { area, between, centre, contains, iou } from "./geometry.js";

const SAME = 0.3; // IoU

export class Photo {
  static async open(id, onChange) {
    const [data, image] = await Promise.all([
      get(`photos/${id}`),
      call(`photos/${id}/image`).then(async (response) => createImageBitmap(await response.blob())),
    ]);
    return new Photo(id, data, image, onChange);
  }

  constructor(id, data, image, onChange) {
    Object.assign(this, data, { id, image, onChange, history: [], error: null, saving: null });
    this.savedEdits = this.edits;
    this.#findOffers();
  }

  get unsaved() {
    return this.edits !== this.savedEdits;
  }

  /** The size of a box added by a click. */
  get usualSide() {
    const sides = this.edits.boxes.map((box) => Math.sqrt(area(box.xyxy))).sort((a, b) => a - b);
    return sides[sides.length >> 1] ?? Math.max(this.width, this.height) / 100;
  }

  add(box) {
    const removed = this.edits.removed.filter((xyxy) => iou(xyxy, box.xyxy) <= SAME);
    this.change({ boxes: [...this.edits.boxes, { confidence: null, ...box, mine: true }], removed });
  }

  addAt([x, y], classId) {
    const half = this.usualSide / 2;
    const xyxy = between([x - half, y - half], [x + half, y + half], this);
    if (xyxy) this.add({ xyxy, class_id: classId });
  }

  remove(box) {
    const { boxes, removed } = this.edits;
    this.change({ boxes: boxes.filter((other) => other !== box), removed: [...removed, box.xyxy] });
  }

  resize(box, xyxy) {
    this.change({
      boxes: this.edits.boxes.map((other) => (other === box ? { ...box, xyxy, mine: true } : other)),
      removed: [...this.edits.removed, box.xyxy], // so that no later model brings the old one back
    });
  }

  reclassify(box, classId) {
    const changed = { ...box, class_id: classId, mine: true };
    this.change({ boxes: this.edits.boxes.map((other) => (other === box ? changed : other)) });
    return changed;
  }

  change(fields) {
    this.history.push(this.edits);
    this.#set({ ...this.edits, ...fields });
  }

  undo() {
    if (this.history.length) this.#set(this.history.pop());
  }

  /** Resolves once every edit so far is saved, or saving has failed. */
  save() {
    this.saving ??= this.#send().finally(() => {
      this.saving = null;
      this.onChange();
    });
    return this.saving;
  }

  async #send() {
    try {
      while (this.unsaved) {
        const { key, revision, edits } = this;
        const response = await call(`photos/${this.id}`, { key, revision, edits });
        this.revision = (await response.json()).revision;
        this.savedEdits = edits;
      }
      this.error = null;
    } catch (error) {
      this.error = error;
    }
  }

  #set(edits) {
    this.edits = edits;
    this.#findOffers();
    this.save();
    this.onChange();
  }

  /** The faint candidates that the user has not yet decided on. */
  #findOffers() {
    const { boxes, removed, regions, confirmed } = this.edits;
    const decided = [...boxes.filter((box) => box.mine).map((box) => box.xyxy), ...removed];
    this.offers = this.faint.filter(
      ({ xyxy }) =>
        !confirmed &&
        !regions.some((region) => contains(region, centre(xyxy))) &&
        !decided.some((other) => iou(other, xyxy) > SAME),
    );
  }
}
