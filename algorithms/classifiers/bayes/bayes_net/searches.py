"""The searches for a network's arcs."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from algorithms.classifiers.bayes.bayes_net.scores import Parents, Score, Scorer
from algorithms.core import progress
from algorithms.core.arrays import Flags
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Scheme

Network: TypeAlias = list[Parents]  # of each node, in the order that it gained them

Steps: TypeAlias = Annotated[
    int, Option("-U", "runs", N_("The number of steps"), at_least=0, common=True)
]

_MAX_CLASS_COMBINATIONS = 1_024
_MAX_ANNEALED_COMBINATIONS = 10_000  # Nothing else limits its parents.


@dataclass(frozen=True, kw_only=True)
class StructureSearch(Scheme, ABC):
    family = "structure"

    @property
    def may_differ_from_weka(self) -> bool:
        return False

    @abstractmethod
    def network(self, data: Dataset) -> Network:
        """`data` has only labels, and no gaps."""


@dataclass(frozen=True, kw_only=True)
class NaiveBayesStructure(StructureSearch):
    """The fixed structure of naive Bayes."""

    summary = N_("No search: the class is the only parent of every attribute.")

    def network(self, data: Dataset) -> Network:
        return _naive(data)


@dataclass(frozen=True, kw_only=True)
class ScoredSearch(StructureSearch, ABC):
    """A search that raises the sum of the nodes' scores."""

    score: Annotated[
        Score, Option("-S", "scoreType", N_("How a network is scored"), common=True)
    ] = Score.BAYES
    blanket: Annotated[
        bool,
        Option(
            "-mbc",
            "markovBlanketClassifier",
            N_("Afterwards, link every attribute into the class’s Markov blanket"),
        ),
    ] = False

    @abstractmethod
    def search(self, scorer: Scorer) -> Network: ...

    def network(self, data: Dataset) -> Network:
        scorer = Scorer(data, self.score)
        found = self.search(scorer)
        return _with_blanket(found, scorer) if self.blanket else found


@dataclass(frozen=True, kw_only=True)
class GrowingSearch(ScoredSearch, ABC):
    max_parents: Annotated[
        int,
        Option(
            "-P",
            "maxNrOfParents",
            N_("The most parents of a node, with the class; 1 leaves naive Bayes as it is"),
            at_least=0,
            common=True,
        ),
    ] = 1
    from_naive: Annotated[
        bool,
        Option(
            "-N", "initAsNaiveBayes", N_("Start from naive Bayes, not from no arcs"), common=True
        ),
    ] = True

    def start(self, scorer: Scorer) -> Network:
        return _naive(scorer.data) if self.from_naive else [()] * len(scorer.sizes)


@dataclass(frozen=True, kw_only=True)
class K2(GrowingSearch):
    """K2 (Cooper and Herskovits, 1992)."""

    summary = N_("Each node takes its best parents from among the nodes before it.")

    shuffle: Annotated[
        bool, Option("-R", "randomOrder", N_("Take the attributes in a random order"))
    ] = False

    @property
    def may_differ_from_weka(self) -> bool:
        return self.shuffle

    def search(self, scorer: Scorer) -> Network:
        network, inputs = self.start(scorer), scorer.data.inputs
        order = [
            scorer.target,
            *(JavaRandom(1).shuffled(inputs).tolist() if self.shuffle else inputs),
        ]
        for place, node in enumerate(order):
            progress.report(Message("Searching for arcs"), place / len(order))
            while len(network[node]) < min(self.max_parents, place):
                held = network[node]
                tried = [held, *((*held, other) for other in order[:place] if other not in held)]
                network[node] = tried[int(np.argmax([scorer.score(node, each) for each in tried]))]
                if network[node] == held:
                    break
        return network


@dataclass(frozen=True, kw_only=True)
class TAN(ScoredSearch):
    """Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, 1997)."""

    summary = N_("Naive Bayes, with a tree of arcs among the attributes.")

    def search(self, scorer: Scorer) -> Network:
        network, inputs, target = _naive(scorer.data), scorer.data.inputs, scorer.target
        gains = np.full((len(network),) * 2, -np.inf)
        for place, node in enumerate(inputs):
            progress.report(Message("Searching for arcs"), place / len(inputs))
            alone = scorer.score(node, (target,))
            for other in set(inputs) - {node}:
                gains[node, other] = scorer.score(node, (target, other)) - alone
        joined = np.zeros(len(network), dtype=bool)
        for _ in inputs[1:]:
            crossing = joined[:, None] != joined if joined.any() else True
            parent, child = divmod(int(np.where(crossing, gains, -np.inf).argmax()), len(network))
            if len(network[child]) > 1:
                parent, child = child, parent
            network[child] += (parent,)
            joined[[parent, child]] = True
        return network


