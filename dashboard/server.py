"""What the web server does around the pages."""

import re
import secrets
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

import streamlit as st
from cachetools.func import ttl_cache
from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response
from streamlit import runtime

_COOKIE = "absq-browser"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_DOWNLOAD_SECONDS = 60


def browser_of(cookies: Mapping[str, str]) -> str:
    """The secret by which a browser owns its analyses; a new one, if it has none."""
    secret = str(cookies.get(_COOKIE))
    return secret if re.fullmatch(r"[\w-]{32}", secret, re.ASCII) else secrets.token_urlsafe(24)


async def mark_browser(request: Request, respond: RequestResponseEndpoint) -> Response:
    """Renew the cookie with each page. Safari keeps one that a script sets for only a week."""
    response = await respond(request)
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        response.set_cookie(
            _COOKIE,
            browser_of(request.cookies),
            _COOKIE_SECONDS,
            secure=request.url.scheme == "https",
            httponly=True,
        )
    return response


@asynccontextmanager
async def starting(_: st.App) -> AsyncIterator[None]:
    _keep_downloads()
    if not st.get_option("server.headless"):
        host = st.get_option("server.address").replace("0.0.0.0", "127.0.0.1")
        port, path = st.get_option("server.port"), st.get_option("server.baseUrlPath")
        webbrowser.open(f"http://{host}:{port}/{path.strip('/')}")
    yield


def _keep_downloads() -> None:
    """Let Streamlit sweep its files only once in a while.

    It sweeps whenever anyone's script ends, and a file made on a click goes at the second sweep.
    Another user's progress bar ends a script every second, so the file could go before it was sent.
    """
    files = runtime.get_instance().media_file_mgr
    sweep = ttl_cache(ttl=_DOWNLOAD_SECONDS)(files.remove_orphaned_files)
    files.remove_orphaned_files = sweep  # type: ignore[method-assign]
