"""What stands between this computer and Hugging Face, for any download that failed."""

import os
import ssl
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.request import getproxies

import httpx2
from huggingface_hub import constants, errors

from inspector.backend.tokenizer.hub.timeouts import GaveUpError

# A network's sign-in page comes with status 200, and the library's parser raises whatever it meets first.
_ODD_ANSWER = (ValueError, KeyError, TypeError)
FAILURES = (GaveUpError, httpx2.HTTPError, httpx2.InvalidURL, OSError, ImportError, *_ODD_ANSWER)
_CERTIFICATE_SETTINGS = ("SSL_CERT_FILE", "SSL_CERT_DIR")


class Obstacle(NamedTuple):
    cause: str  # a clause
    advice: str  # a sentence, without its full stop


def setting_at_fault(error: BaseException) -> Obstacle | None:
    """A setting of this computer that explains the failure. A proxy's address is not shown: it may hold a password."""
    causes = list(_causes(error))
    if any(isinstance(each, errors.OfflineModeIsEnabled) for each in causes):
        name = "HF_HUB_OFFLINE" if os.environ.get("HF_HUB_OFFLINE") else "TRANSFORMERS_OFFLINE"
        return Obstacle(f"the setting {name} forbids fetching", f"Unset {name}")
    if found := _certificates(causes):
        return found
    proxies = {scheme: address for scheme, address in getproxies().items() if scheme != "no"}
    socks = [scheme for scheme, address in proxies.items() if address.lower().startswith("socks")]
    if socks and isinstance(error, ImportError | ValueError) and "socks" in str(error).lower():
        return Obstacle(
            f"{_proxy_setting(socks[0])} names a SOCKS proxy, which cannot be used", "Name an HTTP proxy there instead"
        )
    if proxies and isinstance(error, ValueError) and "proxy" in str(error).lower():
        return Obstacle("the address of this computer's proxy is not valid", "Correct it")
    used = next((each for each in (constants.ENDPOINT.partition(":")[0], "all") if each in proxies), None)
    if used and any(isinstance(each, httpx2.ProxyError) for each in causes):
        return Obstacle(f"the proxy in {_proxy_setting(used)} refused the request", "Check its name and password")
    if used and any(isinstance(each, httpx2.ConnectError | httpx2.ConnectTimeout) for each in causes):
        return Obstacle(f"Hugging Face cannot be reached, and {_proxy_setting(used)} names a proxy", "Check that proxy")
    return None


def network_fault(error: BaseException) -> Obstacle:
    if isinstance(error, GaveUpError):
        return Obstacle(str(error), "Try again in a few minutes")
    if status := status_of(error):
        return Obstacle(f"Hugging Face answered with error {status}", "Try again in a few minutes")
    if isinstance(error, _ODD_ANSWER):
        cause = "the answer was not Hugging Face's, but perhaps a network's sign-in page"
        return Obstacle(cause, "Try again when online")
    return Obstacle("Hugging Face cannot be reached", "Try again when online")


def status_of(error: BaseException) -> int | None:
    return error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None


def _certificates(causes: list[BaseException]) -> Obstacle | None:
    name = next((each for each in _CERTIFICATE_SETTINGS if os.environ.get(each)), None)
    is_untrusted = any(
        isinstance(each, ssl.SSLCertVerificationError) or "CERTIFICATE_VERIFY_FAILED" in str(each) for each in causes
    )
    if name is None:
        advice = "Check this computer's date, and ask whether the network has a certificate of its own to install"
        return Obstacle("the certificate that came for Hugging Face is not trusted", advice) if is_untrusted else None
    place = os.environ[name]
    if is_untrusted:
        problem = "whose certificates do not vouch for Hugging Face"
    elif isinstance(causes[0], OSError) and name == "SSL_CERT_FILE" and not _holds_certificates(place):
        problem = "which holds no certificates" if Path(place).exists() else "which does not exist"
    else:
        return None
    return Obstacle(f"the setting {name} names {place}, {problem}", f"Correct or unset {name}")


def _holds_certificates(file: str) -> bool:
    try:
        ssl.create_default_context(cafile=file)
    except OSError:
        return False
    return True


def _proxy_setting(scheme: str) -> str:
    names = (f"{scheme}_proxy", f"{scheme.upper()}_PROXY")
    return next((name for name in names if os.environ.get(name)), "the system's network settings")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """An error, and those that led to it."""
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
