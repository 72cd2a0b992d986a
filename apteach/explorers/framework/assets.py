import re
from importlib.resources import files


def read_assets(*names: str) -> str:
    """Return the concatenation of the named files, whose paths are relative to js/.

    Concatenated modules share one scope, which on the site is that of a classic script. So their
    named exports become plain declarations.
    """
    text = "\n".join(files(__package__).joinpath("js", name).read_text("utf-8") for name in names)
    return re.sub(r"^export (?=function )", "", text, flags=re.MULTILINE)
