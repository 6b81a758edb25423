"""What the browser tests do again and again."""

from urllib.parse import parse_qs, urlencode, urlsplit

BUY_TO_DATABASE = [
    "Catalog.BuyAsync",
    "ShopClient.PlaceOrderAsync",
    "OrdersController.Place",
    "PlaceOrderHandler.Handle",
    "IOrderRepository.AddAsync",
    "OrderRepository.AddAsync",
    "ShopDatabase.Insert",
]


def visit(page, address, **state):
    page.goto("about:blank")
    page.goto(f"{address}#{urlencode(state, doseq=True)}")
    settled(page)


def settled(page):
    page.wait_for_selector("main[aria-busy=false]")


def state_of(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.evaluate("location.href")).fragment).items()}


def card(page, name):
    return page.locator("#canvas").get_by_role("button", name=name, exact=True)


def left_to_right(page):
    cards = page.locator(".face").evaluate_all("all => all.map(c => [c.getBoundingClientRect().toJSON(), c.ariaLabel])")
    return [name for _, name in sorted(cards, key=lambda each: (each[0]["x"], each[0]["y"]))]


def choose(page, label, text):
    page.get_by_role("combobox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")


def open_tab(page, name):
    page.locator("#views").get_by_role("link", name=name, exact=True).click()
    settled(page)


def side_list(page, title):
    return page.locator("#side section", has=page.locator("h3", has_text=title))
