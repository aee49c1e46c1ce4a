"""A deterministic engine for scripted phone and chat conversations.

Begin with `load` or `compile`. The `Program` that they give starts and restores a `Session`, which answers each input
with a `Turn`.
"""

# The command imports this package too, and should not wait for asyncio or typing. So the API is loaded on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._api import *
else:

    def __getattr__(name: str) -> object:
        # `from . import _native` asks here first.
        if not name.startswith("_") or name in ("__all__", "__version__"):
            from . import _api

            globals().update({export: getattr(_api, export) for export in ["__all__", *_api.__all__]})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return __getattr__("__all__")