class _Change(NamedTuple):
    gain: float
    parent: int
    child: int
    kind: str  # "add", "delete" or "reverse"


@dataclass(frozen=True, kw_only=True)
class HillClimber(GrowingSearch):
    """Greedy search over networks (Buntine, 1996)."""

    summary = N_("Add or delete the arc that raises the score most, until none does.")

    reversing: Annotated[bool, Option("-R", "useArcReversal", N_("Also try to reverse arcs"))] = (
        False
    )

    def search(self, scorer: Scorer) -> Network:
        return self.climbed(self.start(scorer), scorer)

    def climbed(self, network: Network, scorer: Scorer) -> Network:
        met = {tuple(network)}
        while True:
            progress.report(Message("Searching for arcs"))
            best = max(self.changes(network, scorer), key=lambda change: change.gain, default=None)
            # Rounding could have an arc and its reverse each gain over the other.
            if not best or best.gain <= 0 or tuple(after := _changed(network, best)) in met:
                return network
            met.add(tuple(network := after))

    def changes(self, network: Network, scorer: Scorer) -> Iterator[_Change]:
        """Those that leave no cycle, in the order that settles a tie."""

        def gain(child: int, parents: Parents) -> float:
            return scorer.score(child, parents) - scorer.score(child, network[child])

        above, nodes = ancestors(network), range(len(network))
        for child, held in enumerate(network):
            for parent in nodes if len(held) < self.max_parents else ():
                if parent != child and parent not in held and not above[parent, child]:
                    yield _Change(gain(child, (*held, parent)), parent, child, "add")
        arcs = [(parent, child) for child in nodes for parent in network[child]]
        deletions = [gain(child, _without(network[child], parent)) for parent, child in arcs]
        for arc, deletion in zip(arcs, deletions, strict=True):
            yield _Change(deletion, *arc, "delete")
        for (parent, child), deletion in zip(
            arcs if self.reversing else (), deletions, strict=False
        ):
            detour = above[list(network[child]), parent].any()
            if not detour and len(network[parent]) < self.max_parents:
                addition = gain(parent, (*network[parent], child))
                yield _Change(deletion + addition, parent, child, "reverse")


@dataclass(frozen=True, kw_only=True)
class TabuSearch(HillClimber):
    """Tabu search over networks (Bouckaert, 1995)."""

    summary = N_("Climb for a set number of steps, downhill if need be, and keep the best network.")

    memory: Annotated[
        int,
        Option("-L", "tabuList", N_("How many recent steps may not be taken again"), at_least=1),
    ] = 5
    steps: Steps = 10

    @property
    def may_differ_from_weka(self) -> bool:
        return True

    def search(self, scorer: Scorer) -> Network:
        best = network = self.start(scorer)
        recent, gained, most = deque[tuple[object, ...]](maxlen=self.memory), 0.0, 0.0
        for step in range(self.steps):
            progress.report(Message("Searching for arcs"), step / self.steps)
            allowed = (each for each in self.changes(network, scorer) if each[1:] not in recent)
            if not (change := max(allowed, key=lambda each: each.gain, default=None)):
                break
            network, gained = _changed(network, change), gained + change.gain
            recent.append(change[1:])
            if gained > most:
                best, most = network, gained
        return best


@dataclass(frozen=True, kw_only=True)
class RepeatedHillClimber(HillClimber):
    """Hill climbing with random restarts."""

    summary = N_("Climb from several random networks, and keep the best.")

    runs: Annotated[
        int, Option("-U", "runs", N_("The number of random starts"), at_least=1, common=True)
    ] = 10
    seed: Annotated[int, Option("-A", "seed", N_("The seed for the random numbers"))] = 1

    @property
    def may_differ_from_weka(self) -> bool:
        return True

    def search(self, scorer: Scorer) -> Network:
        random, found = JavaRandom(self.seed), [self.start(scorer)]
        nodes = len(scorer.sizes)
        for _ in range(self.runs):
            network = self.start(scorer)
            for _ in range(random.next_int(nodes * nodes)):
                parent, child = random.next_int(nodes), random.next_int(nodes)
                if len(network[child]) < self.max_parents and _can_add(network, parent, child):
                    network[child] += (parent,)
            found.append(self.climbed(network, scorer))
        return max(found, key=lambda network: sum(map(scorer.score, range(nodes), network)))


