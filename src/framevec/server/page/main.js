// Starts the page, shows the view that the URL names, and keeps it up with the server.

import { apiView } from "./api.js";
import { colourIntents } from "./colours.js";
import { counted, fault, fill } from "./dom.js";
import { mapView } from "./map.js";
import { reviewView } from "./review.js";
import { searchView } from "./search.js";
import { ask } from "./server.js";
import { tryView } from "./try.js";

const POLL_MILLISECONDS = 2000;

const makers = { try: tryView, search: searchView, map: mapView, review: reviewView, api: apiView };
const views = {};
/**
 * What the views share: the model's description, the latest query, which the map shows, and the
 * server's revision, which changes with its model or index and when it restarts.
 */
const shared = { model: null, query: null, revision: null };
const [main, outage] = [document.querySelector("main"), document.getElementById("outage")];
let current = null;

async function describeModel() {
  const model = (shared.model = await ask("v1/model"));
  colourIntents(model.intents.map((intent) => intent.name));
  const sizes = [
    counted(model.examples, "example"),
    counted(model.intents.length, "intent"),
    counted(model.slots.length, "slot"),
  ];
  fill(document.getElementById("summary"), [model.name, ...sizes].join(" · "));
}

function show() {
  if (!shared.model) return;
  const name = Object.keys(makers).find((each) => location.hash === `#${each}`) ?? "try";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  current = views[name] ??= makers[name](shared);
  fill(main, current.element);
  current.enter();
}

/** Bring the view up to date if the server has changed, or is back after an outage. */
async function check() {
  try {
    const { revision } = await ask("ui/revision");
    if (revision === shared.revision && !outage.hasChildNodes()) return;
    await describeModel();
    shared.revision = revision;
    fill(outage);
    if (current) current.update();
    else show();
  } catch (error) {
    fill(outage, fault(error));
  }
}

addEventListener("hashchange", () => {
  show();
  check();
});
// Whoever comes back from a terminal may have changed the model or the decisions there.
addEventListener("focus", () => check().then(() => current === views.review && current.update()));

async function poll() {
  if (!document.hidden || !current) await check();
  setTimeout(poll, POLL_MILLISECONDS);
}
poll();
