"""Networks in XML BIF files: taking their arcs, and comparing a learnt network with one."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple
from xml.etree import ElementTree

import numpy as np

from algorithms.classifiers.bayes.bayes_net.scores import Counter
from algorithms.classifiers.bayes.bayes_net.searches import Network, StructureSearch, depths
from algorithms.core import files
from algorithms.core.arrays import Floats
from algorithms.core.formats import shortest
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data import limits
from algorithms.data.dataset import Dataset
from algorithms.data.decoding import text_of
from algorithms.schemes.options import Option, Role

_MAX_BYTES = 50_000_000
_MAX_STATES = 1_000_000  # of all the nodes together, which the divergence adds over


class SavedNetwork(NamedTuple):
    """By the nodes of a table. Labels are matched by their order."""

    parents: Network
    tables: list[Floats]

    @classmethod
    def read(cls, path: str, data: Dataset) -> "SavedNetwork":
        name = Path(path).name
        content = files.read_at_most(path, _MAX_BYTES + 1)
        limits.check_bytes(len(content), _MAX_BYTES)
        parents, tables = dict[int, tuple[int, ...]](), dict[int, Floats]()
        try:
            for part in ElementTree.fromstring(text_of(content, name).lstrip()).iter("DEFINITION"):
                node = data.index_of(part.findtext("FOR", "").strip())
                given = (data.index_of((each.text or "").strip()) for each in part.iter("GIVEN"))
                parents[node] = tuple(dict.fromkeys(given))
                tables[node] = np.array(part.findtext("TABLE", "").split(), dtype=np.float64)
            nodes = range(len(data.names))
            found = cls([parents[node] for node in nodes], [tables[node] for node in nodes])
            depths(found.parents)
        except (ElementTree.ParseError, KeyError, ValueError) as error:
            raise PukekoError(
                Message(
                    "{name} is not an XML BIF network with a node for each attribute and no cycle.",
                    name=name,
                )
            ) from error
        return found


@dataclass(frozen=True, kw_only=True)
class FromFile(StructureSearch):
    """A structure that the user gives."""

    summary = N_("No search: take the arcs from an XML BIF file.")

    file: Annotated[
        str, Option("-B", "BIFFile", N_("The network’s file"), role=Role.FILE, common=True)
    ] = ""

    def network(self, data: Dataset) -> Network:
        if not self.file:
            raise PukekoError(Message("FromFile needs the network’s file (-B)."))
        return SavedNetwork.read(self.file, data).parents


def comparison_text(learnt: SavedNetwork, saved: SavedNetwork, data: Dataset) -> str:
    """Weka's counts of differing arcs; and minus the Kullback-Leibler divergence, if it is small
    enough to add up and the labels are as many."""
    ours, theirs = (
        {(parent, child) for child, held in enumerate(each.parents) for parent in held}
        for each in (learnt, saved)
    )
    turned = {arc[::-1] for arc in ours}
    missing, flipped = len(theirs - ours - turned), len(theirs & turned)
    text = f"Missing: {missing} Extra: {len(ours - theirs) - flipped} Reversed: {flipped}\n"
    counter = Counter(data)
    cells = (counter.combinations((*held, node)) for node, held in enumerate(saved.parents))
    if math.prod(counter.sizes) > _MAX_STATES or [*cells] != [each.size for each in saved.tables]:
        return text
    states = np.arange(math.prod(counter.sizes))
    codes = [
        states // math.prod(counter.sizes[:node]) % size for node, size in enumerate(counter.sizes)
    ]

    def joint(network: SavedNetwork) -> Floats:
        product = np.ones(len(states))
        for node, (held, table) in enumerate(zip(*network, strict=True)):
            family = (*held, node)
            sizes = [counter.sizes[each] for each in family]
            product *= table.reshape(sizes)[tuple(codes[each] for each in family)]
        return product

    given, found = joint(saved), joint(learnt)
    with np.errstate(all="ignore"):
        divergence = (given * np.log(found / given))[given > 0].sum()
    return f"{text}Divergence: {shortest(divergence)}\n"
