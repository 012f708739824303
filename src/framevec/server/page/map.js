// Map: fetches the points of what is being served, puts queries among them, and labels selections.

import { decide, lastStep, loadOverview, namesFor, overview, summaryOf, undo } from "./decisions.js";
import { button, fault, fill, formatted, h, singleClick, textInput } from "./dom.js";
import { mapExplorer } from "./map-explorer.js";
import { ask, refresher } from "./server.js";

const POLL_MILLISECONDS = 400;

export function mapView(shared) {
  const element = h("div.whole");
  const input = textInput("Query", "Put a text on the map");
  const [note, status] = [h("div"), h("div.status")];
  let [drawn, explorer, isLoading] = [null, null, false];

  const locate = refresher(note, async () => {
    const { query } = shared;
    explorer.canvas.update({ queries: [] });
    const place = query && (await ask(`ui/map/${drawn.revision}`, query).catch(reloadIfStale));
    if (!place) return;
    explorer.canvas.camera.reveal(place);
    explorer.canvas.update({ queries: [{ ...place, label: query.text ?? query.frame }] });
  });
  input.oninput = () => {
    shared.query = input.value.trim() ? { text: input.value } : null;
    locate();
  };

  function reloadIfStale(error) {
    if (error.status !== 409) throw error;
    load();
  }

  async function accept(rows, intent, keepsSlots) {
    const { revision, max_selection: most } = drawn;
    if (rows.length > most) throw new Error(`Accept at most ${formatted(most)} texts at once.`);
    const body = { rows, intent, keeps_slots: keepsSlots };
    const describe = (records) => ({ summary: summaryOf(records, rows.length, intent) });
    const { step } = await decide(`ui/map/${revision}/label`, body, describe);
    const { panel } = explorer;
    const undone = () => {
      fill(status, h("span", { role: "status" }, `Undone: ${step.summary}`));
      if (panel === explorer.panel) panel.add(rows);
    };
    const undoing = singleClick(() => undo().then(undone, (error) => fill(status, fault(error))));
    panel.clear();
    fill(status,
      h("span", { role: "status" }, step.summary),
      lastStep() === step && button("Undo", undoing),
      h("p.quiet", "To apply it: ", h("code", overview.command)),
    );
  }

  /** An earlier map stays on show, with its selection, until the new one is ready. */
  async function load() {
    if (isLoading) return;
    isLoading = true;
    try {
      let answer;
      while ((answer = await ask("ui/map")).stage) {
        const stage = explorer ? `Redrawing. ${answer.stage}` : answer.stage;
        fill(explorer ? note : element, h("label.waiting", stage, h("progress", { value: answer.share })));
        await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      }
      const [earlier, wasTyping] = [explorer, document.activeElement === input];
      const intents = () => namesFor(shared.model).intents;
      [drawn, explorer] = [answer, mapExplorer(answer, { extras: [input, note, status], intents, accept })];
      if (earlier) explorer.panel.inherit(earlier.panel);
      fill(element, explorer.element);
      if (wasTyping) input.focus();
      locate();
    } catch (error) {
      fill(explorer ? note : element, fault(error));
    }
    isLoading = false;
  }

  function enter() {
    input.value = shared.query?.text ?? shared.query?.frame ?? "";
    fill(status);
    update();
  }

  async function update() {
    status.querySelector(".fault")?.remove();
    await loadOverview().catch((error) => fill(status, fault(error)));
    if (drawn?.revision === shared.revision) locate();
    else load();
  }

  return { element, enter, update };
}
