"""The gamma page's two plots in Shiny for Python, written as its guides suggest."""

import numpy as np
from matplotlib import pyplot
from scipy import stats
from shiny import App, render, ui

page = ui.page_sidebar(
    ui.sidebar(
        ui.input_slider("shape", "Shape", 0.1, 20, 2, step=0.01),
        ui.input_slider("rate", "Rate", 0.1, 5, 1, step=0.01),
    ),
    ui.output_plot("plots"),
)


def server(input, output, session):
    @render.plot
    def plots():
        gamma = stats.gamma(input.shape(), scale=1 / input.rate())
        x = np.linspace(*gamma.ppf([0.001, 0.999]), 200)
        figure, (left, right) = pyplot.subplots(1, 2)
        left.plot(x, gamma.pdf(x))
        right.plot(x, gamma.cdf(x))
        left.set(title="PDF", xlabel="x", ylabel="Density")
        right.set(title="CDF", xlabel="x", ylabel="Probability")
        return figure


app = App(page, server)
