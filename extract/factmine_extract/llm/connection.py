"""A provider's SDK, set up so that text and keys go only where they are meant to.

The SDKs' own retries are off, or they would multiply with the engine's."""

import os
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from factmine_extract.llm.chosen_model import Model, ModelSettingError

_PLAIN_HEADERS = frozenset(
    (
        "accept",
        "accept-encoding",
        "anthropic-version",
        "connection",
        "content-length",
        "content-type",
        "host",
        "user-agent",
    )
)


def connect(model: Model, timeout: float) -> Any:
    # The SDKs insist on a key, though a server may want none.
    key = model.api_key() or "none"
    if model.provider.protocol == "bedrock":
        return _bedrock(model, key, timeout)
    if model.provider.protocol == "anthropic":
        import anthropic

        return _over_http(anthropic, anthropic.Anthropic, model, key, ("x-api-key", key), timeout)
    import openai

    return _over_http(
        openai, openai.OpenAI, model, key, ("authorization", f"Bearer {key}"), timeout
    )


def _over_http(
    sdk: Any, client: Any, model: Model, key: str, key_header: tuple[str, str], timeout: float
) -> Any:
    is_sdks_own = model.is_hosted and str(model).startswith(f"{model.provider.protocol}/")
    has_login = urlsplit(model.url).username is not None
    hooks = [] if is_sdks_own else [partial(_strip_headers, key_header, has_login)]
    try:
        http = sdk.DefaultHttpxClient(
            trust_env=not model.is_on_this_machine,
            follow_redirects=False,
            event_hooks={"request": hooks},
        )
    except (ImportError, ValueError) as error:
        raise ModelSettingError("the proxy that the environment names cannot be used") from error
    return client(api_key=key, base_url=model.url, timeout=timeout, max_retries=0, http_client=http)


def _strip_headers(key_header: tuple[str, str], has_login: bool, request: Any) -> None:
    """Remove the accounts and tokens that an SDK adds from the environment for its maker."""
    kept = _PLAIN_HEADERS | {"authorization"} if has_login else _PLAIN_HEADERS
    for name in set(request.headers) - kept:
        del request.headers[name]
    request.headers.setdefault(*key_header)


def _bedrock(model: Model, key: str, timeout: float) -> Any:
    import boto3
    from botocore import UNSIGNED
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError

    config = Config(
        connect_timeout=timeout,
        read_timeout=timeout,
        retries={"total_max_attempts": 1},
        proxies={} if model.is_on_this_machine else None,
        # AWS_ENDPOINT_URL may name a store of documents, which serves no model.
        ignore_configured_endpoint_urls=True,
        **({} if model.is_hosted else {"signature_version": UNSIGNED}),
    )
    # An unsigned call names no region, but the SDK wants one.
    region = os.environ.get("AWS_REGION") if model.is_hosted else "us-east-1"
    try:
        client = boto3.Session().client(
            "bedrock-runtime", region or None, endpoint_url=model.url or None, config=config
        )
    except (BotoCoreError, ValueError) as error:
        raise ModelSettingError(
            f"AWS is not set up (see AWS_REGION and AWS_PROFILE): {error}"
        ) from error
    if not model.is_hosted:
        client.meta.events.register("before-send", partial(_add_key, key))
    return client


def _add_key(key: str, request: Any, **_: object) -> None:
    request.headers["Authorization"] = f"Bearer {key}"
