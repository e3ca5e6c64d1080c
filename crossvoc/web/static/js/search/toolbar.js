// Above the hits: the total, the order, and the export of all matches.

import { address } from "../api.js";
import { h, menu, select } from "../dom.js";
import { FORMATS } from "../export.js";
import { changed, recordHref, setting } from "../state.js";
import { tickAll } from "../ticks.js";
import { count, matches, number } from "../wording.js";
import { parameters } from "./parameters.js";

const ORDERS = { "": "Relevance", newest: "Newest first", oldest: "Oldest first", title: "Title" };

/** A source that is down, or that cannot count, may have more. */
const isOpenEnded = ({ sources }) =>
  sources.some((each) => each.status !== "ok" || each.total === null);

export function total(result, state) {
  if (result.outcome === "failed") return "No source answered";
  if (state.has("like")) return result.total ? "Records" : "No records";
  if (!result.total) return "No matches";
  return (isOpenEnded(result) ? "At least " : "") + matches(result.total);
}

function shown({ hits, offset, total, pool }) {
  if (!hits.length) return pool > 0 && `The list ends after ${count(pool, "record")}`;
  const [first, last] = [offset + 1, Math.min(offset + hits.length, total)];
  return total > hits.length && first <= last && `${number(first)}–${number(last)} shown`;
}

function exporting(result, state) {
  const file = ([format, name]) =>
    h(
      "a",
      { href: address("search", { ...parameters(state), all: true, format }), download: true },
      name,
    );
  return menu(
    "export",
    "Export",
    h(
      "p",
      {},
      result.exhaustive
        ? `All ${matches(result.total)}, as`
        : "The matches, as far as the servers send them, as",
    ),
    Object.entries(FORMATS).map(file),
    h("p", {}, "To follow new matches"),
    h("a", { href: `feed?${changed("", parameters(state))}` }, "Feed"),
  );
}

export function toolbar(result, state) {
  const model = state.has("like") && recordHref({ source: state.get("in"), id: state.get("like") });
  return h(
    "div.toolbar",
    {},
    result.hits.length > 0 && tickAll(result.hits),
    h(
      "div.summary",
      {},
      h("h1", {}, total(result, state), model && [" like ", h("a", { href: model }, result.query)]),
      h("span.quiet", {}, shown(result)),
    ),
    result.total > 0 &&
      !model &&
      h(
        "div.buttons",
        {},
        select("sort", "Sort", ORDERS, state.get("sort"), setting("sort")),
        exporting(result, state),
      ),
  );
}
