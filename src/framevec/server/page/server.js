// Calls to the server, with its token if it has one.

import { fault, fill, h } from "./dom.js";

const TIMEOUT_MILLISECONDS = 20_000;
const PATIENCE_MILLISECONDS = 500;

let signingIn = null;

/** The answer as it comes. If it asks for the token, so is the user, and the call is repeated. */
export async function send(path, body) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), TIMEOUT_MILLISECONDS);
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body, signal: waiting.signal })
    .catch(() => Promise.reject(new Error("The server does not answer. Is it still running?")))
    .finally(() => clearTimeout(timer));
  if (response.status !== 401) return response;
  await (signingIn ??= signIn(token !== null).finally(() => (signingIn = null)));
  return send(path, body);
}

export async function ask(path, question) {
  const response = await send(path, question && JSON.stringify(question));
  const { ok, status, statusText } = response;
  const answer = await response.json().catch(() => null);
  if (ok && answer) return answer;
  const isOurs = answer?.status === "failure";
  const reply = `${status} ${statusText}`.trim();
  const message = isOurs ? answer.message : `The server does not answer: a proxy replied instead (${reply}).`;
  throw Object.assign(new Error(message), { status });
}

/**
 * A function that refills `element` from `render`, one call at a time, ending on the latest.
 * An old answer stays only for as long as it takes to avoid a flicker.
 */
export function refresher(element, render) {
  let isRunning = false;
  let isOutdated = false;
  const showWaiting = () => fill(element, h("p.quiet", "Waiting for the server…"));
  return async () => {
    isOutdated = true;
    if (isRunning) return;
    isRunning = true;
    while (isOutdated) {
      isOutdated = false;
      const timer = setTimeout(showWaiting, PATIENCE_MILLISECONDS);
      fill(element, await render().catch(fault));
      clearTimeout(timer);
    }
    isRunning = false;
  };
}

function signIn(wasWrong) {
  const dialog = document.getElementById("sign-in");
  const input = dialog.querySelector("input");
  input.value = "";
  fill(dialog.querySelector(".fault"), wasWrong && "That was not the token.");
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      // A header can hold nothing else, and neither can a token.
      sessionStorage.setItem("token", input.value.trim().replace(/[^ -~]/g, "?"));
      resolve();
    };
  });
}
