// Search: the examples, or the indexed log lines, nearest to a text or a frame.

import { completing } from "./completion.js";
import { h, switcher, textInput } from "./dom.js";
import { ask, refresher } from "./server.js";
import { hitList } from "./utterance.js";

const HITS = 50;
const PLACEHOLDERS = { text: "Find examples like this text", frame: "intent(slot=value, slot)" };
const HEADINGS = { examples: "Nearest examples", logs: "Nearest log lines" };
const HINTS = {
  text: "Examples are found by meaning, not by spelling. To ask by intent and slots, choose Frame.",
  frame: "Values may be left out, and so may the intent: start with “(”. Tab completes a name.",
};

export function searchView(shared) {
  const input = textInput("Query", PLACEHOLDERS.text);
  const result = h("div.result");
  const typed = { text: "", frame: "" };
  let mode = "text";
  let among = "examples";

  const refresh = refresher(result, async () => {
    const value = input.value.trim();
    shared.query = null;
    if (!value) return h("p.quiet", HINTS[mode]);
    const query = { [mode]: mode === "frame" ? closed(value) : value };
    try {
      const { hits } = await ask("v1/search", { ...query, k: HITS, in: among });
      shared.query = query;
      return [h("h2", HEADINGS[among], h("a", { href: "#map" }, "On the map")), hitList(hits)];
    } catch (error) {
      // Half of a name is no fault while its completions are on offer.
      if (error.status === 400 && input.ariaExpanded === "true") return h("p.quiet", HINTS.frame);
      throw error;
    }
  });
  input.oninput = refresh;

  const modes = switcher(["Text", "Frame"], (index) => {
    typed[mode] = input.value;
    mode = Object.keys(typed)[index];
    Object.assign(input, { value: typed[mode], placeholder: PLACEHOLDERS[mode] }).focus();
    input.dispatchEvent(new Event("input"));
  });
  const places = switcher(["Examples", "Logs"], (index) => {
    among = Object.keys(HEADINGS)[index];
    enter();
  });
  const box = completing(input, (before, after) => mode === "frame" && namesAt(before, after, shared.model));

  function enter() {
    input.focus();
    update();
  }

  function update() {
    places.hidden = !shared.model.has_index;
    refresh();
  }

  return { element: h("div.view", h("div.prompt", modes, box, places), result), enter, update };
}

/** A frame sentence that is still being typed, ended so that it can be read. */
function closed(sentence) {
  const isOpen = sentence.includes("(") && !sentence.endsWith(")");
  return isOpen ? `${sentence.replace(/[\s,=]+$/, "")})` : sentence;
}

/** The names that may replace the one around the caret. An intent brings its "(" with it. */
function namesAt(before, after, model) {
  const spelled = (names) => names.map((name) => name.spelled);
  const endAt = (rest) => before.length + after.match(rest)[0].length;
  const unquoted = before.replace(/"(?:[^"\\]|\\.)*"?/g, (quoted) => "_".repeat(quoted.length));
  if (!unquoted.includes("(")) {
    return { names: spelled(model.intents), start: 0, end: endAt(/^[^(]*\(?/), ending: "(" };
  }
  const name = unquoted.match(/[(,]\s*([^(),=]*)$/)?.[1];
  if (name === undefined) return null;
  return { names: spelled(model.slots), start: before.length - name.length, end: endAt(/^[^(),=]*/) };
}
