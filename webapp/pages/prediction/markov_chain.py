"""Where a Markov chain will be: soon, and in the long run."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mathcore.equivalence.comparison import Variant, numeric
from mathcore.formatting.text import plain_text
from mathcore.prediction.chain_analysis import ChainAnalysis, analyse_chain
from mathcore.prediction.markov_chain import STEPS, WALK, MarkovChain
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour
from webapp.charts.bars import bar_chart
from webapp.charts.diagram import Box, Edge, diagram
from webapp.charts.lines import line_chart
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.lessons.checkable import Checkable, Entries
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import SEED, DataField, Group, Inputs, NumberField, Query
from webapp.lessons.lesson import Example, Lesson
from webapp.pages.prediction import chain_input
from webapp.pages.prediction.leftovers import without_leftovers
from webapp.render.matrices import opened

_HIGHEST_POWER = 100
_MOST_DRAWN, _MOST_ARROWS = 6, 12
_START = DataField(
    "start", "Start in", optional=True, hint="A state, or a probability for each. Empty: the first."
)
_FORECAST = Group("Forecast", [_START, NumberField.of(STEPS, hint="Up to a billion.")])
_WALK = Group("Simulation", [NumberField.of(WALK, hint="Up to a million."), SEED], folded=True)
_RUIN = "1 0 0 0 0\n0.6 0 0.4 0 0\n0 0.6 0 0.4 0\n0 0 0.6 0 0.4\n0 0 0 0 1"
_SESSIONS = (
    "home search item cart",
    "home item search item",
    "home search search item cart",
    "home search home",
    "search item cart item",
)
_LOG = "visitor,page\n" + "\n".join(
    f"v{number},{page}" for number, pages in enumerate(_SESSIONS, 1) for page in pages.split()
)
_BY_COLUMNS = "Your columns add up to 1, where this page’s rows do."


class MarkovChainLesson(Lesson[ChainAnalysis]):
    slug = "markov-chain"
    title = "Markov chains"
    summary = "Where a process that hops between states will be: soon, and in the long run."
    intro = (
        "A Markov chain hops between states, and the chance of each hop depends only on where it "
        "is now. From those chances, typed in or counted from a log, you can forecast any number "
        "of steps ahead, find where it spends its time, and see how long it takes to get stuck."
    )
    topic = Topic.RANDOM_VARIABLES
    position = 40
    synonyms = (
        "Markov, transition matrix, transition probabilities, steady state, stationary "
        "distribution, random walk, absorbing states, stochastic matrix, stochastic process, "
        "gambler’s ruin, PageRank, long run, equilibrium distribution, limiting distribution, "
        "n-step, sunny, rainy, weather tomorrow"
    )
    courses = {Course.PROBABILITY: 80}
    checkable = {
        "probability": "probability",
        "forecast": Entries(
            "chance after n steps",
            whole="chances after n steps",
            names="states",
            entry_symbols=lambda states: [[f"P({each})"] for each in states],
            headline="probability",
        ),
        "long_run": Entries(
            "long-run share", names="states", headline="probability", symbols=("π", "pi")
        ),
        "stationary": Entries(
            "stationary share", whole="stationary distribution", names="states", in_menu=False
        ),
        "matrix": Entries(
            "transition matrix",
            symbols=["P"],
            listed=False,
            variants=lambda known: [Variant(_BY_COLUMNS, numeric(known["matrix"]).T)],
        ),
        "absorption_steps": Entries(
            "steps to absorption",
            whole="steps to absorption",
            names="transient",
            headline="probability",
        ),
        "absorption_probabilities": Entries(
            "chances of absorption", listed=False, headline="probability"
        ),
    }
    examples = (
        Example("The weather", {"p": chain_input.WEATHER, "states": "sun, cloud, rain", "n": "3"}),
        Example(
            "Customers who leave",
            {"p": "0.7 0.2 0.1\n0.05 0.9 0.05\n0 0 1", "states": "trial, paying, gone", "n": "3"},
        ),
        Example(
            "Gambler’s ruin", {"p": _RUIN, "states": "£0, £1, £2, £3, £4", "start": "£2", "n": "4"}
        ),
        Example(
            "A shop’s log",
            {"source": "visits", "data": _LOG, "session": "visitor", "ends": "leave"}
            | {"start": "home"},
        ),
        Example("This site’s readers", {"source": "site"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return *chain_input.groups(query), _FORECAST, _WALK

    def solve(self, inputs: Inputs) -> Calculation[ChainAnalysis]:
        if typed := inputs.get("p"):
            size, labels = typed.matrix.shape[0], typed.row_labels or typed.column_labels
            inputs = yield from without_leftovers(self.examples, inputs, "states", size, labels)
        chain = yield from chain_input.read(inputs)
        start = yield from chain_input.read_start(inputs["start"], chain)
        return (yield from analyse_chain(chain, start, inputs["n"], inputs["walk"], inputs["seed"]))

    def answer(self, result: ChainAnalysis) -> Mapping[str, Value]:
        chain, absorption = result.chain, result.chain.absorption
        return {
            "states": chain.states,
            "matrix": chain.matrix,
            "probability": max(result.forecast),
            "forecast": result.forecast,
            "next": result.likeliest(result.following),
            "stationary": chain.stationary(),
            "long_run": result.long_run,
            "closed_classes": list(map(chain.names, chain.closed_classes)),
            "periods": result.periods,
            "transient": chain.names(absorption.transient),
            "absorption_steps": absorption.steps,
            "absorption_probabilities": absorption.probabilities,
            "walk": chain.names(result.walk[:1001]),
            "walk_shares": result.shares,
        }

    def more_checkable(
        self, result: ChainAnalysis, inputs: Inputs
    ) -> Mapping[str, tuple[Checkable, Value]]:
        """The powers of P that a reader may have worked out on the way."""
        if not inputs["mine"] or len(result.chain.states) > _MOST_DRAWN:
            return {}
        powers = [n for n in {2, 3, 4, result.steps} if 1 < n <= _HIGHEST_POWER]
        return {
            f"power-{n}": (
                Entries(f"matrix for {n} steps", symbols=[f"P^{n}"], in_menu=False),
                result.chain.matrix.power(n),
            )
            for n in powers
        }

    def show(self, result: ChainAnalysis, inputs: Inputs, query: Query) -> Iterator[Block]:
        chain = result.chain
        yield _headline(result)
        yield _diagram(result)
        yield _history(result)
        columns = {
            "Start": result.opening,
            "Next": result.following,
            f"Step {result.steps}": result.forecast,
            "Long run": result.long_run,
            "Simulated": result.shares,
        }
        rows = list(zip(chain.states, *columns.values(), strict=True))
        note = Prose("The last two columns are shares of time: in theory, and in one random walk.")
        yield Listing("states", "The chance of each state", Table(["State", *columns], rows), note)
        if chain.absorption.transient:
            yield _absorption(chain)
        if link := opened(chain.matrix.T, "Eigenvectors of the transposed matrix", "eig"):
            yield Links("Go on", [link])
        yield Steps(draw=lambda state: [_moment(chain, *state)])


def _headline(result: ChainAnalysis) -> Answer:
    def tied(chances: Sequence[Any]) -> str:
        first, *others = result.likeliest(chances)
        rivals = others[0] if len(others) == 1 else f"{len(others)} others"
        return f"{first} (tied with {rivals})" if others else str(first)

    text = "Starting from $start, the likeliest state at step $n is $state."
    text += " The likeliest first move is to $next." * (result.steps != 1)
    text += " In the long run the most time is spent in $most: a share of $share."
    if not result.chain.stationary():
        text += " The chain can end up in several places, so the long run depends on the start."
    if max(result.periods) > 1:
        text += " The chain has a cycle, so forecasts may swing for ever and never settle."
    best, first = result.likeliest(result.forecast)[0], result.likeliest(result.opening)
    start = first[0] if max(result.opening) == 1 else "the chances given"
    ahead = {"state": result.forecast, "next": result.following, "most": result.long_run}
    likeliest = {key: tied(chances) for key, chances in ahead.items()}
    return Answer(
        [Formula("P(X_{$n} = $state) = $p", n=result.steps, state=best, p=max(result.forecast))],
        Prose(text, **likeliest, start=start, n=result.steps, share=max(result.long_run)),
    )


def _busiest(result: ChainAnalysis) -> list[int]:
    return sorted(np.argsort(-result.history.sum(axis=0), kind="stable")[:_MOST_DRAWN].tolist())


def _arrows(chain: MarkovChain, drawn: Sequence[int]) -> list[tuple[int, int]]:
    """Each state's likeliest way out, and the likeliest other moves. Equals stay or go as one."""
    moves = [(i, j) for i in drawn for j in drawn if chain.chances[i, j]]
    # Among equals the next state leads, so that the ways out do not all meet in the first.
    moves.sort(key=lambda move: (-chain.chances[move], move[1] < move[0]))
    exits = {i: (i, j) for i, j in reversed(moves) if i != j}.values()
    others = [move for move in moves if move not in exits]
    spare = others[_MOST_ARROWS - len(exits) :]
    cut = chain.chances[spare[0]] if spare else 0
    return sorted([*exits, *(move for move in others if chain.chances[move] > cut)])


