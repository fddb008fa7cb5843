"""The Associate tab."""

from algorithms.associators.base import Associator
from algorithms.data.dataset import Dataset
from algorithms.runs.associate import AssociateRequest
from algorithms.schemes.scheme import Scheme
from workbench.tabs.run_tab import RunTab


class AssociateTab(RunTab):
    name = "associate"
    families = ("associator",)
    default = "Apriori -N 10 -D 0.05 -U 1.0 -M 0.1"

    def request(self, scheme: Scheme, data: Dataset) -> AssociateRequest:
        assert isinstance(scheme, Associator)
        return AssociateRequest(scheme=scheme, data=data, history=self.session.history)
