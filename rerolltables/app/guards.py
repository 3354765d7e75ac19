"""Keep other web sites from using the app through the user's browser."""

from flask import Response, abort, request

from rerolltables.outputs.web.links import APP_HOST

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def check_host(port: int) -> None:
    """A site whose name has been pointed at this computer would send its own name as the Host."""
    own = [f"{name}:{port}" for name in (APP_HOST, "localhost")]
    if port == 80:  # a browser leaves out the usual port
        own += [APP_HOST, "localhost"]
    if request.headers.get("Host", "").lower() not in own:
        abort(403, f"The request's Host is not this app's own. Open http://{own[0]}/")


def is_from_another_site() -> bool:
    """Browsers state where a request comes from in these two headers. Other programs send neither."""
    own = f"http://{request.headers['Host']}"
    site = request.headers.get("Sec-Fetch-Site", "none")
    return request.headers.get("Origin", own) != own or site not in ("same-origin", "none")


def check_site() -> None:
    if is_from_another_site():
        abort(403, "Another site asked for this. The app works only for its own pages.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
