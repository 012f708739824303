// The map with its tools, legend and selection. It needs no server.

import { colourIntents } from "./colours.js";
import { button, fill, h, styled } from "./dom.js";
import { MapCanvas } from "./map-canvas.js";
import { followGestures, ZOOM_STEP } from "./map-gestures.js";
import { Points } from "./map-points.js";
import { SelectionPanel } from "./map-selection.js";

const HINT = "Scroll to zoom · drag to move · Shift and drag to add to the selection";

/** `extras` go at the top of the side panel. The other options are those of `SelectionPanel`. */
export function mapExplorer(columns, { extras, intents, accept } = {}) {
  const points = new Points(columns);
  colourIntents(points.names);
  const canvas = new MapCanvas(points);
  const { camera } = canvas;
  const tooltip = h("div.tooltip", { role: "tooltip", hidden: true });
  intents ??= () => ({ offered: points.names, trained: points.names });
  const panel = new SelectionPanel(canvas, { intents, accept });
  let hovered = null;

  function hover(row) {
    if (row === hovered) return;
    canvas.update({ hovered: (hovered = row) });
    tooltip.hidden = row === null;
    if (row === null) return;
    const { x, y } = camera.toScreen(points.placeOf(row));
    const away = (at, side) => (at > side / 2 ? "calc(-100% - 12px)" : "12px");
    const translate = `${away(x, camera.width)} ${away(y, camera.height)}`;
    styled(fill(tooltip, panel.describe(row)), { left: `${x}px`, top: `${y}px`, translate });
  }

  const moving = (move) => () => {
    move();
    canvas.update();
  };
  const wantsLasso = () => lasso.ariaPressed === "true";
  const lasso = button("Lasso", () => (lasso.ariaPressed = !wantsLasso()), { ariaPressed: false });
  const tools = h("div.toolbar",
    button("+", moving(() => camera.zoomBy(ZOOM_STEP)), { ariaLabel: "Zoom in" }),
    button("−", moving(() => camera.zoomBy(1 / ZOOM_STEP)), { ariaLabel: "Zoom out" }),
    button("Fit", moving(() => camera.fit())),
    lasso,
  );
  followGestures(canvas, { wantsLasso, hover, panel });

  const picture = h("div.picture", canvas.element, tools, h("p.hint.quiet", HINT), tooltip);
  return { element: h("div.map", picture, h("aside", extras, panel.element)), canvas, panel };
}
