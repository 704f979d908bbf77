"""Which model to ask, and where."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

_DEFAULT_URLS = {
    "openai": "https://api.openai.com/v1",
    "ollama": "http://localhost:11434/v1",
    "anthropic": "https://api.anthropic.com",
}


class ModelSettingError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Model:
    provider: str
    name: str
    url: str

    @classmethod
    def parse(cls, spelled: str, base_url: str | None) -> "Model":
        provider, _, name = spelled.partition("/")
        provider = provider.lower()
        if provider not in _DEFAULT_URLS or not name:
            raise ModelSettingError(
                f"--model {spelled!r} is not PROVIDER/NAME; the providers are openai (for any"
                " OpenAI-compatible server too), ollama and anthropic"
            )
        url = (base_url or _DEFAULT_URLS[provider]).rstrip("/")
        if not url.startswith(("http://", "https://")) or not urlsplit(url).hostname:
            raise ModelSettingError(f"--base-url {base_url!r} must start with http:// or https://")
        if provider == "anthropic":
            url = url.removesuffix("/v1")  # Its SDK adds this itself.
        elif not urlsplit(url).path:
            url += "/v1"
        return cls(provider, name, url)

    @property
    def key_variable(self) -> str:
        """A provider's own key goes to that provider alone, never to a --base-url."""
        is_hosted = self.provider != "ollama" and self.url == _DEFAULT_URLS[self.provider]
        return f"{self.provider.upper()}_API_KEY" if is_hosted else "FACTMINE_API_KEY"

    def api_key(self) -> str:
        key = os.environ.get(self.key_variable)
        if not key and self.key_variable != "FACTMINE_API_KEY":
            raise ModelSettingError(f"--model {self} needs a key: set {self.key_variable}")
        return key or "none"

    def __str__(self) -> str:
        return f"{self.provider}/{self.name}"
