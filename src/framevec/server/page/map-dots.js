// Paints the points straight into pixels, which is many times faster than a canvas path for each.

import { colourOf } from "./colours.js";

/** Any smaller, and a ring could not be told from a dot. */
const MIN_RADIUS = 2.8;
const MAX_RADIUS = 5;
const RING_WIDTH = 1.1;
const FAINT = 0.14;

export class Dots {
  #image = null;

  constructor(points) {
    this.points = points;
    this.colours = new Uint32Array(points.count);
    for (const { intent, rows } of points.groups) {
      const colour = packed(colourOf(intent));
      for (const row of rows) this.colours[row] = colour;
    }
    [this.columns, this.lines] = [new Int32Array(points.count), new Int32Array(points.count)];
  }

  /** Fill the canvas. With `chosen`, a flag for each row, the other rows are faint. */
  paint(context, camera, background, chosen) {
    const { width, height } = context.canvas;
    if (this.#image?.width !== width || this.#image.height !== height) {
      this.#image = context.createImageData(width, height);
    }
    const paper = packed(background);
    const pixels = new Uint32Array(this.#image.data.buffer).fill(paper);
    const density = width / camera.width;
    const visible = this.#project(camera, density, width, height);
    const spacing = Math.sqrt((camera.width * camera.height) / visible.length);
    const radius = Math.min(Math.max(spacing / 7, MIN_RADIUS), MAX_RADIUS) * density;
    const hole = radius - RING_WIDTH * density;
    const inside = stamp(hole, 0, 1, width);
    for (const isFaint of chosen ? [true, false] : [false]) {
      const opacity = isFaint ? FAINT : 0.9;
      const [disc, ring] = [stamp(radius, 0, opacity, width), stamp(radius, hole, opacity, width)];
      const rows = chosen ? visible.filter((row) => Boolean(chosen[row]) !== isFaint) : visible;
      for (const row of this.#thinned(rows, hole, width, height)) {
        const at = this.lines[row] * width + this.columns[row];
        // A ring covers those under it, or a crowd of them would look like dots.
        if (this.points.isLog(row)) press(pixels, at, inside, paper);
        press(pixels, at, this.points.isLog(row) ? ring : disc, this.colours[row]);
      }
    }
    context.putImageData(this.#image, 0, 0);
  }

  /** One log line for each square of this side, which bounds the pixels to paint, and all examples. */
  #thinned(rows, side, width, height) {
    const across = Math.ceil(width / side);
    const taken = new Uint8Array(across * Math.ceil(height / side));
    return rows.filter((row) => {
      const square = Math.floor(this.lines[row] / side) * across + Math.floor(this.columns[row] / side);
      const isFirst = !taken[square];
      taken[square] = 1;
      return isFirst || !this.points.isLog(row);
    });
  }

  /** The rows in view, log lines first so that examples lie on top. */
  #project(camera, density, width, height) {
    const { x, y, count } = this.points;
    const [origin, scale] = [camera.toScreen({ x: 0, y: 0 }), camera.scale];
    const edge = Math.ceil(MAX_RADIUS * density) + 1;
    const visible = [];
    for (let row = count - 1; row >= 0; row--) {
      const column = (this.columns[row] = (origin.x + x[row] * scale) * density);
      const line = (this.lines[row] = (origin.y + y[row] * scale) * density);
      if (column > edge && line > edge && column < width - edge && line < height - edge) {
        visible.push(row);
      }
    }
    return visible;
  }
}

/** A dot's pixels: pairs of an offset from its centre and an opacity out of 256. */
function stamp(radius, hole, opacity, width) {
  const covered = (distance, edge) => Math.min(Math.max(edge + 0.5 - distance, 0), 1);
  const reach = Math.ceil(radius);
  const pairs = [];
  for (let down = -reach; down <= reach; down++) {
    for (let right = -reach; right <= reach; right++) {
      const distance = Math.hypot(right, down);
      const share = covered(distance, radius) - (hole && covered(distance, hole));
      if (share > 0) pairs.push(down * width + right, 256 * opacity * share);
    }
  }
  return Int32Array.from(pairs);
}

function press(pixels, centre, pairs, colour) {
  // Red and blue lie far enough apart in a pixel to be blended in one multiplication.
  const [redBlue, green] = [colour & 0xff00ff, colour & 0xff00];
  for (let pair = 0; pair < pairs.length; pair += 2) {
    const at = centre + pairs[pair];
    const share = pairs[pair + 1];
    const under = pixels[at];
    pixels[at] =
      0xff000000 |
      (((Math.imul(redBlue, share) + Math.imul(under & 0xff00ff, 256 - share)) >>> 8) & 0xff00ff) |
      (((green * share + (under & 0xff00) * (256 - share)) >>> 8) & 0xff00);
  }
}

const swatch = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** Any CSS colour as a pixel. */
function packed(colour) {
  swatch.fillStyle = colour;
  swatch.fillRect(0, 0, 1, 1);
  return new Uint32Array(swatch.getImageData(0, 0, 1, 1).data.buffer)[0];
}
