"""The tables that ship with Pukeko. A new one is an ARFF file and a line here."""

from dataclasses import dataclass
from pathlib import Path

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.loading import SAMPLE_FOLDER, load

_LISTING = {
    N_("Course"): {
        "CreditCardPromotion": N_("Fifteen credit card customers and the offers that they took"),
        "credit-bayes": N_("Ten customers, for naive Bayes"),
        "credit-bayes-new": N_("The customer to classify with credit-bayes"),
        "credit-five": N_("Five customers, for agglomerative clustering"),
        "split-choice": N_("Fourteen rows, for entropy, gain ratio and Gini"),
        "heights": N_("Fifteen heights, for nearest neighbours"),
        "shapes": N_("Five objects, for category utility and COBWEB"),
        "rings": N_("Two rings, one inside the other, which k-means cannot separate"),
        "blobs-with-noise": N_("Three blobs in scattered noise, for DBSCAN and outliers"),
        "baskets-four": N_("Four baskets, for support, confidence and lift"),
        "baskets-nine": N_("Nine baskets, for Apriori"),
        "baskets-shoppers": N_(
            "Baskets with each shopper's age and sex, for multidimensional rules"
        ),
        "baskets-incomes": N_("Baskets with ages and incomes, for quantitative rules"),
        "baskets-levels": N_("Baskets of goods in a taxonomy, for multilevel rules"),
        "reviews": N_("Sixty invented restaurant reviews, for text classification"),
        "reviews-zh": N_("The same reviews in Chinese"),
    },
    N_("Classic"): {
        "iris": N_("Three species of iris, by their petals and sepals"),
        "iris.2D": N_("The irises, by their petals alone"),
        "weather.nominal": N_("Fourteen days and whether to play, all in labels"),
        "weather.numeric": N_("The same days, with temperature and humidity as numbers"),
        "contact-lenses": N_("Which contact lenses suit a patient"),
        "breast-cancer": N_("Whether a breast cancer came back"),
        "credit-g": N_("A thousand German loans, good and bad"),
        "diabetes": N_("Diabetes tests of Pima women"),
        "glass": N_("Kinds of glass, by their chemistry"),
        "ionosphere": N_("Good and bad radar returns"),
        "labor": N_("Canadian labour contracts, with many missing values"),
        "segment-challenge": N_("Patches of outdoor photographs, for training"),
        "segment-test": N_("The test set for segment-challenge"),
        "soybean": N_("Nineteen diseases of soybeans"),
        "vote": N_("Votes in the United States Congress of 1984, by party"),
        "unbalanced": N_("Chemical compounds, of which very few are active"),
        "supermarket": N_("Shopping baskets from a supermarket, for association rules"),
        "cpu": N_("The speed of computers, for regression"),
        "cpu.with.vendor": N_("The speed of computers, with their makers"),
    },
}


@dataclass(frozen=True)
class Sample:
    """The group and the description are translated when shown."""

    name: str
    group: str
    description: str

    @property
    def path(self) -> Path:
        return SAMPLE_FOLDER / f"{self.name}.arff"


def samples() -> tuple[Sample, ...]:
    return tuple(
        Sample(name, group, description)
        for group, listed in _LISTING.items()
        for name, description in listed.items()
    )


def sample_path(name: str) -> Path:
    for sample in samples():
        if name.lower().removesuffix(".arff") == sample.name.lower():
            return sample.path
    names = ", ".join(sample.name for sample in samples())
    raise PukekoError(Message("No sample is named {name}. Try {names}.", name=name, names=names))


def load_sample(name: str) -> Dataset:
    """One of the tables that ship with Pukeko.

    Args:
        name: Such as `iris` or `weather.nominal`, in any letter case.
    """
    return load(sample_path(name))
