// What the page says when a search may not be the one that was meant, or a source is in trouble.

import { h } from "../dom.js";
import { refined } from "../state.js";
import { NARROWING, anew, cleared } from "./parameters.js";

const TROUBLES = {
  failed: "did not answer, so its records are missing",
  timeout: "was too slow, so its records are missing",
  partial: "answered only in part",
};

export const troubles = ({ sources, warnings }) => [
  sources
    .filter((each) => each.status !== "ok")
    .map(({ name, status, reason }) =>
      h("p.notice", {}, h("strong", {}, name), ` ${TROUBLES[status]}. `, h("small", {}, reason)),
    ),
  warnings.map((warning) => h("p.notice", {}, warning)),
];

export const hints = ({ suggestion }) =>
  suggestion &&
  h("p.hint", {}, "Did you mean ", h("a", { href: anew(suggestion) }, suggestion), "?");

/** For a search with no match. */
export function waysOut({ total, pool, outcome }, state) {
  if (total || outcome === "failed") return null;
  const widest = h("a", { href: refined(cleared(NARROWING)) }, "Search everywhere, with no filter");
  if (NARROWING.some((name) => state.has(name))) return h("p.advice", {}, widest);
  return (
    !pool &&
    h(
      "p.advice",
      {},
      "Try other words, or fewer conditions. “Searched as” shows how many records meet each.",
    )
  );
}
