"""The processor time of pages, beside a plain Flask, scipy.stats and pyplot view."""

import gc
import io
import random
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median
from urllib.parse import urlencode

import matplotlib
import numpy as np
from flask import Flask, request
from flask.testing import FlaskClient
from matplotlib import pyplot
from scipy import stats

from benchmarks._unseen import nudged, uncached
from webapp import create_app
from webapp.cli.serve import warm_up

ROUNDS = 25
SLOWEST = 8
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


def cpu_seconds(client: FlaskClient, url: str) -> float | None:
    """None if the page refuses the input."""
    start = time.process_time()
    response = client.get(url, headers={"Accept-Encoding": "gzip"})
    assert response.status_code < 500, url
    return time.process_time() - start if response.status_code == 200 else None


def distribution_urls(slug: str, chance: random.Random) -> tuple[str, str]:
    """With new parameters alone, and with an event, values and a sample as well."""
    make, ranges = FAMILIES[slug]
    values = {name: round(chance.uniform(*span), 6) for name, span in ranges.items()}
    a, b = (f"{x:.3g}" for x in make(**values).ppf([0.2, 0.7]))
    extras = {"event": f"{a} < X <= {b}", "at": f"{a} {b}", "probs": "0.9", "draws": "1000"}
    short = f"/distributions/{slug}?{urlencode(values)}"
    return short, f"{short}&{urlencode(extras)}"


def distributions(ours: FlaskClient, chance: random.Random) -> float:
    """Prints the ratios, and gives the plain view's time."""
    plain, bases, ratios = plain_app().test_client(), [], []
    print("Medians. The full page adds an event, values, and a sample with its chart.")
    print(f"{'':10}{'plain':>10}{'two plots':>18}{'full page':>18}{'repeated URL':>18}")
    for slug in FAMILIES:
        rounds = []
        for _ in range(ROUNDS):
            short, full = distribution_urls(slug, chance)
            asks = ((plain, short), (ours, short), (ours, full), (ours, full))
            rounds.append([cpu_seconds(client, url) for client, url in asks])
        base, *times = map(median, zip(*rounds, strict=True))
        bases.append(base)
        ratios.append([base / each for each in times])
        cells = "".join(f"{each * 1e3:8.1f} ms {base / each:5.1f}×" for each in times)
        print(f"{slug:10}{base * 1e3:7.1f} ms{cells}", flush=True)
    means = (geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"{'geometric mean':20}" + "".join(f"{mean:17.1f}×" for mean in means))
    print(f"{'aim':20}" + "".join(f"{aim:>17}×" for aim in ("6 to 10", "6 to 10", "50")))
    return median(bases)


def list_slowest(title: str, times: dict[str, float], base: float) -> None:
    slower = sum(each > base for each in times.values())
    middle = median(times.values()) * 1e3
    print(f"\n{title}: median {middle:.1f} ms; {slower} of {len(times)} slower than the plain view")
    for name in sorted(times, key=times.__getitem__, reverse=True)[:SLOWEST]:
        print(f"{times[name] * 1e3:9.1f} ms {base / times[name]:5.1f}×  {name}", flush=True)


def examples(ours: FlaskClient, base: float, chance: random.Random) -> None:
    lessons = ours.get("/lessons.json").json
    openings = {
        each["url"]: median(cpu_seconds(ours, uncached(each["url"])) for _ in range(3))
        for each in lessons
    }
    list_slowest("Opening examples, not from the cache", openings, base)
    for suffix in ("", ".json"):
        times, unchanged = {}, 0
        for lesson in lessons:
            for number, url in enumerate(lesson["examples"], 1):
                for changed in (*(nudged(url, chance) for _ in range(4)), url):
                    if (seconds := cpu_seconds(ours, uncached(changed, suffix))) is not None:
                        break
                times[f"{lesson['url']}{suffix}, example {number}"] = seconds
                unchanged += changed == url
        title = f"Every example as {'JSON' if suffix else 'HTML'}, with a number changed"
        list_slowest(f"{title} ({unchanged} have none to change)", times, base)


def main() -> None:
    matplotlib.use("agg")
    chance = random.Random()
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Path(folder))
        warm_up(app)
        ours = app.test_client()
        print(f"A worker's first home page: {cpu_seconds(ours, '/') * 1e3:.1f} ms")
        examples(ours, distributions(ours, chance), chance)
        gc.unfreeze()
