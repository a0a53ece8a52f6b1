// Calls to the local server. A failure throws an Error with a message for the user.

export async function call(path, body) {
  const options = body && {
    method: "PUT",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(`/api/${path}`, options);
  } catch {
    throw new Error("rootknot review is no longer running.");
  }
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({ error: response.statusText }));
    throw Object.assign(new Error(error), { stale: [404, 409].includes(response.status) });
  }
  return response;
}

export const get = async (path) => (await call(path)).json();
