"""The providers of models: where each listens, what it speaks, and where its key is kept."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Provider:
    url: str = ""
    key_variables: tuple[str, ...] = ()
    url_variable: str | None = None
    """The variable that holds the address, where each customer has a different one."""
    path: str = "/v1"
    """The path that is added to an address that has none."""
    protocol: Literal["openai", "anthropic", "bedrock"] = "openai"
    mode: str = "JSON_SCHEMA"
    """The name of instructor's way to ask for a typed reply."""


_AZURE = Provider("", ("AZURE_OPENAI_API_KEY",), "AZURE_OPENAI_ENDPOINT", "/openai/v1")
_GEMINI = Provider(
    "https://generativelanguage.googleapis.com/v1beta/openai",
    ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    path="/v1beta/openai",
)

# instructor's `from_provider` would spare us this table, but for most of these it can set no
# address, time-out or proxy, leaves the SDK's retries on, and wants one more SDK installed.
_PROVIDERS = {
    "anthropic": Provider(
        "https://api.anthropic.com", ("ANTHROPIC_API_KEY",), None, "", "anthropic", "TOOLS"
    ),
    "anyscale": Provider("https://api.endpoints.anyscale.com/v1", ("ANYSCALE_API_KEY",)),
    "azure": _AZURE,
    "azure_openai": _AZURE,
    "bedrock": Provider("", (), "AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "", "bedrock", "TOOLS"),
    "cerebras": Provider("https://api.cerebras.ai/v1", ("CEREBRAS_API_KEY",)),
    "cohere": Provider("https://api.cohere.ai/compatibility/v1", ("CO_API_KEY", "COHERE_API_KEY")),
    "databricks": Provider(
        "", ("DATABRICKS_TOKEN",), "DATABRICKS_HOST", "/serving-endpoints", mode="TOOLS"
    ),
    "deepseek": Provider("https://api.deepseek.com/v1", ("DEEPSEEK_API_KEY",), mode="TOOLS"),
    "fireworks": Provider("https://api.fireworks.ai/inference/v1", ("FIREWORKS_API_KEY",)),
    "gemini": _GEMINI,
    "google": _GEMINI,
    "groq": Provider("https://api.groq.com/openai/v1", ("GROQ_API_KEY",)),
    "litellm": Provider("http://localhost:4000/v1"),
    "mistral": Provider("https://api.mistral.ai/v1", ("MISTRAL_API_KEY",)),
    "ollama": Provider("http://localhost:11434/v1"),
    "openai": Provider("https://api.openai.com/v1", ("OPENAI_API_KEY",)),
    "openrouter": Provider("https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",), mode="TOOLS"),
    "perplexity": Provider("https://api.perplexity.ai", ("PERPLEXITY_API_KEY",), path=""),
    "together": Provider("https://api.together.xyz/v1", ("TOGETHER_API_KEY",)),
    "writer": Provider("https://api.writer.com/v1", ("WRITER_API_KEY",), mode="TOOLS"),
    "xai": Provider("https://api.x.ai/v1", ("XAI_API_KEY",)),
}


def provider_named(name: str) -> Provider | None:
    # Importing instructor takes a second, which a dry or a cached run need not spend.
    return _PROVIDERS.get(name) or all_providers().get(name)


def all_providers() -> dict[str, Provider]:
    from instructor.v2.core.openai_endpoints import OPENAI_ENDPOINTS

    return {
        name.value: Provider(at.base_url.rstrip("/"), at.key_variables, mode=at.default_mode.name)
        for name, at in OPENAI_ENDPOINTS.items()
    } | _PROVIDERS
