"""What the tests of the report's page share."""


def source_row(page, address):
    return page.locator("#source-list .source", has_text=address)
