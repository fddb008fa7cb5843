"""The chapters of a lab report, in their order. The keys are saved in workspaces."""

from algorithms.core.messages import N_

RESULTS = "results"
CHAPTERS = {
    "aim": N_("1 Aim"),
    "data": N_("2 Data"),
    "steps": N_("3 Steps"),
    RESULTS: N_("4 Results"),
    "conclusion": N_("5 Conclusion"),
}
