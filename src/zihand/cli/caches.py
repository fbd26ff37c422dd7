"""Where libraries keep their files during a command. A program that imports zihand keeps its own settings."""

import os


def keep_matplotlib_in_own_cache() -> None:
    """Call it before matplotlib loads. The plots need only the fonts that come with it."""
    from platformdirs import user_cache_path

    os.environ["MPLCONFIGDIR"] = str(user_cache_path("zihand") / "matplotlib")
    os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"  # listing them makes fontconfig write a cache too
