// Calls to the local server. A failure throws an Error with a message for the user.

import { state } from "./state.js";

const OFFLINE = "rootknot review is not running. Start it again, and keep this tab open.";

async function call(path, body) {
  const headers = {
    "Content-Type": "application/json",
    ...(state.trial && { Trial: state.trial.token }),
  };
  let response;
  try {
    response = await fetch(`/api/${path}`, {
      headers,
      ...(body && { method: "PUT", body: JSON.stringify(body) }),
    });
  } catch {
    throw new Error(OFFLINE);
  }
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({ error: response.statusText }));
    throw Object.assign(new Error(error), { status: response.status });
  }
  return response;
}

export const ask = async (path, body) => (await call(path, body)).json();

export const picture = async (path) => (await call(path)).blob();
