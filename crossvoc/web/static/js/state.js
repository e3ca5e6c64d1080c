// The URL holds the state. Whatever changes it fires "navigate".

export const current = () => new URLSearchParams(location.search);

/** The parameters with some replaced. A list repeats its name, and null removes it. */
export function changed(parameters, changes) {
  const result = new URLSearchParams(parameters);
  for (const [name, values] of Object.entries(changes)) {
    result.delete(name);
    for (const value of [values ?? []].flat()) result.append(name, value);
  }
  return result;
}

export const href = (state) => `?${changed("", state)}`;

/** This view with something changed, from its first page. */
export const refined = (changes) => `?${changed(current(), { page: null, ...changes })}`;

/** This view with one value of a repeatable parameter switched on or off. */
export function toggled(name, value) {
  const values = current().getAll(name);
  const others = values.filter((each) => each !== value);
  return refined({ [name]: others.length < values.length ? others : [...values, value] });
}

export const pageOf = (state) => Math.max(1, Number.parseInt(state.get("page"), 10) || 1);

/** The address's `source:id` or `facet:value` as its two parts. The second may have colons. */
export const halves = (text) => text.split(/:(.*)/s);

/** For a list that sets one parameter of this view. The empty value removes it. */
export const setting = (name) => (value) => go(refined({ [name]: value || null }));

export const isSearch = (state) =>
  !state.has("view") && Boolean(state.get("q")?.trim() || state.get("like"));

/** The search that is shown, or the one from which the user came to a record, form or chart. */
export const lastSearch = (state = current()) =>
  state.has("view") ? new URLSearchParams(state.get("search") ?? "") : state;

/** The address of a view that keeps the search. */
export const within = (state) => href({ ...state, search: String(lastSearch()) || null });

export const conceptHref = ({ scheme, id }) => href({ view: "concept", scheme, id });
export const recordHref = ({ source, id }) => within({ view: "record", source, id });

/** A record's page is loaded anew, since Zotero reads a document's tags only once. */
export function go(address) {
  dispatchEvent(new Event("leave"));
  const views = [current(), new URLSearchParams(address)].map((state) => state.get("view"));
  if (views.includes("record")) return location.assign(address);
  if (address !== `?${current()}`) history.pushState(null, "", address);
  return dispatchEvent(new Event("navigate"));
}

export const refresh = () => dispatchEvent(new Event("refresh"));
