import { changed } from "./state.js";

export const address = (route, parameters = {}) => `api/${route}?${changed("", parameters)}`;

const KEPT_FOR = 60_000; // milliseconds for which a browser may still read a download

export function unanswered() {
  throw new Error("The server does not answer.");
}

const send = (url, options) => fetch(url, options).catch(unanswered);

const failure = ({ status }, body) =>
  new Error(body?.detail ?? `The server answered with status ${status}.`, { cause: body });

const asJson = (body) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

async function call(url, options) {
  const response = await send(url, options);
  const body = await response.json().catch(() => {
    // Such as a proxy's page for logging in, or an answer that broke off.
    if (response.ok) throw new Error("The server’s answer could not be read.");
  });
  // When every source fails, the answer still says why each did.
  if (response.ok || body?.sources) return body;
  throw failure(response, body);
}

export const get = (route, parameters) => call(address(route, parameters));
export const post = (route, body) => call(`api/${route}`, asJson(body));

/** Saves the file with which the server answers. */
export async function download(route, body) {
  const response = await send(`api/${route}`, asJson(body));
  if (!response.ok) throw failure(response, await response.json().catch(() => null));
  const link = document.createElement("a");
  link.download = /filename="(.*)"/.exec(response.headers.get("Content-Disposition"))[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_FOR);
}