@dataclass(frozen=True, kw_only=True)
class SimulatedAnnealing(ScoredSearch):
    """Simulated annealing over networks (Bouckaert, 1995)."""

    summary = N_("Add or delete arcs at random, and accept a worse network ever more rarely.")

    heat: Annotated[float, Option("-A", "TStart", N_("The first temperature"), at_least=0)] = 10.0
    steps: Steps = 10_000
    cooling: Annotated[
        float,
        Option("-D", "delta", N_("What each step multiplies it by"), at_least=0, at_most=1),
    ] = 0.999
    seed: Annotated[int, Option("-R", "seed", N_("The seed for the random numbers"))] = 1

    @property
    def may_differ_from_weka(self) -> bool:
        return True

    def search(self, scorer: Scorer) -> Network:
        best = network = _naive(scorer.data)
        random, nodes, heat, gained, most = JavaRandom(self.seed), len(network), self.heat, 0.0, 0.0
        for step in range(self.steps if nodes > 1 else 0):
            progress.report(Message("Searching for arcs"), step / self.steps)
            while True:
                parent, child = random.next_int(nodes), random.next_int(nodes)
                while child == parent:
                    child = random.next_int(nodes)
                if (present := parent in network[child]) or _can_add(network, parent, child):
                    break
            after = _changed(network, _Change(0.0, parent, child, "delete" if present else "add"))
            if scorer.combinations(after[child]) <= _MAX_ANNEALED_COMBINATIONS:
                gain = scorer.score(child, after[child]) - scorer.score(child, network[child])
                if heat * math.log(1 - random.next_double()) < gain:
                    network, gained = after, gained + gain
            if gained > most:
                best, most = network, gained
            heat *= self.cooling
        return best


def _can_add(network: Network, parent: int, child: int) -> bool:
    """Whether the arc is new, and closes no cycle."""
    pending, met = [parent], {parent}
    while pending:
        fresh = set(network[pending.pop()]) - met
        met |= fresh
        pending += fresh
    return child not in met and parent not in network[child]


def ancestors(network: Network) -> Flags:
    """Nodes by nodes: whether a path of arcs leads from the second to the first."""
    above = np.zeros((len(network),) * 2, dtype=bool)
    for node in np.argsort(depths(network)).tolist():
        for parent in network[node]:
            above[node] |= above[parent]
            above[node, parent] = True
    return above


def depths(network: Network) -> list[int]:
    """The longest path of arcs into each node. Raises a ValueError if there is a cycle."""
    found = [0] * len(network)
    for node in TopologicalSorter(dict(enumerate(network))).static_order():
        found[node] = max((found[parent] + 1 for parent in network[node]), default=0)
    return found


def _naive(data: Dataset) -> Network:
    target = data.index_of(data.class_attribute.name)
    return [() if node == target else (target,) for node in range(len(data.attributes))]


def _without(parents: Parents, parent: int) -> Parents:
    return tuple(each for each in parents if each != parent)


def _changed(network: Network, change: _Change) -> Network:
    network, (_, parent, child, kind) = list(network), change
    network[child] = (
        (*network[child], parent) if kind == "add" else _without(network[child], parent)
    )
    if kind == "reverse":
        network[parent] += (child,)
    return network


def _with_blanket(network: Network, scorer: Scorer) -> Network:
    """Link each attribute that is no parent, child or fellow parent of the class to it."""
    target, above = scorer.target, ancestors(network)[scorer.target]
    for node in scorer.data.inputs:
        fellows = (held for held in network if target in held)
        if target in network[node] or any(node in held for held in (network[target], *fellows)):
            continue
        if not above[node]:
            network[node] += (target,)
        elif scorer.combinations(network[target]) < _MAX_CLASS_COMBINATIONS:
            network[target] += (node,)
    return network
