"""What an operator can do about each cause for which an engine gave no answer, or a page was lost."""

from crawler.history.phrases import phrase

ANOTHER_ENGINE = phrase("another_engine")

# The remedy's phrase, by the code of the reply's message.
_ENGINES = {
    "refused_key": "mend_key",
    "no_quota": "mend_quota",
    "free_plan": "mend_plan",
    "captcha": "mend_block",
    "taken_for_robot": "mend_block",
    "blocked_silently": "mend_block",
    "too_many_requests": "mend_limiter",
    "rate_limit": "mend_contact",
    "json_forbidden": "mend_json",
    "upstream_silent": "mend_upstream",
    "no_reply": "mend_connection",
    "strange_reply": "mend_format",
}
_PAGES = {
    ("timeout", "connection", "dns", "proxy"): "mend_network",
    ("private_address",): "mend_private",
    ("certificate",): "mend_certificate",
    ("rate_limited",): "mend_rate",
    ("denied", "wall", "robots"): "mend_access",
    ("no_browser", "no_sandbox", "rendering_error"): "mend_browser",
    ("too_large",): "mend_size",
    ("extraction_timeout",): "mend_extraction",
    ("not_found",): "mend_addresses",
    ("no_text",): "mend_menus",
    ("scan",): "mend_scans",
}


def engine_cause(code: str, otherwise: str = "") -> str:
    return phrase(f"engine_{code}") if code in _ENGINES else otherwise or phrase("engine_errors")


def engine_remedy(engine: str, code: str) -> str:
    return phrase(_ENGINES.get(code, "mend_engine"), prefix=f"COPYTRAIL_{engine.upper()}", another=ANOTHER_ENGINE)


def page_remedy(cause: str) -> str:
    return phrase(next((remedy for causes, remedy in _PAGES.items() if cause in causes), "mend_pages"))