def _diagram(result: ChainAnalysis) -> Chart:
    chain, drawn = result.chain, _busiest(result)
    arrows, moves = _arrows(chain, drawn), np.count_nonzero(chain.chances)

    def lines(i: int) -> list[str]:
        rest = sum(p for j, p in enumerate(chain.chances[i]) if (i, j) not in arrows)
        return [str(chain.states[i]), *([f"other moves: {plain_text(rest, 3)}"] if rest else [])]

    title = "The chain"
    description = "Each box is a state, and each arrow is a move, labelled with its chance."
    if len(arrows) < moves:
        title += f": {len(arrows)} of its {moves:,} moves"
        description += " A box gives the total chance of its moves that are not drawn."
    if len(drawn) < len(chain.states):
        title += f", among the {len(drawn)} busiest states"
    return diagram(
        {i: Box(lines(i), Colour.series(number)) for number, i in enumerate(drawn)},
        [Edge(*move, plain_text(chain.matrix[move], 3)) for move in arrows],
        name="diagram",
        title=title,
        description=description,
    )


def _history(result: ChainAnalysis) -> Chart:
    return line_chart(
        range(len(result.history)),
        {str(result.chain.states[place]): result.history[:, place] for place in _busiest(result)},
        "Step",
        "Probability",
        name="forecast",
        title="The forecast, step by step",
        description="The chance of being in each of the busiest states, at each step.",
    )


def _absorption(chain: MarkovChain) -> Listing:
    classes = chain.closed_classes
    ends = [f"Ends in {chain.states[c[0]]}" + "’s class" * (len(c) > 1) for c in classes]
    rows = [[chain.states[s], t, *p] for s, t, p in zip(*chain.absorption, strict=True)]
    table = Table(["From", "Mean steps", *ends], rows)
    return Listing("absorption", "How long until it is caught, and where", table).first(columns=10)


def _moment(chain: MarkovChain, time: int | str, chances: Sequence[Any]) -> Chart:
    titles = {"walk": "Shares of the simulated walk", "long run": "Shares in the long run"}
    return bar_chart(
        chain.states,
        {"Probability": chances},
        name="chances",
        title=titles.get(str(time), f"The chances at step {time}"),
        description="One bar for each state. Together they sum to 1.",
        x_label="State",
    )
