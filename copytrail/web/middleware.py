"""The headers that every answer gets, and JSON for the one error of the API that has no handler."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

FRAMED_POLICY = POLICY.replace("form-action 'self'", "form-action *").replace("; frame-ancestors 'none'", "")
"""For the few pages that a learning platform shows in a frame. They use no session, and their forms lead back to it."""

Handler = Callable[[HttpRequest], HttpResponse]


def protective_headers(get_response: Handler) -> Handler:
    def protected(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == 405 and request.path.startswith("/api/"):
            allowed = {"Allow": response.headers.get("Allow", "")}
            response = JsonResponse(
                {"code": "wrong_method", "message": "See /api/v1/docs."}, status=405, headers=allowed
            )
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers["Cache-Control"], response.headers["X-Robots-Tag"] = "no-store", "noindex"
        return response

    return protected
