"""Schemes that a query cannot reach from the others, and what would connect them."""

from collections.abc import Sequence

import networkx as nx

from crossvoc.core_vectors.term_vector import Scheme, language_of
from crossvoc.federation.build_reports import Unconnected
from crossvoc.thesauri.thesaurus import Thesauri


def unconnected(
    graph: "nx.DiGraph[Scheme]", used: Sequence[Scheme], usual: Scheme, thesauri: Thesauri
) -> list[Unconnected]:
    """The schemes outside the largest group of `used` ones that mappings join.

    Of equal groups, the one with the `usual` scheme of queries is taken as the main one.
    """
    schemes = list(dict.fromkeys([*used, *thesauri]))
    joined: nx.Graph[Scheme] = nx.Graph()
    joined.add_edges_from(graph.edges)
    joined.add_nodes_from(schemes)
    groups = [nx.node_connected_component(joined, scheme) for scheme in schemes]
    main = max(groups, key=lambda g: (len(g.intersection(used)), usual in g), default=set())
    others = ", ".join(scheme for scheme in schemes if scheme in main)
    return [
        Unconnected(scheme=scheme, remedy=_remedy(scheme, others, scheme in used, thesauri))
        for scheme in schemes
        if scheme not in main
    ]


def _remedy(scheme: Scheme, others: str, used: bool, thesauri: Thesauri) -> str:
    if language := language_of(scheme):
        return (
            f"Nothing connects {scheme} with {others}, so its records are found only by their own "
            f'words. Add a corpus of aligned texts, or a thesaurus with labels in "{language}" too.'
        )
    if not used and not len(thesauri[scheme]):
        return (
            f"No record or concordance has a code of {scheme}. Name the column of its codes "
            f'"{scheme}", or give [thesauri.{scheme}] a path.'
        )
    return (
        f"Nothing connects {scheme} with {others}. Add a concordance, a thesaurus file with "
        f"labels, or a corpus of records that carry {scheme} beside a title or another scheme."
    )
