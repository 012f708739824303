// Which part of the map is on the screen.

const MARGIN = 56;
const [MIN_ZOOM, MAX_ZOOM] = [0.5, 500];

export class Camera {
  width = 0;
  height = 0;

  constructor({ x, y }) {
    const ends = (axis) => [Math.min, Math.max].map((end) => axis.reduce((a, b) => end(a, b)));
    const [[left, right], [top, bottom]] = [ends(x), ends(y)];
    this.extent = { x: right - left || 1, y: bottom - top || 1 };
    this.middle = { x: (left + right) / 2, y: (top + bottom) / 2 };
    this.fit();
  }

  fit() {
    [this.zoom, this.centre] = [1, this.middle];
  }

  /** Pixels to a unit of the map. */
  get scale() {
    const room = (side) => Math.max(side - 2 * MARGIN, 0.8 * side, 1);
    return this.zoom * Math.min(room(this.width) / this.extent.x, room(this.height) / this.extent.y);
  }

  toScreen({ x, y }) {
    const { scale, centre, width, height } = this;
    return { x: (x - centre.x) * scale + width / 2, y: (y - centre.y) * scale + height / 2 };
  }

  toMap({ x, y }) {
    const { scale, centre, width, height } = this;
    return { x: (x - width / 2) / scale + centre.x, y: (y - height / 2) / scale + centre.y };
  }

  pan(right, down) {
    this.centre = this.toMap({ x: this.width / 2 - right, y: this.height / 2 - down });
  }

  /** Zoom so that what is under `pixel` stays there. */
  zoomBy(factor, pixel = { x: this.width / 2, y: this.height / 2 }) {
    const held = this.toMap(pixel);
    this.zoom = Math.min(Math.max(this.zoom * factor, MIN_ZOOM), MAX_ZOOM);
    const moved = this.toScreen(held);
    this.pan(pixel.x - moved.x, pixel.y - moved.y);
  }

  reveal(place) {
    const { x, y } = this.toScreen(place);
    if (x < 0 || y < 0 || x > this.width || y > this.height) this.centre = place;
  }
}
