// How schemes, terms, layers and numbers are written.

import { h } from "./dom.js";
import { conceptHref } from "./state.js";

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

export const RELATIONS = {
  exact: "exact match",
  close: "close match",
  broad: "broader",
  narrow: "narrower",
  related: "related",
};

export function languageName(code) {
  try {
    return LANGUAGES.of(code);
  } catch {
    return code;
  }
}

export const isWords = (scheme) => scheme.startsWith("text:");
export const schemeName = (scheme) =>
  isWords(scheme) ? `${languageName(scheme.slice(5))} words` : scheme.toUpperCase();
export const layerName = (layer) => (layer ? `Layer ${layer}` : "Nucleus");
export const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: 12 });
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const matches = (n) => `${number(n)} ${n === 1 ? "match" : "matches"}`;
/** Rounded down, so that nothing inferred reads as certain, or as above a cut that it is below. */
export const percent = (share) => `${Math.floor(100 * share + 1e-4)}%`;
export const termName = ({ notation, label }) =>
  notation && notation !== label ? `${notation} ${label}` : label;

/** As the API's `remove` takes it. */
export const termKey = ({ scheme, id }) => `${scheme} ${id}`;

/** The query for all that is about a concept. */
export const heading = ({ scheme, id, notation }) => `${scheme}:"${notation || id}"`;

export const schemeTag = (scheme) => h("span.scheme", {}, scheme.replace("text:", ""));

export const conceptLink = (concept) => h("a", { href: conceptHref(concept) }, termName(concept));

/** A word in quotes, or a concept with its scheme and a link to its page. */
export const term = (each) =>
  h(
    "span.term",
    {},
    isWords(each.scheme)
      ? h("q", {}, each.label)
      : [schemeTag(each.scheme), " ", conceptLink(each)],
  );

/** A bar for a value from 0 to 1. */
export function bar(value) {
  const filled = h("span");
  filled.style.width = `${100 * value}%`;
  return h("span.measure", {}, h("span.bar", {}, filled), value.toFixed(2));
}
