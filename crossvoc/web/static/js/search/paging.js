// Links to the other pages of a ranking.

import { h } from "../dom.js";
import { refined } from "../state.js";

export const PAGE = 10;
const NEAR = 2; // pages on each side

export function paging(page, pages) {
  const link = (to, text, rel) =>
    h(
      "a",
      {
        href: refined({ page: to > 1 ? to : null }),
        id: `page-${rel ?? to}`,
        rel,
        "aria-current": !rel && to === page && "page",
      },
      text,
    );
  const near = Array.from({ length: 2 * NEAR + 1 }, (_, at) => page - NEAR + at);
  return (
    (pages > 1 || page > 1) &&
    h(
      "nav.paging",
      { "aria-label": "Result pages" },
      page > 1 && link(Math.min(page - 1, pages), "Previous", "prev"),
      page > NEAR + 1 && [link(1, "1"), page > NEAR + 2 && h("span", {}, "…")],
      near.filter((to) => to >= 1 && to <= pages).map((to) => link(to, String(to))),
      page < pages && link(page + 1, "Next", "next"),
    )
  );
}
