// What the query was taken to mean, and the terms that each source was sent.

import { facts, h, select, table } from "../dom.js";
import { gloss } from "../gloss.js";
import { setting, toggled } from "../state.js";
import {
  conceptLink,
  count,
  isWords,
  languageName,
  number,
  schemeTag,
  termKey,
} from "../wording.js";

const FIRST_TERMS = 8; // of each scheme

const name = (term) =>
  isWords(term.scheme) ? term.label : [schemeTag(term.scheme), " ", conceptLink(term), gloss(term)];

/** The cross of one of the query's `own` concepts shares its id with the link that restores it. */
function chip(term, removable, own) {
  const remove = h(
    "a.cross",
    {
      href: toggled("remove", termKey(term)),
      id: own ? `term-${termKey(term)}` : null,
      "aria-label": `Search without ${term.label}`,
    },
    "×",
  );
  return h("li.chip", { title: term.trail?.text }, h("span", {}, name(term)), removable && remove);
}

function terms(all, removable, own) {
  const [first, rest] = [all.slice(0, FIRST_TERMS), all.slice(FIRST_TERMS)];
  const more = h("li", {}, h("button.plain", { onclick: unfold }, `${rest.length} more`));
  function unfold() {
    const chips = rest.map((term) => chip(term, removable, own));
    more.replaceWith(...chips);
    chips[0].querySelector("a")?.focus();
  }
  return h(
    "ul.chips",
    {},
    first.map((term) => chip(term, removable, own)),
    rest.length > 0 && more,
  );
}

function sent(source, removable) {
  const schemes = [...new Set(source.asked.map((term) => term.scheme))];
  return [
    schemes
      .sort((one, other) => isWords(one) - isWords(other))
      .map((scheme) =>
        terms(
          source.asked.filter((term) => term.scheme === scheme),
          removable,
        ),
      ),
    source.sent &&
      h("details", {}, h("summary", {}, "In its own syntax"), h("code", {}, source.sent)),
  ];
}

/** The sources in groups that were sent the same. */
function alike(sources) {
  const groups = new Map();
  for (const source of sources) {
    const what = [source.sent, ...source.asked.map(termKey)].join("\n");
    groups.set(what, [...(groups.get(what) ?? []), source]);
  }
  return [...groups.values()];
}

const removed = (term) =>
  h(
    "li.chip.removed",
    {},
    h("s", {}, name(term)),
    h(
      "a",
      {
        href: toggled("remove", termKey(term)),
        id: `term-${termKey(term)}`,
        "aria-label": `Restore ${term.label}`,
      },
      "Restore",
    ),
  );

function language(result, state, about) {
  const codes = about.schemes
    .filter((each) => isWords(each.name))
    .map((each) => each.name.slice(5));
  const given = state.get("lang");
  const options = {
    "": given ? "Detect" : `${languageName(result.language)} (detected)`,
    ...Object.fromEntries(
      [...codes, ...(given ? [given] : [])].map((code) => [code, languageName(code)]),
    ),
  };
  return select("language", "Query in", options, given, setting("lang"));
}

const operands = (all) =>
  all.length > 0 &&
  table(
    ["You wrote", "Met by", "Records"],
    all.map(({ operand, text, total }) => [operand, text, number(total)]),
  );

export function searchedAs(result, state, about) {
  const removable = !state.has("like");
  const distinct = new Set(result.sources.flatMap(({ asked }) => asked.map(termKey)));
  const line = (words, list) => h("div.meaning", {}, h("span.quiet", {}, words), list);
  return h(
    "div.asked",
    {},
    result.concepts.length > 0 && line("Taken to mean", terms(result.concepts, removable, true)),
    result.removed.length > 0 && line("Left out", h("ul.chips", {}, result.removed.map(removed))),
    removable && language(result, state, about),
    distinct.size + result.operands.length > 0 &&
      h(
        "details",
        { id: "asked" },
        h(
          "summary",
          { id: "searched-as" },
          "Searched as",
          distinct.size > 0 && h("span.quiet", {}, ` ${count(distinct.size, "term")}`),
        ),
        h(
          "div.panel",
          {},
          removable && operands(result.operands),
          facts(
            alike(result.sources).map((same) => [
              same.map((each) => each.name).join(", "),
              sent(same[0], removable),
            ]),
          ),
        ),
      ),
  );
}
