"""Which model to ask, where, and with which key."""

import os
import re
from dataclasses import dataclass
from importlib.util import find_spec
from ipaddress import ip_address
from urllib.parse import urlsplit

from factmine_extract.llm.providers import Provider, all_providers, provider_named


class ModelSettingError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Model:
    spelled: str
    provider: Provider
    url: str
    """It is empty for Bedrock, whose SDK derives it from the region."""
    is_hosted: bool
    """The server is the provider's own, and no other that speaks its protocol."""

    @classmethod
    def parse(cls, spelled: str, base_url: str | None) -> "Model":
        prefix, _, name = spelled.partition("/")
        provider = provider_named(prefix.lower()) if name else None
        if provider is None:
            raise ModelSettingError(
                f"--model {spelled!r} is not PROVIDER/NAME; the providers are"
                f" {', '.join(sorted(all_providers()))}; for any other server that speaks OpenAI's"
                " protocol, give openai/NAME and --base-url"
            )
        is_bedrock = provider.protocol == "bedrock"
        if is_bedrock and find_spec("boto3") is None:
            raise ModelSettingError(f"--model {spelled} needs the AWS SDK: pip install boto3")
        provider_url = provider.url
        if provider.url_variable and (address := os.environ.get(provider.url_variable)):
            provider_url = _completed(address, provider, provider.url_variable)
        url = _completed(base_url, provider, "--base-url") if base_url else provider_url
        if not url and not is_bedrock:
            raise ModelSettingError(
                f"--model {spelled} needs an address: set {provider.url_variable}"
            )
        is_hosted = url == provider_url and (is_bedrock or bool(provider.key_variables))
        return cls(f"{prefix.lower()}/{name}", provider, url, is_hosted)

    @property
    def name(self) -> str:
        return self.spelled.partition("/")[2]

    @property
    def is_on_this_machine(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            address = ip_address(host)
        except ValueError:
            return host.rstrip(".").rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified

    def api_key(self) -> str | None:
        """Return the key to send. A provider's key goes only to it, never to a --base-url."""
        variables = self.provider.key_variables if self.is_hosted else ("FACTMINE_API_KEY",)
        for variable in variables:
            if key := os.environ.get(variable, "").strip():
                if not (key.isascii() and key.isprintable()):
                    raise ModelSettingError(f"{variable} holds a character that no key has")
                return key
        if self.is_hosted and variables:
            raise ModelSettingError(f"--model {self} needs a key: set {variables[0]}")
        return None

    def __str__(self) -> str:
        return self.spelled


def _completed(address: str, provider: Provider, setting: str) -> str:
    url = address.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise ModelSettingError(
            f"{setting} {address!r} must start with http:// or https://, and name a host"
        )
    # People paste the address of one endpoint, or of their workspace's page, with its query.
    path = re.sub("/(chat/completions|responses|messages)$", "", parts.path.rstrip("/"))
    if provider.url_variable and provider.path:
        path = re.sub(f"/{provider.path.split('/')[1]}(/.*)?$", provider.path, path)
    # Anthropic's SDK adds its version itself.
    path = path.removesuffix("/v1") if provider.protocol == "anthropic" else path or provider.path
    return f"{parts.scheme}://{parts.netloc}{path}"
