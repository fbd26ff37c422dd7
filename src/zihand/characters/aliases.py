"""Other code points for the same hanzi: radicals and compatibility forms, which text from PDFs is full of."""

import unicodedata
from functools import cache

BLOCKS = (0x2E80, 0x2FD5), (0x3038, 0x303A), (0xF900, 0xFAD9), (0x2F800, 0x2FA1D)
# Radicals that look just like a hanzi, though they have no decomposition. Each is followed by its hanzi.
RADICALS = (
    "⺁厂⺅亻⺇几⺉刂⺋㔾⺎兀⺏尣⺐尢⺒巳⺓幺⺔彑⺕彐⺖忄⺘扌⺙攵⺛旡⺞歺⺠民⺡氵⺢氺⺣灬⺤爫⺦丬⺨犭⺫罒⺬示⺭礻⺯糹⺰纟⺲罒"
    "⺹耂⺾艹⺿艹⻀艹⻁虎⻂衤⻃覀⻄西⻅见⻆角⻈讠⻉贝⻋车⻌辶⻍辶⻎辶⻏阝⻐钅⻑長⻒镸⻓长⻔门⻖阝⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻟飠⻠饣"
    "⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻱龜⻲亀"
)


@cache
def aliases() -> dict[str, str]:
    """The hanzi that each stands for."""
    chars = (chr(code) for first, last in BLOCKS for code in range(first, last + 1))
    decomposed = {char: hanzi for char in chars if (hanzi := unicodedata.normalize("NFKC", char)) != char}
    # Mainland fonts draw these radicals in mainland forms, so in their PDFs that is what they stand for.
    return decomposed | dict(zip(RADICALS[::2], RADICALS[1::2], strict=True)) | {"⼾": "户", "⾭": "青"}
