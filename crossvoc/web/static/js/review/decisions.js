// All that reviewers have decided, the latest first.

import { get } from "../api.js";
import { h, present } from "../dom.js";
import { pageOf, recordHref, refined } from "../state.js";
import { RELATIONS, count, term } from "../wording.js";
import { verdictOf } from "./deciding.js";
import { undoButton } from "./rejecting.js";
import { signature } from "./reviewer.js";

const PAGE = 100;

function item(decision, review) {
  const { subject, source, target, relation, in_force: holds } = decision;
  const what = subject
    ? [h("a", { href: recordHref(decision) }, `${source} ${decision.id}`), ": ", term(subject)]
    : [term(source), " → ", term(target)];
  const as = relation && !decision.rejected && ` as ${RELATIONS[relation]}`;
  return h(
    "li.mapping",
    { "data-status": verdictOf(decision).toLowerCase() },
    h(
      "div",
      {},
      h("p", {}, what),
      h("p.outcome", {}, h("strong", {}, verdictOf(decision), as), signature(decision)),
      !holds && h("p.evidence", {}, "Not in force: a concept or the record is gone."),
    ),
    review && holds && !subject && h("div", {}, undoButton(decision)),
  );
}

export async function decisionsView(state, about) {
  const lists = await Promise.all([get("decisions"), get("subjects/decisions")]);
  const all = lists.flat().reverse();
  all.sort((one, other) => other.time.localeCompare(one.time));
  const page = pageOf(state);
  const listed = all.slice((page - 1) * PAGE, page * PAGE).map((each) => item(each, about.review));
  const link = (to, text) => h("a.button", { href: refined({ page: to }) }, text);
  const pages = present([
    page > 1 && link(page - 1, "Newer"),
    page * PAGE < all.length && link(page + 1, "Older"),
  ]);
  const content = h(
    "div.page.queue",
    {},
    h("h1", {}, "Decisions"),
    h(
      "p.quiet",
      {},
      `${count(lists[0].length, "mapping")} and ${count(lists[1].length, "subject")} of records have been decided.`,
    ),
    listed.length > 0 && h("ul.mappings", {}, listed),
    h("p.buttons", {}, pages),
  );
  return { title: "Decisions", content };
}
