// One page of a search.

import { get } from "../api.js";
import { h } from "../dom.js";
import { marksOf } from "../marks.js";
import { pageOf } from "../state.js";
import { tray } from "../ticks.js";
import { count } from "../wording.js";
import { searchedAs } from "./asked.js";
import { chips, sidebar } from "./facets.js";
import { hints, troubles, waysOut } from "./hints.js";
import { hit } from "./hit.js";
import { PAGE, paging } from "./paging.js";
import { normalised, parameters } from "./parameters.js";
import { cutOf, probabilityControl } from "./probability.js";
import { toolbar, total } from "./toolbar.js";

// A match that was judged not relevant scores about 0, and any other about 1 or more.
const DEMOTED = 0.5;

/** The matches, and after a heading the related records. A judgement can move a hit across. */
function lists(result, context) {
  const end = result.hits.findLastIndex((each) => each.match && each.score > DEMOTED) + 1;
  const border = result.hits.some((each) => !each.match) ? end : result.hits.length;
  const [matches, related] = [result.hits.slice(0, border), result.hits.slice(border)];
  const list = (hits) =>
    hits.length > 0 &&
    h(
      "ol.hits",
      { start: hits[0].rank },
      hits.map((each) => hit(each, context)),
    );
  const ended = result.total > 0 && result.offset <= result.total;
  return [
    list(matches),
    related.length > 0 &&
      h(
        "div.border",
        {},
        h("h2", {}, ended ? "The matches end here. Related records follow" : "Related records"),
        h(
          "p",
          {},
          `${count(result.pool - result.total, "record")} near your topic that may lack some of your words. They are not counted, sorted or exported with the matches.`,
        ),
      ),
    list(related),
  ];
}

export async function resultsView(given, about) {
  const state = normalised(given);
  const page = { limit: PAGE, offset: (pageOf(state) - 1) * PAGE, explain: true, facets: true };
  const [result, marks] = await Promise.all([
    get(state.has("like") ? "like" : "search", { ...parameters(state), ...page }),
    marksOf(state, about),
  ]);
  const context = { review: about.review, cut: cutOf(state), language: result.language, marks };
  const content = h(
    "div.results",
    {},
    h(
      "div.scope",
      {},
      troubles(result),
      hints(result),
      searchedAs(result, state, about),
      await probabilityControl(result, state, about),
    ),
    sidebar(result, state, about),
    h(
      "div.ranking",
      {},
      toolbar(result, state),
      chips(result, state),
      marks?.list,
      waysOut(result, state),
      lists(result, context),
      paging(pageOf(state), Math.ceil(result.pool / PAGE)),
      tray(),
    ),
  );
  return { title: result.query, content, spoken: total(result, state) };
}
