"""A distribution page with new parameters, beside a plain Flask, scipy.stats and pyplot view."""

import io
import random
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median

import matplotlib
import numpy as np
from flask import Flask, request
from flask.testing import FlaskClient
from matplotlib import pyplot
from scipy import stats

from webapp import create_app

ROUNDS = 25
FAMILIES = {
    "normal": (lambda mu, sigma: stats.norm(mu, sigma), {"mu": (-5, 5), "sigma": (0.5, 9)}),
    "gamma": (
        lambda shape, rate: stats.gamma(shape, scale=1 / rate),
        {"shape": (1, 9), "rate": (0.5, 3)},
    ),
    "beta": (lambda a, b: stats.beta(a, b), {"a": (1, 9), "b": (1, 9)}),
    "t": (lambda df: stats.t(df), {"df": (2, 40)}),
    "poisson": (lambda lam: stats.poisson(lam), {"lam": (2, 30)}),
}


def plain_app() -> Flask:
    app = Flask(__name__)

    @app.get("/distributions/<slug>")
    def page(slug: str) -> str:
        make, ranges = FAMILIES[slug]
        distribution = make(**{name: float(request.args[name]) for name in ranges})
        low, high = distribution.ppf([0.001, 0.999])
        discrete = hasattr(distribution, "pmf")
        x = np.arange(low, high + 1) if discrete else np.linspace(low, high, 200)
        figure, (left, right) = pyplot.subplots(1, 2, figsize=(11, 4))
        if discrete:
            left.bar(x, distribution.pmf(x))
        else:
            left.plot(x, distribution.pdf(x))
        right.plot(x, distribution.cdf(x))
        left.set(title="PDF", xlabel="x", ylabel="Density")
        right.set(title="CDF", xlabel="x", ylabel="Probability")
        figure.tight_layout()
        out = io.StringIO()
        figure.savefig(out, format="svg")
        pyplot.close(figure)
        return f"<h1>{slug}</h1>{out.getvalue()}"

    return app


def cpu_seconds(client: FlaskClient, path: str, query: dict[str, str]) -> float:
    start = time.process_time()
    response = client.get(path, query_string=query)
    assert response.status_code == 200, response.text
    return time.process_time() - start


def main() -> None:
    matplotlib.use("agg")
    chance = random.Random()
    with tempfile.TemporaryDirectory() as folder:
        ours, plain = create_app(Path(folder)).test_client(), plain_app().test_client()
        print(
            "Median CPU time of a page. The full page adds an event, values, and a sample's chart."
        )
        print(f"{'':10}{'plain':>10}{'two plots':>18}{'full page':>18}")
        ratios = []
        for slug, (make, ranges) in FAMILIES.items():
            path, rounds = f"/distributions/{slug}", []
            for _ in range(ROUNDS):
                values = {name: chance.uniform(*span) for name, span in ranges.items()}
                query = {name: f"{value:.6f}" for name, value in values.items()}
                a, b = (f"{x:.3g}" for x in make(**values).ppf([0.2, 0.7]))
                extras = {
                    "event": f"{a} < X <= {b}",
                    "at": f"{a} {b}",
                    "probs": "0.9",
                    "draws": "1000",
                }
                asks = ((plain, query), (ours, query), (ours, query | extras))
                rounds.append([cpu_seconds(client, path, asked) for client, asked in asks])
            base, *times = map(median, zip(*rounds, strict=True))
            ratios.append([base / each for each in times])
            cells = "".join(f"{each * 1e3:8.1f} ms {base / each:5.1f}×" for each in times)
            print(f"{slug:10}{base * 1e3:7.1f} ms{cells}")
        means = (geometric_mean(column) for column in zip(*ratios, strict=True))
        print(f"{'geometric mean':20}" + "".join(f"{mean:17.1f}×" for mean in means))
