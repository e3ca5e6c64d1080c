// Words beside a code that has no label of its own.

import { get } from "./api.js";
import { h } from "./dom.js";
import { isWords, termKey } from "./wording.js";

const answers = new Map();

async function fill(element) {
  const { scheme, id } = element.dataset;
  const key = termKey({ scheme, id });
  if (!answers.has(key))
    answers.set(
      key,
      get("gloss", { scheme, id }).catch(() => null),
    );
  const { labels, stated } = (await answers.get(key)) ?? {};
  if (labels?.length) element.textContent = ` ${stated ? "≈" : "often with"} ${labels.join("; ")}`;
}

const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((each) => each.isIntersecting)) {
    watcher.unobserve(target);
    fill(target);
  }
});

/** It is filled when it comes into view. A term with a label gets none. */
export function gloss({ scheme, id, label, notation }) {
  if (isWords(scheme) || ![id, notation].includes(label) || !/\d/.test(label)) return null;
  const element = h("small.gloss", { "data-scheme": scheme, "data-id": id });
  watcher.observe(element);
  return element;
}
