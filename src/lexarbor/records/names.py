"""The names that columns usually have in users' files."""

import re
import unicodedata
from functools import lru_cache

_WORD = """word, words, term, terms, headword, lemma, lexeme, preferred term, pref label,
词, 词语, 词汇, 单词, 术语, 词条, 词目, 词头, 詞, 詞語, 詞彙, 單詞, 單字, 術語, 詞條, 詞目, 詞頭, 単語, 用語, 見出し語,
단어, 용어, 표제어, Wort, Begriff, Stichwort, Benennung, mot, terme, palabra, término, palavra, termo, parola, termine,
слово, термин"""
_DEFINITION = """definition, definitions, meaning, meanings, gloss, description, explanation,
释义, 定义, 解释, 词义, 含义, 意思, 描述, 释文, 釋義, 定義, 解釋, 詞義, 含義, 釋文, 意味, 語釈, 정의, 뜻, 뜻풀이,
Bedeutung, Beschreibung, définition, signification, definición, significado, descripción, definição, descrição,
definizione, significato, descrizione, определение, значение"""
_CHILD = """child, hyponym, narrower, narrower term, subclass, 下位词, 子类, 子节点, 下位詞, 子類, 子節點, 下位語,
Unterbegriff, hyponyme, hipónimo"""
_PARENT = """parent, hypernym, broader, broader term, superclass, 上位词, 父类, 父节点, 上位詞, 父類, 父節點, 上位語,
Oberbegriff, hyperonyme, hiperónimo"""

# A column whose values must be lexarbor's own, such as an id or a status, is never taken from a likely name.
_USUAL = {
    "word": _WORD,
    "term": _WORD,
    "definition": _DEFINITION,
    "pos": """part of speech, word class, 词性, 词类, 詞性, 詞類, 品詞, 품사, Wortart, catégorie grammaticale,
categoría gramatical, classe gramatical, часть речи""",
    "group": "分组, 组别, 分組, 組別, グループ, Gruppe, groupe, grupo, gruppo, группа",
    "sememes": "义原, 義原",
    "child": f"{_CHILD}, {_WORD}",
    "parent": _PARENT,
    "hyponym": _CHILD,
    "hypernym": _PARENT,
    "child_definition": "hyponym definition",
    "parent_definition": "hypernym definition",
    "hyponym_definition": "child definition",
    "hypernym_definition": "parent definition",
    "text": "sentence, 文本, 句子, Satz, texte, texto, testo, текст",
    "word1": "term 1, 词1, 词语1, 詞1, 詞語1",
    "word2": "term 2, 词2, 词语2, 詞2, 詞語2",
    "title": "标题, 標題",
    "category": "分类, 分類",
}


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """`Hyponym Definition`, `hyponymDefinition` and `hyponym_definition` are one column."""
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def usual_keys(column: str) -> list[str]:
    """The keys of the headers that may stand for a column."""
    return [column_key(name) for name in _USUAL.get(column, "").split(",") if name]
