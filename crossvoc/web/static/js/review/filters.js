// What narrows a queue, and its downloads.

import { address } from "../api.js";
import { h, menu, select } from "../dom.js";
import { go, href, refined, setting } from "../state.js";
import { isWords, schemeName, termName } from "../wording.js";

const MOST_PARTS = 4;
const parts = Array.from({ length: MOST_PARTS - 1 }, (_, at) => at + 2).flatMap((of) =>
  Array.from({ length: of }, (_, at) => [`${at + 1}/${of}`, `part ${at + 1} of ${of}`]),
);
const CHOICES = {
  status: ["Show", { "": "open", accepted: "accepted", rejected: "rejected", all: "all" }],
  basis: ["Origin", { "": "any", learned: "learned", curated: "curated" }],
  min_affected: [
    "Affecting",
    { "": "any number", 1: "1 or more", 10: "10 or more", 100: "100 or more" },
  ],
  part: ["My share", { "": "everything", ...Object.fromEntries(parts) }],
};
const PARAMETERS = ["from", "to", "text", "below", "concepts", ...Object.keys(CHOICES)];

export const queueHref = (from, to, more) => href({ view: "queue", from, to, ...more });
export const thesauri = (about) =>
  about.schemes.map((each) => each.name).filter((name) => !isWords(name));

/** Those of the page's parameters that the server takes. */
export const asked = (state) =>
  Object.fromEntries(PARAMETERS.map((name) => [name, state.get(name) || null]));

export function filters(state, about, top) {
  const [from, to] = [state.get("from"), state.get("to")];
  const names = Object.fromEntries(thesauri(about).map((name) => [name, schemeName(name)]));
  const turn = (source, target) =>
    go(refined({ from: source, to: target, ...(source !== from && { below: null, text: null }) }));
  const text = h("input", {
    id: "queue-text",
    type: "search",
    value: state.get("text"),
    placeholder: `Label or notation in ${schemeName(from)}`,
    "aria-label": `Label or notation in ${schemeName(from)}`,
  });
  function onsubmit(event) {
    event.preventDefault();
    setting("text")(text.value.trim());
  }
  return h(
    "form.buttons.settings.queue-filters",
    { onsubmit, "aria-label": "Filters" },
    select("queue-from", "From", names, from, (name) => turn(name, name === to ? from : to)),
    select("queue-to", "To", names, to, (name) => turn(name === from ? to : from, name)),
    Object.entries(CHOICES).map(([name, [label, options]]) =>
      select(`queue-${name}`, label, options, state.get(name), setting(name)),
    ),
    h("span.buttons", {}, text, h("button.small", { id: "queue-filter" }, "Filter")),
    top &&
      h(
        "span.chip.chosen",
        {},
        `Below ${termName(top)}`,
        h("a.cross", { href: refined({ below: null }), "aria-label": "Remove this filter" }, "×"),
      ),
  );
}

export function downloads(state) {
  const links = (status, what) => [
    h("p", {}, what),
    ["SSSOM", "JSKOS"].map((name) => {
      const file = address("queue/export", { ...asked(state), status, format: name.toLowerCase() });
      return h("a", { href: file, download: true, "aria-label": `${what} as ${name}` }, name);
    }),
  ];
  return menu("download", "Download", links("decided", "The decided"), links("all", "All of them"));
}
