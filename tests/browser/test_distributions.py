import re

from playwright.sync_api import expect


def calculate(page, **fields):
    for name, text in fields.items():
        page.locator(f"#field-{name}").fill(text)
    page.get_by_role("button", name="Calculate").click()


def test_typed_event(page):
    page.goto("/")
    page.get_by_role("link", name="Binomial", exact=True).click()
    calculate(page, n="20", p="0.3", event="4 < X < 8")
    expect(page.locator(".answer")).to_contain_text("0.534764")
    expect(page.locator("#working")).to_contain_text("0.237508")
    page.reload()
    expect(page.locator(".answer")).to_contain_text("0.534764")


def test_event_built_from_controls(page):
    page.goto("/distributions/binomial?n=20&p=0.3&event=X%3D6")
    page.get_by_label("Kind of event").select_option("X >= {a}")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator(".answer")).to_contain_text("0.583629")
    expect(page.locator("#field-event")).to_have_value("X >= 6")
    expect(page).not_to_have_url(re.compile("event_shape"))


def test_switching_convention_keeps_the_distribution(page):
    page.goto("/distributions/gamma?shape=3&rate=2&event=X%3C%3D2")
    page.get_by_role("button", name="Use scale").click()
    expect(page.locator("#field-scale")).to_have_value("0.5")
    expect(page.locator(".answer")).to_contain_text("0.761897")
    calculate(page, scale="2")
    expect(page.locator(".answer")).to_contain_text("0.0803014")
    expect(page.locator(".answer")).to_contain_text("scale 2")


def test_bad_input_is_kept_and_explained(page):
    page.goto("/distributions/normal?event=X%3E130")
    calculate(page, mu="100", sigma="-15")
    expect(page.locator("#error-sigma")).to_contain_text("greater than 0")
    expect(page.locator("#field-sigma")).to_have_value("-15")
    calculate(page, sigma="15")
    expect(page.locator(".answer")).to_contain_text("0.0227501")
    expect(page.locator(".problems")).to_have_count(0)


def test_sample_download(page):
    page.goto("/distributions/poisson?lam=3&draws=50&seed=7")
    with page.expect_download() as download:
        page.get_by_role("link", name="The draws as CSV").click()
    drawn = page.request.get("/distributions/poisson.json?lam=3&draws=50&seed=7").json()
    assert download.value.path().read_text().split()[1:] == list(
        map(str, drawn["answer"]["sample"])
    )


def test_slider_updates_in_place_and_back_undoes_it(live_page):
    page = live_page
    page.goto("/distributions/binomial?n=20&p=0.3&event=X%3D0")
    page.evaluate("window.samePage = true")
    slider = page.locator("[data-for=field-n]")
    slider.focus()
    for _ in range(18):
        page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(r"n=2&"))
    expect(page.locator(".answer .formula")).to_have_text("P(X=0)=0.49")
    expect(slider).to_be_focused()
    expect(page.locator("#status")).to_contain_text("0.49")
    page.go_back()
    expect(page.locator("#field-n")).to_have_value("20")
    expect(page.locator(".answer")).to_contain_text("0.000797923")
    assert page.evaluate("window.samePage")


def test_a_request_that_is_overtaken_is_given_up(live_page):
    page, held = live_page, []
    page.goto("/distributions/exponential?rate=1&event=X%3E1")
    page.route(re.compile("rate=2"), lambda route: held.append(route))
    with page.expect_request(re.compile("rate=2")):
        page.locator("#field-rate").fill("2")
    with page.expect_event("requestfailed", lambda request: "rate=2" in request.url):
        page.locator("#field-rate").fill("3")
    expect(page.locator(".answer")).to_contain_text("0.0497871")


def test_dragging_a_bound(live_page):
    page = live_page
    page.goto("/distributions/binomial?n=20&p=0.3&event=X%3C%3D6")
    box = page.locator(".handle").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + 10
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 34, y, steps=4)
    page.mouse.up()
    expect(page.locator("#field-event")).to_have_value("X <= 8")
    expect(page.locator(".answer")).to_contain_text("0.886669")


def test_hover_reads_the_curve(live_page):
    live_page.goto("/distributions/normal?mu=0&sigma=1")
    live_page.locator("#chart-cdf .canvas").hover()
    expect(live_page.locator("#chart-cdf .readout")).to_contain_text("P(X ≤ x): 0.")
