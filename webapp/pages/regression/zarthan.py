"""The Zarthan Company: one example of regression, with its data in an editable grid."""

from mathcore import InputError
from mathcore.inference.decision import LEVEL
from mathcore.params import Domain
from mathcore.regression import Analysis, analyse
from mathcore.worked import Calculation
from webapp.datasets.examples import read_rows
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import Group, Inputs, NumberField
from webapp.lessons.fields.grid import GridField
from webapp.lessons.lesson import Example
from webapp.pages.regression.base import RegressionPage

_HEADINGS = {"sales": "Sales", "population": "Population", "income": "Income"}
_DATA = {name: [row[name] for row in read_rows("zarthan")] for name in _HEADINGS}
_SIZES = Domain(-1e50, 1e50)
_NEW = {"population": "220", "income": "2500"}
_NEW_FIELDS = [NumberField(f"new_{x}", _HEADINGS[x], _SIZES, default=_NEW[x]) for x in _NEW]
_HINT = (
    "Fill in the last row to add a district; clear a row to remove it. "
    "Changes become part of this page’s link."
)
_GRID = GridField("districts", "The districts", _HEADINGS, _DATA, domain=_SIZES, hint=_HINT)


class Zarthan(RegressionPage):
    slug = "zarthan"
    title = "Zarthan: regression by matrices"
    summary = "Skin-cream sales in 15 districts, fitted one matrix at a time."
    intro = (
        "The Zarthan Company sells a skin cream in 15 districts. How do sales depend on a "
        "district’s target population and its discretionary income per head? Every matrix of the "
        "calculation is below; change any number and they all follow. The data are from Neter, "
        "Wasserman and Kutner, Applied Linear Statistical Models, 3rd edition."
    )
    topic = Topic.REGRESSION
    position = 20
    synonyms = (
        "normal equations, ANOVA table, regression in matrix form, matrix regression, hat matrix, "
        "design matrix, multiple regression, skin cream"
    )
    examples = (
        Example("The textbook’s data", {"new_population": "220", "new_income": "2500"}),
        Example("With an outlier", {"sales": ",".join(["262", *_DATA["sales"][1:]])}),
        Example("Six districts", {name: ",".join(cells[:6]) for name, cells in _DATA.items()}),
    )
    groups = (
        Group("Predict a new district", [*_NEW_FIELDS, NumberField.of(LEVEL)], side_by_side=True),
        Group("The districts", [_GRID]),
    )

    def solve(self, inputs: Inputs) -> Calculation[Analysis]:
        table, case = inputs["districts"], {name: inputs[f"new_{name}"] for name in _NEW}
        try:
            return analyse(table, "sales ~ population + income", case, level=inputs["level"])
        except InputError as error:
            raise InputError("districts", error.message) from None
