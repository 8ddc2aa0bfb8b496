export class ServerUnreachableError extends Error {}

/** Posts an object or FormData to an action. Resolves to the JSON reply, or to a Blob for a file. */
export async function callServer(action, request = {}) {
  const content =
    request instanceof FormData
      ? { body: request }
      : { body: JSON.stringify(request), headers: { "Content-Type": "application/json" } };
  let response, body;
  try {
    response = await fetch(action, { method: "POST", credentials: "omit", ...content });
    const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
    body = await (!response.ok ? response.text() : isJson ? response.json() : response.blob());
  } catch {
    throw new ServerUnreachableError("The server has stopped. Run ‘inklogic pad’ again.");
  }
  if (!response.ok) throw new Error(body);
  return body;
}
