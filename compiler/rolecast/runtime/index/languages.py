"""The table of languages. A language is a row here and a file in `queries/`."""

import os


class Language:
    """How to parse one language.

    `grammar` is `module` or `module.function` after `tree_sitter_`. `queries` names files in `queries/`.
    `repairs` match what the grammar cannot parse (see `repairs.blanked`), and apply to a file with syntax
    errors, or one that matches `misread`: text that parses, but as something else.
    A `document` has an outline and no symbols.
    """

    __slots__ = ("document", "grammar", "misread", "name", "queries", "repairs", "suffixes")

    def __init__(
        self,
        name: str,
        suffixes: str,
        grammar: str,
        queries: str = "",
        *,
        repairs: tuple[bytes, ...] = (),
        misread: bytes = b"",
        document: bool = False,
    ) -> None:
        self.name = name
        self.suffixes = suffixes.split()
        self.grammar = grammar
        self.queries = (queries or name).split()
        self.repairs = repairs
        self.misread = misread
        self.document = document


_TYPES = (
    # Variance marks on type parameters, and `export type *`.
    rb"[<,/\s](?P<blank>in out|in|out) [A-Z]\w*(?: extends | =|[,>]|$)",
    rb"export (?P<blank>type) \*",
    rb"(?P<blank>\\.)",  # escapes in a template literal type
    # A generic call signature after a member that has no semicolon.
    rb"""[\w>)\]}"'](?<!=>)(?:[ \t]*//.*)?\n"""
    rb"""(?:\s*(?:/\*(?:[^*]|\*(?!/))*+\*/|//.*+))*+\s*(?P<semicolon>[ \t])<(?=[A-Z\n]|const )""",
)
# Inside brackets, a line indented less than the one before ends the block if it follows an operator.
_DEDENT = (rb"^( ++).*(?P<blank>[-+*/%|&.]|\band|\bor)\n(?!\1)(?= *\S)",)
_MACRO = rb"_*[A-Z][A-Z0-9]*+_\w*+(?<![a-z])"
_ARGUMENTS = rb"(?:\((?:[^(){};]|\([^(){};]*\))*+\))"
_EXPORTED_CLASS = (
    rb"\b(?:class|struct) (?P<blank>[A-Z_][A-Z0-9_]{2,}"
    + _ARGUMENTS
    + rb"?)\s+(?!final)\w+(?:\s+final)?\s*[:{]"
)
_PREPROCESSOR = (
    rb"^[ \t]*(?P<blank>#[ \t]*(?:if|else|elif|endif)(?:.*\\\n)*.*)",
    # Macros that stand for attributes: in a class's head, after parameters, before a type, or on their own.
    _EXPORTED_CLASS,
    rb"(?:\)|\bconst|\boverride|\bnoexcept)\s+(?P<blank>(?:" + _MACRO + _ARGUMENTS + rb"?\s*)++)(?=[{:]|= 0)",
    rb"^[ \t]*(?:(?:static|inline|extern) )*(?P<blank>(?:"
    + _MACRO
    + _ARGUMENTS
    + rb"? +)+)(?=[\w:]+[ *&<]+[\w~])",
    rb"^[ \t]*(?<!\\\n)(?P<blank>"
    + _MACRO
    + _ARGUMENTS
    + rb"?)[ \t]*(?://.*)?\n(?=\s*(?:[a-z/#}]|\w+[ \n]|\Z))",
)
_TYPESCRIPT = "ecmascript typescript"

LANGUAGES = (
    Language("python", ".py .pyi .pyw", "python", repairs=_DEDENT),
    Language("javascript", ".js .jsx .mjs .cjs", "javascript", "ecmascript javascript"),
    Language("typescript", ".ts .mts .cts", "typescript.language_typescript", _TYPESCRIPT, repairs=_TYPES),
    Language("tsx", ".tsx", "typescript.language_tsx", _TYPESCRIPT, repairs=_TYPES),
    Language("go", ".go", "go"),
    Language("rust", ".rs", "rust"),
    Language("java", ".java", "java"),
    Language("c", ".c", "c", repairs=_PREPROCESSOR),
    Language(
        "cpp",
        ".h .cc .cpp .cxx .hh .hpp .hxx .inl .ipp",
        "cpp",
        "cpp c",
        repairs=_PREPROCESSOR,
        misread=_EXPORTED_CLASS,
    ),
    Language("csharp", ".cs", "c_sharp", repairs=_PREPROCESSOR[:1], misread=rb"#[ \t]*el(?:se|if)"),
    Language("ruby", ".rb .rake .gemspec", "ruby"),
    Language("sql", ".sql", "sql"),
    Language("markdown", ".md .markdown .mdx .mdc", "markdown", document=True),
    Language("json", ".json .jsonc", "json", document=True),
    Language("yaml", ".yaml .yml", "yaml", document=True),
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower())


def query_text(language: Language) -> str:
    texts = []
    for name in language.queries:
        with open(
            os.path.join(os.path.dirname(__file__), "queries", f"{name}.scm"), encoding="utf-8"
        ) as file:
            texts.append(file.read())
    return "\n".join(texts)
