"""What an operator can do about each cause for which an engine gave no answer, or a page was lost."""

ANOTHER_ENGINE = "set up SearXNG (COPYTRAIL_SEARXNG_URL) or an engine with a key"
_REST = "leave it alone for an hour and raise {prefix}_DELAY, or " + ANOTHER_ENGINE
_REPLACE = "check {prefix}_URL; if that is right, its format has changed, so leave it out of COPYTRAIL_ENGINES"

# By the code of the reply's message: the cause, and the remedy.
_ENGINES = {
    "refused_key": ("it refuses the key", "put a valid key in {prefix}_KEY"),
    "no_quota": ("its quota is used up", "renew the quota of {prefix}_KEY, or leave it out of COPYTRAIL_ENGINES"),
    "free_plan": ("its free plan refuses phrases", "pay for a plan, or leave it out of COPYTRAIL_ENGINES"),
    "captcha": ("it shows a captcha", _REST),
    "taken_for_robot": ("it takes the client for a robot", _REST),
    "blocked_silently": ("it finds nothing for queries that must have hits", _REST),
    "too_many_requests": ("it asks for fewer requests", "raise {prefix}_DELAY; exempt this machine from any limiter"),
    "rate_limit": ("it asks for fewer requests", "set COPYTRAIL_CONTACT, and raise {prefix}_DELAY"),
    "json_forbidden": ("it does not serve JSON", "add json to search.formats in its settings.yml"),
    "upstream_silent": ("the engines behind it do not respond", "see its /stats page, and turn on others"),
    "no_reply": ("it cannot be reached", "check the network, the proxy and {prefix}_URL"),
    "strange_reply": ("its replies are not understood", _REPLACE),
}
_PAGES = {
    ("timeout", "connection", "dns", "proxy"): "check the network and the proxy",
    ("private_address",): "set COPYTRAIL_ALLOW_PRIVATE_HOSTS=on if the pages are on your intranet",
    ("certificate",): "name the sites' certificate authority in SSL_CERT_FILE",
    ("rate_limited",): "raise DOWNLOAD_DELAY",
    ("denied", "wall", "robots"): "ask the site's owner for access, or drop the site",
    ("no_browser", "no_sandbox", "rendering_error"): "mend the browser, as `copytrail doctor` says",
    ("too_large",): "raise DOWNLOAD_MAXSIZE",
    ("extraction_timeout",): "raise COPYTRAIL_EXTRACTION_TIMEOUT",
    ("not_found",): "put the pages' new addresses in the list",
    ("no_text",): "add --depth 1, since the pages are menus",
    ("scan",): "download the scans and `copytrail add` them, which reads them by OCR",
}


def engine_cause(code: str, otherwise: str = "it answers with errors") -> str:
    return _ENGINES[code][0] if code in _ENGINES else otherwise


def engine_remedy(engine: str, code: str) -> str:
    remedy = _ENGINES[code][1] if code in _ENGINES else "check {prefix}_URL and the service's state, or drop it"
    return remedy.format(prefix=f"COPYTRAIL_{engine.upper()}")


def page_remedy(cause: str) -> str:
    remedies = (remedy for causes, remedy in _PAGES.items() if cause in causes)
    return next(remedies, "list the pages with -s LOG_FILE=FILE, and mend or drop their sites")
