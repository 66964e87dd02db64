"""The table of languages. A language is a row here and a file in `queries/`."""

import os


class Language:
    """How to parse one language.

    `grammar` is `module` or `module.function` after `tree_sitter_`. `queries` names files in `queries/`.
    `blank` matches text that the grammar cannot parse and that defines nothing: a file with syntax
    errors is parsed again with spaces in its place. A `document` has an outline and no symbols.
    """

    __slots__ = ("blank", "document", "grammar", "name", "queries", "suffixes")

    def __init__(
        self,
        name: str,
        suffixes: str,
        grammar: str,
        queries: str = "",
        *,
        blank: bytes = b"",
        document: bool = False,
    ) -> None:
        self.name = name
        self.suffixes = suffixes.split()
        self.grammar = grammar
        self.queries = (queries or name).split()
        self.blank = blank
        self.document = document


# Variance marks on type parameters, and `export type *`.
_NEWER_TYPESCRIPT = (
    rb"(?<=[<,/\s])(?:in out|in|out)(?= [A-Z]\w*(?: extends | =|[,>]))|(?<=export )type(?= \*)"
)
_TYPESCRIPT = "ecmascript typescript"

LANGUAGES = (
    Language("python", ".py .pyi .pyw", "python"),
    Language("javascript", ".js .jsx .mjs .cjs", "javascript", "ecmascript javascript"),
    Language(
        "typescript", ".ts .mts .cts", "typescript.language_typescript", _TYPESCRIPT, blank=_NEWER_TYPESCRIPT
    ),
    Language("tsx", ".tsx", "typescript.language_tsx", _TYPESCRIPT, blank=_NEWER_TYPESCRIPT),
    Language("go", ".go", "go"),
    Language("rust", ".rs", "rust"),
    Language("java", ".java", "java"),
    Language("c", ".c", "c"),
    Language("cpp", ".h .cc .cpp .cxx .hh .hpp .hxx .inl .ipp", "cpp", "cpp c"),
    Language("csharp", ".cs", "c_sharp"),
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
