// The pointer and the keys on the map: pan, zoom, hover and lasso.

import { withKeys } from "./keys.js";

const KEY_PAN = 60;
/** A pointer that moves by fewer pixels has not moved. */
const SLOP = 4;
const REACH = { mouse: 12, touch: 24 };
export const ZOOM_STEP = 1.5;

/** `hover` gets the row that is pointed at, or null. What is lassoed is added to `panel`. */
export function followGestures(canvas, { wantsLasso, hover, panel }) {
  const { element, camera, points } = canvas;
  const pixelOf = (event) => ({ x: event.offsetX, y: event.offsetY });
  const rowAt = (event) =>
    points.nearest(camera.toMap(pixelOf(event)), (REACH[event.pointerType] ?? REACH.mouse) / camera.scale);
  let drag = null;

  element.onpointerdown = (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    const lasso = event.shiftKey || wantsLasso() ? [camera.toMap(pixelOf(event))] : null;
    drag = { last: pixelOf(event), row: rowAt(event), lasso, hasMoved: false };
    hover(drag.row);
  };
  element.onpointermove = (event) => {
    if (!drag) return hover(rowAt(event));
    const pixel = pixelOf(event);
    const [right, down] = [pixel.x - drag.last.x, pixel.y - drag.last.y];
    if ((drag.lasso || !drag.hasMoved) && Math.hypot(right, down) < SLOP) return;
    if (drag.lasso) drag.lasso.push(camera.toMap(pixel));
    else camera.pan(right, down);
    Object.assign(drag, { last: pixel, hasMoved: true });
    hover(null);
    canvas.update({ lasso: drag.lasso ?? [] });
  };
  element.onlostpointercapture = () => {
    if (drag?.lasso && drag.hasMoved) panel.add(points.within(drag.lasso));
    else if (drag?.lasso && drag.row !== null) panel.add([drag.row]);
    drag = null;
    canvas.update({ lasso: [] });
  };
  // A finger leaves as soon as it is lifted, and what it has tapped should stay on show.
  element.onpointerleave = (event) => event.pointerType === "touch" || hover(null);

  function zoom(event, factor) {
    event.preventDefault();
    camera.zoomBy(factor, pixelOf(event));
    hover(null);
    canvas.update();
  }
  element.ondblclick = (event) => zoom(event, 2 * ZOOM_STEP);
  // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
  element.onwheel = (event) => zoom(event, 2 ** (-event.deltaY / (event.ctrlKey ? 80 : 300)));

  const keys = {
    "+": () => camera.zoomBy(ZOOM_STEP),
    "=": () => camera.zoomBy(ZOOM_STEP),
    "-": () => camera.zoomBy(1 / ZOOM_STEP),
    0: () => camera.fit(),
    ArrowLeft: () => camera.pan(KEY_PAN, 0),
    ArrowRight: () => camera.pan(-KEY_PAN, 0),
    ArrowUp: () => camera.pan(0, KEY_PAN),
    ArrowDown: () => camera.pan(0, -KEY_PAN),
    Escape: () => panel.clear(),
  };
  withKeys(element, ({ key }) => {
    if (!(key in keys)) return false;
    keys[key]();
    hover(null);
    canvas.update();
    return true;
  });
}
