"""The steps that can follow any clustering in one click."""

from collections.abc import Iterator

from algorithms.clusterers.base import Clusterer
from algorithms.clusterers.meta.choosing import ChooseK, count_field
from algorithms.combined.add_cluster import AddCluster
from algorithms.core.messages import Message
from algorithms.data.ranges import format_range
from algorithms.runs.cluster import ClusterRequest
from algorithms.schemes.accepts import Offer
from algorithms.schemes.command_line import format_scheme, join_line, scheme_tokens

_MOST_CLUSTERS_DESCRIBED = 50
_MOST_ROWS_COMPARED = 10_000


def cluster_offers(request: ClusterRequest, clusters: int) -> Iterator[Offer]:
    scheme, data = request.scheme, request.data
    if scheme.name == "CompareClusterers":
        return
    adding = AddCluster(
        clusterer=scheme,
        ignored=format_range(request.left_out),
        from_zero=True,
        class_too=data.class_index is not None and data.class_index not in request.left_out,
    )
    yield Offer(Message("Add the cluster as a column"), format_scheme(adding, brief=True))
    if 1 < clusters <= _MOST_CLUSTERS_DESCRIBED and scheme.name != "DescribeClusters":
        yield Offer(Message("Describe by rules"), _wrapped("DescribeClusters", scheme))
    if count_field(scheme):
        yield Offer(Message("Choose k"), _wrapped(ChooseK.__name__, scheme))
    if 1 < clusters <= _MOST_CLUSTERS_DESCRIBED and len(data) <= _MOST_ROWS_COMPARED:
        yield Offer(Message("Compare schemes"), f"CompareClusterers -N {clusters}")


def _wrapped(outer: str, scheme: Clusterer) -> str:
    name, *options = scheme_tokens(scheme, brief=True)
    return join_line([outer, "-W", name, "--", *options])
